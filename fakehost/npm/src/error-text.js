/** @import { Wire } from "./index.js" */

/**
 * The message of an error that the host has stored, in each shape that nested-errors gives it.
 * @param {Wire} error
 * @returns {string}
 */
export const errorText = (error) =>
  typeof error === "string" ? error : ((error.data ?? error.error ?? error).message ?? error.name);
