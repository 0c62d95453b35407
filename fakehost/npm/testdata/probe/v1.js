import { attempt, log, members, stopped, unknownID } from "./log.js";

const methods = (object) => Object.getOwnPropertyNames(Object.getPrototypeOf(object));

async function tryEverything(client, id) {
  const { get } = client.session;
  const calls = {
    "session.get": () => client.session.get({ path: { id } }).then(({ data }) => ({ data: data.title })),
    "session.get of an unknown id": () => client.session.get({ path: { id: unknownID } }),
    "session.get with throwOnError": () =>
      client.session.get({ path: { id: unknownID }, throwOnError: true }),
    "session.get with a v2 argument": () => client.session.get({ sessionID: id }),
    "session.get unbound": () => get({ path: { id } }),
    "session.status": () => client.session.status(),
    "session.children": () => client.session.children({ path: { id } }),
    "config.get": () => client.config.get().then(({ data }) => ({ data: data.agent.helper.prompt })),
    "app.agents": async () => ({
      data: (await client.app.agents()).data.find(({ name }) => name === "helper").mode,
    }),
    "app.log": () => client.app.log({ body: { service: "probe", level: "info", message: "hello" } }),
  };
  for (const [what, call] of Object.entries(calls)) {
    await attempt(id, what, () =>
      call().then(({ data, error, response }) => ({ data, error, status: response?.status })),
    );
  }
}

export async function server(input) {
  const { client } = input;
  log("", "members", {
    input: members(input, 1),
    client: Object.keys(client),
    session: methods(client.session),
  });
  // Two hooks are told of no session. They follow the last one that was.
  let current = "";
  const logged = (name, then) => async (given, output) => {
    current = given.sessionID ?? current;
    log(current, name, {
      input: Object.keys(given),
      output: Object.keys(output),
      seen: then?.(given, output),
    });
  };

  const hooks = {
    "chat.message": (given, output) => {
      output.parts[0].text += " (seen)";
      return { given, output };
    },
    "experimental.chat.messages.transform": (_, { messages }) => {
      current = messages[0].info.sessionID;
      const { info, parts } = messages.at(-1);
      const said = parts.map(({ type, text, state }) => [
        type,
        text,
        state?.input,
        state?.error,
        state?.output,
      ]);
      return { count: messages.length, role: info.role, said };
    },
    "experimental.chat.system.transform": (_, { system }) => system[0].startsWith("Help."),
    "chat.params": ({ agent }) => agent,
    "chat.headers": undefined,
    "experimental.text.complete": (_, output) => {
      output.text += "!";
    },
    "experimental.session.compacting": undefined,
    "session.idle": undefined,
  };
  return {
    ...Object.fromEntries(Object.entries(hooks).map(([name, then]) => [name, logged(name, then)])),
    async config(config) {
      log("", "config");
      config.agent.helper = { mode: "subagent", prompt: "Help." };
    },
    async "tool.definition"({ toolID }, output) {
      if (toolID === "probe") log(current, "tool.definition", Object.keys(output));
    },
    async "tool.execute.before"(given, output) {
      log(given.sessionID, "tool.execute.before", { given, output, bound: this !== undefined });
      if (output.args.note === "block") throw new Error("the hook blocked it");
      if (output.args.note === "replace") output.args.note = "replaced";
      if (output.args.note === "redact") output.args = { note: "a new object, which the host ignores" };
    },
    async "tool.execute.after"(given, output) {
      log(given.sessionID, "tool.execute.after", { given, output });
      if (given.args.note === "redact") output.output = "redacted";
    },
    async event({ event }) {
      if (/^session\.(created|idle|error)/.test(event.type))
        log(event.properties.sessionID, "event", event.type);
    },
    tool: {
      probe: {
        description: "Probes",
        args: {},
        async execute(args, context) {
          log(context.sessionID, "execute", { args, context: members(context, 1) });
          if (args.note === "api") await tryEverything(client, context.sessionID);
          if (args.note === "throw") throw new Error("the tool threw");
          if (args.note === "wait") {
            await stopped(context.abort);
            log(context.sessionID, "stopped");
            throw new Error("stopped");
          }
          return { title: "Probe", output: `probed ${args.note}`, metadata: { seen: true } };
        },
      },
    },
  };
}
