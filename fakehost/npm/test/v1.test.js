import assert from "node:assert/strict";
import { test } from "node:test";
import { tool } from "@opencode-ai/plugin";
import { OpencodeClient } from "@opencode-ai/sdk/client";
import { brief, start, steps } from "./helpers.js";

const as = "1.19.5";

test("a plugin gets the official client, and a call that the host rejects is a finding", async (t) => {
  const host = await start(t, { as });
  let input;
  const plugin = await host.loadPlugin(async (given) => {
    input = given;
    return {};
  });
  const { sessionID } = await host.turn("go");

  assert.ok(input.client instanceof OpencodeClient);
  assert.equal(input.directory, host.directory);
  assert.equal((await input.client.session.get({ path: { id: sessionID } })).data.id, sessionID);
  assert.equal((await input.client.session.get({ sessionID })).response.status, 500);
  assert.equal((await input.client.tool.ids()).response.status, 501);
  assert.deepEqual(brief(plugin.findings), ["rejected GET /session/{id}"]);
  assert.deepEqual(brief(plugin.notes), ["not-modelled GET /experimental/tool/ids"]);
});

test("what the hooks change is stored, and is what the model would be sent", async (t) => {
  const host = await start(t, { as, script: steps({ tool: { name: "shout", input: { word: "hi" } } }) });
  const shout = tool({
    description: "Shouts",
    args: { word: tool.schema.string(), times: tool.schema.number().optional() },
    execute: async ({ word }) => word.toUpperCase(),
  });
  await host.loadPlugin(
    async (_, options) => ({
      tool: { shout },
      config: (config) =>
        Object.assign(config, { default_agent: "lead", agent: { lead: { prompt: "Lead." } } }),
      "chat.message": (_, { parts }) => parts.push({ type: "text", text: options.extra }),
      "chat.params": (_, output) => Object.assign(output, { temperature: 0 }),
      "chat.headers": (_, { headers }) => Object.assign(headers, { a: "1" }),
      "tool.definition": ({ toolID }, output) =>
        toolID === "shout" && Object.assign(output, { description: "Yells" }),
      "experimental.chat.system.transform": (_, { system }) => system.push("Be brief."),
      "experimental.chat.messages.transform": (_, { messages }) => messages[0].parts.shift(),
    }),
    { options: { extra: "please" } },
  );

  const { messages, tools } = await host.turn("go");

  assert.equal(messages[0].text, "go\nplease");
  assert.equal(tools[0].output, "HI");
  const [request] = host.modelRequests;
  assert.deepEqual(
    [request.agent, request.system, request.headers],
    ["lead", ["Lead.", "Be brief."], { a: "1" }],
  );
  assert.equal(request.options.temperature, 0);
  assert.deepEqual(
    request.messages[0].parts.map(({ text }) => text),
    ["please"],
  );
  assert.deepEqual(request.tools.shout, {
    description: "Yells",
    input: {
      type: "object",
      properties: { word: { type: "string" }, times: { type: "number" } },
      required: ["word"],
    },
  });
});

test("a command's template and its hook make the prompt", async (t) => {
  const host = await start(t, { as });
  await host.loadPlugin(async () => ({
    config: ({ command }) => Object.assign(command, { greet: { template: "Greet $ARGUMENTS" } }),
    "command.execute.before": (_, { parts }) => parts.push({ type: "text", text: "warmly" }),
  }));
  assert.equal((await host.command("greet", "$& me")).messages[0].text, "Greet $& me\nwarmly");
});

test("a hook that is never called and one that throws are findings", async (t) => {
  const host = await start(t, { as });
  const { findings } = await host.loadPlugin(async () => ({
    name: "plain data",
    "session.idle": () => assert.fail("called"),
    event: async ({ event }) => event.data.sessionID,
  }));
  await host.turn("go");
  assert.deepEqual(brief(findings), ['never-called hook "session.idle"', 'throws hook "event"']);
});

test("each exported function is a plugin, once, and any other export spoils the module", async (t) => {
  const host = await start(t, { as });
  let calls = 0;
  const plugin = async () => ({ name: calls++ });
  await assert.rejects(host.loadPlugin({ plugin, limit: 3 }), /export limit is not a function/);
  await assert.rejects(host.loadPlugin({ id: "v2", setup() {} }), /no server function.*v2 plugin/);
  await assert.rejects(
    host.loadPlugin(async () => {}),
    /returned no hooks/,
  );
  await host.loadPlugin({ default: plugin, plugin });
  assert.equal(calls, 1);
  await host.loadPlugin({ named: { id: "p", server: plugin } });
  assert.equal(calls, 2);
});

test("a test that stubs fetch does not cut the plugin off", async (t) => {
  const host = await start(t, { as });
  t.mock.method(globalThis, "fetch", () => assert.fail("stubbed"));
  const titles = [];
  await host.loadPlugin(async ({ client }) => ({
    "chat.message": async ({ sessionID }) =>
      titles.push((await client.session.get({ path: { id: sessionID } })).data.title),
  }));
  await host.turn("go");
  assert.deepEqual(titles, ["test"]);
});
