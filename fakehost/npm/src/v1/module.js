/** @import { Wire } from "../index.js" */
/** @import { Watch } from "../watch.js" */

/** The hooks that the kit calls. */
const modelled = new Set(
  `config event tool dispose chat.message chat.params chat.headers command.execute.before tool.definition
  tool.execute.before tool.execute.after experimental.chat.messages.transform experimental.text.complete
  experimental.chat.system.transform experimental.session.compacting`.split(/\s+/),
);

/** The other hooks in the official types. */
const others = new Set(
  `auth provider permission.ask shell.env experimental.provider.small_model
  experimental.compaction.autocontinue`.split(/\s+/),
);

/**
 * The functions of a module that the host calls: the `server` of a default export, or else every
 * export, each of which must then be a function or have a `server`.
 * @param {Wire} module
 * @param {Watch} watch
 * @returns {Function[]}
 */
export function serversOf(module, watch) {
  const definition = module.default;
  if (typeof definition === "object" && definition !== null) {
    if (typeof definition.server !== "function") {
      const hint = definition.setup ? "; this looks like a v2 plugin, which 2.x loads" : "";
      throw new Error(`the default export is an object with no server function${hint}`);
    }
    if (!definition.id)
      watch.remark("absent", "the default export's id", "is needed for the host to load it from a file");
    return [definition.server];
  }
  const exports = Object.entries(module);
  if (exports.length === 0) throw new Error("the module exports nothing");
  const servers = exports.map(([name, value]) => {
    const server = typeof value === "function" ? value : value?.server;
    if (typeof server === "function") return server;
    throw new Error(`export ${name} is not a function, so the host loads nothing from this module`);
  });
  return [...new Set(servers)];
}

/**
 * Remarks on each hook that will not be called. The host accepts any key in silence. A key that
 * holds no function is taken for the plugin's own data.
 * @param {Wire} hooks
 * @param {Watch} watch
 */
export function reviewHooks(hooks, watch) {
  for (const [name, value] of Object.entries(hooks)) {
    if (others.has(name)) {
      watch.remark("not-modelled", hookName(name), "is a hook of the real host that the kit does not call");
    } else if (!modelled.has(name) && typeof value === "function") {
      const isEvent = /^(session|message|todo|file|server)\./.test(name);
      const hint = isEvent ? `; use the event hook, and test event.type` : "";
      watch.remark("never-called", hookName(name), `this version has no such hook${hint}`);
    }
  }
}

/** @param {string} name */
export const hookName = (name) => `hook ${JSON.stringify(name)}`;
