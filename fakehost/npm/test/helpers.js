import { startFakeHost } from "hostconform";

/** A fake that ends with the test. */
export async function start(t, options) {
  const host = await startFakeHost(options);
  t.after(() => host.close());
  return host;
}

/** A script in which the model takes these steps. */
export const steps = (...steps) => ({ replies: [{ steps }] });

/** Loads a v2 plugin, and returns it with its context. */
export async function withContext(host, setup = () => {}, options = {}) {
  let ctx;
  const definition = {
    id: "test",
    setup(given) {
      ctx = given;
      return setup(given);
    },
  };
  return { plugin: await host.loadPlugin(definition, options), ctx };
}

/** Remarks as `kind where`. */
export const brief = (remarks) => remarks.map(({ kind, where }) => `${kind} ${where}`);
