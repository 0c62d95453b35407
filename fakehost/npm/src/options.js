import { inspect } from "node:util";

/**
 * Throws unless the options are an object with only these keys. A misspelt key that was ignored
 * would let a test pass without testing what it says.
 * @param {string} method
 * @param {unknown} options
 * @param {string[]} known
 */
export function checkOptions(method, options, known) {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`${method}: the options are an object, not ${inspect(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw new TypeError(`${method}: unknown option "${unknown}"; valid: ${known.join(", ")}`);
}
