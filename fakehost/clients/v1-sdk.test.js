import assert from "node:assert/strict";
import { symlink } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { describe, test } from "node:test";
import { createOpencodeClient, createOpencodeServer } from "@opencode-ai/sdk";
import { createOpencodeClient as createFlatClient } from "@opencode-ai/sdk/v2";
import { binary, readUntil, serve, writeScript } from "./serve.js";

const replies = [
  { match: "review", steps: [{ say: "Half a thought", hold: "midway" }] },
  { match: "delegate", steps: [{ delegate: { agent: "tester", description: "Test", prompt: "run them" } }] },
  { match: "hello", steps: [{ say: "Hello to you." }] },
];

const saying = (text) => ({ parts: [{ type: "text", text }] });
const said = ({ parts }) => parts.find(({ type }) => type === "text")?.text;

async function connect(t) {
  const fake = await serve(t, { as: "1.19.5", replies, password: "secret" });
  const options = { baseUrl: fake.url, headers: fake.headers, directory: fake.directory, throwOnError: true };
  const client = createOpencodeClient(options);
  const { data: session } = await client.session.create({ body: { title: "lead" } });
  return { fake, options, client, path: { id: session.id } };
}

describe("@opencode-ai/sdk against 1.19.5", { timeout: 60_000 }, () => {
  test("prompts, delegates and reads", async (t) => {
    const { fake, client, path } = await connect(t);
    assert.equal(said((await client.session.prompt({ path, body: saying("hello") })).data), "Hello to you.");
    await client.session.prompt({ path, body: saying("delegate it") });

    const { data: children } = await client.session.children({ path });
    assert.deepEqual(
      children.map(({ title, directory }) => [title, directory]),
      [["Test (@tester subagent)", fake.directory]],
    );
    const { data: messages } = await client.session.messages({ path: { id: children[0].id } });
    assert.deepEqual(messages.map(said), ["run them", "ok"]);
  });

  test("subscribes and aborts", async (t) => {
    const { fake, client, path } = await connect(t);
    const { stream } = await client.event.subscribe();
    await readUntil(stream, "server.connected");
    await client.session.promptAsync({ path, body: saying("review it") });
    await fake.reached("midway");
    assert.deepEqual((await client.session.status()).data, { [path.id]: { type: "busy" } });

    assert.equal((await client.session.abort({ path })).data, true);

    const events = await readUntil(stream, "session.idle");
    await stream.return();
    const { error } = events.find(({ type }) => type === "session.error").properties;
    assert.equal(error.name, "MessageAbortedError");
  });

  test("calls on the side, and gets the host's errors", async (t) => {
    const { client } = await connect(t);
    assert.equal((await client.tui.showToast({ body: { message: "Hello", variant: "info" } })).data, true);
    assert.equal(
      (await client.app.log({ body: { service: "test", level: "info", message: "Hello" } })).data,
      true,
    );
    assert.equal((await client.app.agents()).data[0].name, "build");
    assert.deepEqual((await client.config.providers()).data.default, { scripted: "m" });

    const { error } = await client.session.get({ path: { id: "ses_unknown" }, throwOnError: false });
    assert.deepEqual(error, { name: "NotFoundError", data: { message: "Session not found: ses_unknown" } });
  });

  test("works through its flat client too", async (t) => {
    const { options, path } = await connect(t);
    const { data } = await createFlatClient(options).session.prompt({
      sessionID: path.id,
      ...saying("hello"),
    });
    assert.equal(said(data), "Hello to you.");
  });

  test("createOpencodeServer starts the fake when it is on PATH as opencode", async (t) => {
    const { directory, script } = await writeScript(t, replies);
    await symlink(resolve(binary), join(directory, "opencode"));
    process.env.PATH = directory + delimiter + process.env.PATH;
    process.env.FAKEHOST_SCRIPT = script;

    const server = await createOpencodeServer({ port: 0, timeout: 30_000, config: { logLevel: "ERROR" } });
    t.after(() => server.close());

    const client = createOpencodeClient({ baseUrl: server.url, throwOnError: true });
    const { data: session } = await client.session.create();
    const { data: reply } = await client.session.prompt({ path: { id: session.id }, body: saying("hello") });
    assert.equal(said(reply), "Hello to you.");
  });
});
