import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { OpenCode } from "@opencode/client";
import { readUntil, serve } from "./serve.js";

// The client's event stream needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
};

const replies = [
  { match: "review", steps: [{ say: "Half a thought", hold: "midway" }, { say: "Steered." }] },
];

const said = (message) => message.text ?? message.content?.[0].text ?? message.outcome;

async function connect(t, as) {
  const fake = await serve(t, { as, replies, password: "secret" });
  const client = OpenCode.make({ baseUrl: fake.url, headers: fake.headers });
  const { id: sessionID } = await client.session.create({ title: "lead" });
  return { fake, client, sessionID };
}

for (const as of ["2.2.5", "2.1.2"]) {
  describe(`@opencode/client against ${as}`, { timeout: 60_000 }, () => {
    test("subscribes, prompts and steers", async (t) => {
      const { fake, client, sessionID } = await connect(t, as);
      const events = client.event.subscribe()[Symbol.asyncIterator]();
      await readUntil(events, "server.connected");

      await client.session.prompt({ sessionID, text: "review it" });
      await fake.reached("midway");
      const steer = await client.session.prompt({ sessionID, text: "and the tests", delivery: "steer" });
      assert.deepEqual(await client.session.inbox.list({ sessionID }), [steer]);
      await fake.release("midway");

      const turn = await readUntil(events, "session.execution.succeeded");
      await events.return();
      assert.deepEqual(
        turn.filter(({ type }) => type === "session.text.delta").map(({ data }) => data.delta),
        ["Half a thought", "Steered."],
      );
      assert.deepEqual((await client.session.context({ sessionID })).map(said), [
        "review it",
        "Half a thought",
        "and the tests",
        "Steered.",
        "succeeded",
      ]);
    });

    test("interrupts", async (t) => {
      const { fake, client, sessionID } = await connect(t, as);
      await client.session.prompt({ sessionID, text: "review it" });
      await fake.reached("midway");
      assert.deepEqual(await client.session.active(), { [sessionID]: { type: "running" } });

      assert.deepEqual(await client.session.interrupt({ sessionID }), { interrupted: true });
      assert.deepEqual(await client.session.interrupt({ sessionID }), { interrupted: false });
      assert.equal((await client.session.get({ sessionID })).outcome, "interrupted");
    });

    test("pages through messages and sessions", async (t) => {
      const { client, sessionID } = await connect(t, as);
      await client.session.prompt({ sessionID, text: "hello" });
      await client.session.wait({ sessionID });
      await client.session.create({ title: "child", parentID: sessionID });

      const newest = await client.message.list({ sessionID, limit: 2 });
      const older = await client.message.list({ sessionID, limit: 2, cursor: newest.cursor.next });
      assert.deepEqual([newest.data.map(said), older.data.map(said)], [["succeeded", "ok"], ["hello"]]);

      const first = await client.session.list({ limit: 1, order: "asc" });
      const second = await client.session.list({ limit: 1, cursor: first.cursor.next });
      assert.deepEqual(
        [...first.data, ...second.data].map(({ title }) => title),
        ["lead", "child"],
      );
    });

    test("gets the host's errors", async (t) => {
      const { fake, client } = await connect(t, as);
      await assert.rejects(client.session.get({ sessionID: "ses_unknown" }), {
        _tag: "SessionNotFoundError",
      });
      await assert.rejects(OpenCode.make({ baseUrl: fake.url }).session.list(), {
        _tag: "UnauthorizedError",
      });
    });
  });
}
