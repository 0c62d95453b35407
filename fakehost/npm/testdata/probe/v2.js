import { attempt, log, members, stopped, unknownID } from "./log.js";

async function tryEverything(ctx, sessionID) {
  const calls = {
    "session.get": () => ctx.session.get({ sessionID }).then(({ id, title }) => ({ id, title })),
    "session.get with a v1 argument": () => ctx.session.get({ path: { id: sessionID } }),
    "session.get with a bare id": () => ctx.session.get(sessionID),
    "session.get with a number": () => ctx.session.get({ sessionID: 4 }),
    "session.get with a malformed id": () => ctx.session.get({ sessionID: "x" }),
    "session.get of an unknown id": () => ctx.session.get({ sessionID: unknownID }),
    "session.prompt with v1 parts": () => ctx.session.prompt({ sessionID, parts: [] }),
    "session.prompt with a bad delivery": () => ctx.session.prompt({ sessionID, text: "x", delivery: "now" }),
    "session.interrupt of an unknown id": () => ctx.session.interrupt({ sessionID: unknownID }),
    "session.context": () => ctx.session.context({ sessionID }),
    "session.list": () => ctx.session.list({ parentID: sessionID }),
    "session.inbox.list": () => ctx.session.inbox.list({ sessionID }),
    "session.command": () => ctx.session.command({ sessionID, name: "greet", text: "you" }),
    "session.command of an unknown name": () => ctx.session.command({ sessionID, name: "nope", text: "" }),
    "agent.get": () => ctx.agent.get({ agentID: "helper" }).then(({ data }) => ({ ...data, permissions: 0 })),
    "agent.get of an unknown id": () => ctx.agent.get({ agentID: "nope" }),
    "command.list": () => ctx.command.list().then(({ data }) => data.at(-1)),
    "tool.list": async () => (await ctx.tool.list()).find(({ id }) => id === "probe"),
    "storage.get": () => ctx.storage.get("absent"),
    "storage.set": () =>
      Promise.all(["a/2", "a/1", "a/3", "b"].map((key) => ctx.storage.set(key, { at: new Date(0) }))),
    "storage.scan": () => ctx.storage.scan({ prefix: "a/", limit: 2 }),
    "storage.remove": () => ctx.storage.remove("a/3"),
    "storage.scan after": () => ctx.storage.scan({ prefix: "a/", after: "a/1" }),
  };
  for (const [what, call] of Object.entries(calls)) await attempt(sessionID, what, call);

  const child = { sessionID: (await ctx.session.create({ parentID: sessionID, title: "child" })).id };
  for (const [name, input] of Object.entries({
    interrupt: {},
    prompt: { text: "parked", resume: false },
    synthetic: { text: "aside", resume: false },
    update: { title: "renamed" },
    switchAgent: { agent: "plan" },
    wait: {},
    remove: {},
  })) {
    await attempt(sessionID, `session.${name} of a child`, () => ctx.session[name]({ ...child, ...input }));
  }
}

export async function setup(ctx) {
  log("", "members", members(ctx, 4));
  log("", "app", ctx.app);
  await ctx.agent.transform((editor) => {
    editor.update("helper", (agent) => Object.assign(agent, { mode: "subagent", system: "Help." }));
  });
  await ctx.command.transform((editor) => {
    editor.add({
      name: "greet",
      description: "Greets",
      execute: async (input) => log(input.sessionID, "command", input),
    });
  });
  await ctx.tool.transform((editor) => {
    const execute = async () => ({ content: "the other tool" });
    editor.add({
      name: "other",
      description: "Other",
      input: { type: "object" },
      options: { codemode: false },
      execute,
    });
    editor.add({
      name: "probe",
      description: "Probes",
      input: { type: "object", properties: { note: { type: "string" } }, required: ["note"] },
      options: { codemode: false },
      async execute(input, context) {
        log(context.sessionID, "execute", { input, context: members(context, 1) });
        if (input.note === "api") await tryEverything(ctx, context.sessionID);
        if (input.note === "throw") throw new Error("the tool threw");
        if (input.note === "wait")
          await stopped(context.signal).then(() => log(context.sessionID, "stopped"));
        return { content: `probed ${input.note}`, metadata: { seen: true } };
      },
    });
  });

  await ctx.session.hook("prompt", (event) => {
    log(event.sessionID, "prompt", event);
    event.prompt.text += " (seen)";
    if (event.prompt.text.startsWith("nudge")) event.metadata = { marked: true };
  });
  await ctx.session.hook("context", (event) => {
    const { sessionID, agent, messages, tools, system } = event;
    const ownSystem = agent === "helper" ? system[0].text : undefined;
    log(sessionID, "context", {
      keys: Object.keys(event),
      agent,
      ownSystem,
      tool: tools.probe,
      messages: messages.slice(-2),
    });
    if (messages.at(-1).content[0].text?.startsWith("refuse")) throw new Error("the context hook threw");
    if (messages.at(-1).content[0].text?.startsWith("spoil")) system.push("a bare string, as on v1");
  });
  await ctx.session.hook("model.request", (event) => {
    if (event.kind === "primary") log(event.sessionID, "model.request", Object.keys(event));
  });
  await ctx.session.hook("compaction", (event) => {
    log(event.sessionID, "compaction", Object.keys(event));
    event.result = { summary: "The probe's summary." };
  });
  const nudged = new Set();
  await ctx.session.hook("experimental.idle", async (event) => {
    const { sessionID } = event;
    log(sessionID, "experimental.idle", event);
    if (nudged.has(sessionID) || (await ctx.session.get({ sessionID })).title !== "nudge") return;
    nudged.add(sessionID);
    await ctx.session.synthetic({ sessionID, text: "One more thing." });
  });
  await ctx.session.hook("idle", (event) => log(event.sessionID, "a hook that does not exist"));
  await ctx.tool.hook("execute.before", (event) => {
    log(event.sessionID, "execute.before", event);
    if (event.input.note === "block") throw new Error("the hook blocked it");
    if (event.input.note === "replace") event.input = { note: "replaced" };
    if (event.input.note === "reroute") event.tool = "other";
  });
  await ctx.tool.hook("execute.after", (event) => {
    const { result, error, ...call } = event;
    log(event.sessionID, "execute.after", {
      ...call,
      error: error?.message,
      result: event.tool === "probe" ? result : result?.metadata,
    });
    if (event.input.note === "redact") event.result = { content: [{ type: "text", text: "redacted" }] };
  });

  (async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      if (/^session\.(execution|tool\.(called|success|failed))/.test(type))
        log(data.sessionID, "event", type);
    }
  })();
}
