// Catches a plugin that knows only one of the shapes in which v2 has given a session's context.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startFakeHost } from "hostconform";
import plugin from "./plugin.js";

const script = { replies: [{ steps: [{ say: "TODO: the tests" }, { say: "All done." }] }] };

for (const as of ["2.0.18", "2.0.20"]) {
  test(`reads the answer in the shape of ${as}`, async (t) => {
    const host = await startFakeHost({ as, script });
    t.after(() => host.close());
    await host.loadPlugin(plugin);

    const turn = await host.turn("Write the parser.");

    assert.equal(turn.text, "All done.");
  });
}
