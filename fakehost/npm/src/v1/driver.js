/** @import { Driver } from "../host.js" */
import { messages, transcript } from "./messages.js";
import { Runtime } from "./runtime.js";

/** @param {string} sessionID */
const session = (sessionID) => `/session/${encodeURIComponent(sessionID)}`;

/** @type {Driver} */
export const v1 = {
  Runtime,
  clientPackage: "@opencode-ai/sdk/client",
  client: ({ createOpencodeClient }, baseUrl) => createOpencodeClient({ baseUrl }),
  create: async (link, title) => (await link.own("POST", "/session", { title })).id,
  async prompt(link, sessionID, text, agent, wait) {
    const route = wait ? "message" : "prompt_async";
    await link.own("POST", `${session(sessionID)}/${route}`, { agent, parts: [{ type: "text", text }] });
  },
  async compact(link, sessionID) {
    const [providerID, modelID] = (await link.own("GET", "/config")).model.split("/");
    await link.own("POST", `${session(sessionID)}/summarize`, { providerID, modelID });
  },
  running: async (link) => Object.keys(await link.own("GET", "/session/status")),
  transcript: async (link, sessionID) => transcript(await messages(link, sessionID)),
};
