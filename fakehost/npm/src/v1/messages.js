/** @import { Message, Wire } from "../index.js" */
/** @import { Link } from "../link.js" */
import { errorText } from "../error-text.js";

/**
 * Every message of a session, oldest first.
 * @param {Link} link
 * @param {string} sessionID
 * @returns {Promise<Wire[]>}
 */
export const messages = (link, sessionID) =>
  link.own("GET", `/session/${encodeURIComponent(sessionID)}/message`);

/**
 * @param {Wire[]} parts
 * @param {string} type
 */
const ofType = (parts, type) => parts.filter((part) => part.type === type);

/** @param {Wire[]} parts */
export const textOf = (parts) =>
  ofType(parts, "text")
    .map((part) => part.text)
    .join("\n");

/**
 * The messages of a model request: from the last compaction on, and without the reply being written.
 * @param {Wire[]} all
 * @param {string | undefined} replyID
 */
export function requestMessages(all, replyID) {
  const earlier = all.filter(({ info }) => info.id !== replyID);
  const summary = earlier.findLast(({ info }) => info.role === "assistant" && info.summary && info.finish);
  return earlier.slice(
    Math.max(
      earlier.findIndex(({ info }) => info.id === summary?.info.parentID),
      0,
    ),
  );
}

/**
 * A session's messages in the form that is the same on every version.
 * @param {Wire[]} all
 * @returns {Message[]}
 */
export function transcript(all) {
  return all.map(({ info, parts }) => ({
    role:
      info.role === "user" && parts.length > 0 && parts.every((/** @type {Wire} */ part) => part.synthetic)
        ? "synthetic"
        : info.role,
    text: textOf(parts),
    tools: ofType(parts, "tool").map(({ tool, state }) => ({
      name: tool,
      input: state.input,
      ...(state.status === "completed" && { output: state.output }),
      ...(state.status === "error" && { error: state.error }),
    })),
    ...(info.error && { error: errorText(info.error) }),
  }));
}
