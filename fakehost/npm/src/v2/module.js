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
    if (typeof definition.setup === "function") return definition;
    if (typeof definition.effect === "function") watch.refuse("a plugin's effect function");
  }
  const isV1 =
    !definition?.setup &&
    !module.setup &&
    [definition?.server, ...Object.values(module)].some((value) => typeof value === "function");
  const hint = isV1 ? " This looks like a v1 plugin, which 1.19.5 loads." : "";
  throw new Error(
    `Plugin must export a default definition with an id and an effect or setup function.${hint}`,
  );
}
