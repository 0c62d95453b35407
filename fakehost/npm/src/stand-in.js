/**
 * The text that a hook finds where the real host has prose of its own.
 * @param {string} what
 */
export const standIn = (what) => `[the host's text for ${what}]`;
