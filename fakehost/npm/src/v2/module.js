/** @import { Wire } from "../index.js" */
/** @import { Watch } from "../watch.js" */

/**
 * The `{id, setup}` that the host takes from a module. It looks only at the default export.
 * @param {Wire} module
 * @param {Watch} watch
 */
export function definitionOf(module, watch) {
  const definition = module.default;
  if (typeof definition === "object" && typeof definition?.id === "string") {
    if (typeof definition.setup === "function") {
      reviewKeys(definition, watch);
      return definition;
    }
    if (typeof definition.effect === "function") watch.refuse("a plugin's effect function");
  }
  const isV1 =
    !definition?.setup &&
    !module.setup &&
    [definition?.server, ...Object.values(module)].some((value) => typeof value === "function");
  const hint = isV1 ? " This looks like a v1 plugin, which 1.19.5 loads (--as 1.19.5)." : "";
  throw new Error(
    `Plugin must export a default definition with an id and an effect or setup function.${hint}`,
  );
}

/**
 * Remarks on hooks that were written beside `setup`. Other functions there may be its own helpers.
 * @param {Wire} definition
 * @param {Watch} watch
 */
function reviewKeys(definition, watch) {
  for (const [key, value] of Object.entries(definition)) {
    if (typeof value === "function" && (key.includes(".") || key === "event")) {
      const where = `${JSON.stringify(key)} in the default export`;
      watch.remark("never-called", where, "v2 calls only setup; register hooks through its ctx");
    }
  }
}
