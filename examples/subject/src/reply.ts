// Finding a child's reply: in its own transcript, or in the envelope that its parent was given.
import type { Host, Message } from "./host.js";

export interface Body {
  status: "read" | "child_body_missing" | "unreadable";
  source?: "context" | "message" | "envelope";
  text?: string;
  complete?: boolean;
  completedAt?: number;
  warning?: boolean;
}

/** Reads a notice as one envelope. Any tag after the opening one is the child's own text. */
export function envelopeOf(notice: string) {
  const found =
    /^<subagent sessionID="([^"]*)" state="([^"]*)"[^\n]*>\n(.*)\n<\/subagent>\s*$/s.exec(notice) ??
    /^<task id="([^"]*)" state="([^"]*)">\n.*?<task_(?:result|error)>\n(.*)\n<\/task_(?:result|error)>\n<\/task>\s*$/s.exec(
      notice,
    );
  return found ? { sessionID: found[1], state: found[2], text: found[3] } : undefined;
}

/** Yields a session's transcript from each source that answers, the better one first. */
export async function* transcripts(host: Host, id: string) {
  for (const source of ["context", "message"] as const) {
    const messages = await (source === "context" ? host.context(id) : host.messages(id)).catch(
      () => undefined,
    );
    if (messages) yield { source, messages };
  }
}

/** The envelopes about a child in its parent's transcript, oldest first. */
export async function envelopes(host: Host, parentID: string, childID: string) {
  for await (const { messages } of transcripts(host, parentID)) {
    const found = messages
      .flatMap((message) => (message.kind === "notice" && envelopeOf(message.text)) || [])
      .filter(({ sessionID, state }) => sessionID === childID && state !== "running");
    if (found.length > 0) return found;
  }
  return [];
}

function lastReply(messages: Message[]) {
  const steps = messages.filter((message) => message.kind === "assistant");
  const last = steps.at(-1);
  const complete = last?.completedAt !== undefined && !last.error && last.finish === "stop";
  const text = (complete ? last : steps.findLast((step) => step.text))?.text;
  return text ? { text, complete, completedAt: complete ? last.completedAt : undefined } : undefined;
}

export async function readBody(host: Host, parentID: string, childID: string): Promise<Body> {
  let answered = false;
  for await (const { source, messages } of transcripts(host, childID)) {
    answered = true;
    const reply = lastReply(messages);
    if (reply) return { status: "read", source, ...reply };
  }
  const report = (await envelopes(host, parentID, childID)).findLast(({ state }) => state === "completed");
  if (report?.text) return { status: "read", source: "envelope", text: report.text };
  return { status: answered ? "child_body_missing" : "unreadable" };
}
