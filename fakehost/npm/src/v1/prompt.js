/** @import { Link } from "../link.js" */

/**
 * Prompts by the route that answers when the run ends, the only one that tells of a refusal. A
 * restart cuts that request, which is no error here: the session says how its run ended.
 * @param {Link} link
 * @param {string} sessionID
 * @param {object} body
 */
export async function promptAndWait(link, sessionID, body) {
  await link.own("POST", `/session/${encodeURIComponent(sessionID)}/message`, body).catch((error) => {
    if (error.code !== "ECONNRESET") throw error;
  });
}
