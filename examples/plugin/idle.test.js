// Catches a plugin that waits for session.idle, which 2.1 and later never send, and so does nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startFakeHost } from "hostconform";
import plugin from "./plugin.js";

const script = { replies: [{ steps: [{ say: "TODO: the tests" }, { say: "All done." }] }] };

for (const as of ["2.2.5", "1.19.5"]) {
  test(`notices the end of a turn on ${as}`, async (t) => {
    const host = await startFakeHost({ as, script });
    t.after(() => host.close());
    const { findings } = await host.loadPlugin(plugin);

    const turn = await host.turn("Write the parser.");

    assert.equal(turn.text, "All done.");
    assert.deepEqual(findings, []);
  });
}
