/** @import { Message, Wire } from "../index.js" */
/** @import { Link } from "../link.js" */
import { errorText } from "../error-text.js";
import { query } from "../link.js";

/**
 * Every item of a session, oldest first. `/message` has one shape on all of v2; `/context` does not.
 * @param {Link} link
 * @param {string} sessionID
 * @returns {Promise<Wire[]>}
 */
export async function items(link, sessionID) {
  const limit = 200;
  const path = `/api/session/${encodeURIComponent(sessionID)}/message`;
  let page = await link.own("GET", path + query({ order: "asc", limit }));
  const all = page.data;
  while (page.data.length === limit && page.cursor.next) {
    page = await link.own("GET", path + query({ cursor: page.cursor.next, limit }));
    all.push(...page.data);
  }
  return all;
}

/** @param {Wire[]} content */
export const textOf = (content) =>
  content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");

/**
 * A session's items as the messages of a model request, which begin at the last compaction.
 * @param {Wire[]} all
 */
export function requestMessages(all) {
  const compacted = all.findLastIndex((item) => item.type === "compaction" && item.status === "completed");
  return all.slice(Math.max(compacted, 0)).flatMap((item) => {
    const user = (/** @type {string} */ text) => ({
      id: item.id,
      role: "user",
      content: [{ type: "text", text }],
    });
    switch (item.type) {
      case "user":
        return [{ ...user(item.text), metadata: item.metadata ?? {} }];
      case "synthetic":
        return [{ ...user(item.text), ...(item.metadata && { metadata: item.metadata }) }];
      case "compaction":
        return item.status === "completed" ? [user(item.summary)] : [];
      case "assistant":
        return item.content.length > 0 ? step(item) : [];
      default:
        return [];
    }
  });
}

/**
 * One step of the model, followed by the results of its calls.
 * @param {Wire} item
 * @returns {Wire[]}
 */
function step({ id, content }) {
  const said = content.map((/** @type {Wire} */ part) =>
    part.type === "tool"
      ? { type: "tool-call", id: part.id, name: part.name, input: part.state.input, providerExecuted: false }
      : { type: part.type, text: part.text },
  );
  const results = calls(content).map(({ id, name, state }) => {
    const result = state.error
      ? { type: "error", value: { error: state.error, content: [] } }
      : { type: "text", value: textOf(state.content ?? []) };
    return { role: "tool", content: [{ type: "tool-result", id, name, result, providerExecuted: false }] };
  });
  return [{ id, role: "assistant", content: said }, ...results];
}

/** @param {Wire[]} content */
const calls = (content) => content.filter((part) => part.type === "tool");

/**
 * A session's items in the form that is the same on every version.
 * @param {Wire[]} all
 * @returns {Message[]}
 */
export function transcript(all) {
  return all.flatMap(
    /** @returns {Message[]} */ (item) => {
      if (item.type === "user" || item.type === "synthetic")
        return [{ role: item.type, text: item.text, tools: [] }];
      if (item.type !== "assistant") return [];
      const tools = calls(item.content).map(({ name, state }) => ({
        name,
        input: state.input,
        ...(state.status === "completed" && { output: textOf(state.content) }),
        ...(state.error && { error: errorText(state.error) }),
      }));
      return [
        {
          role: "assistant",
          text: textOf(item.content),
          tools,
          ...(item.error && { error: errorText(item.error) }),
        },
      ];
    },
  );
}
