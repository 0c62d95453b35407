// The adapter: requests on stdin, answers on stdout. It knows nothing of what the tool does.
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { Connection, type Host, type Start } from "./host.js";
import { type Call, Join } from "./join.js";
import { v1 } from "./v1.js";
import { v2 } from "./v2.js";

/** All that one `start` sets up, so that the next begins with nothing. */
class Scenario {
  readonly connection: Connection;
  readonly host: Host;
  readonly join: Join;
  private readonly seen = new Set<string>();
  private readonly arrivals = new EventEmitter();
  private subscribed = false;

  constructor(start: Start) {
    this.connection = new Connection(start);
    this.host = (start.host.version.startsWith("1.") ? v1 : v2)(this.connection);
    this.join = new Join(start, this.host, this.connection.signal);
  }

  /** Resolves once the stream has greeted us or has failed. */
  async subscribe() {
    if (!this.connection.has("event.subscribe")) return;
    const greeted = once(this.arrivals, "event");
    this.follow();
    await greeted;
  }

  private async follow() {
    try {
      for await (const event of this.host.events()) {
        this.subscribed = true;
        this.join.observe(event);
        this.seen.add(event.id);
        this.arrivals.emit("event");
      }
    } catch (error) {
      if (!this.connection.signal.aborted) console.error("the event stream broke:", error);
    }
    this.subscribed = false;
    this.arrivals.emit("event");
  }

  async sync(event?: string) {
    while (event && this.subscribed && !this.seen.has(event)) await once(this.arrivals, "event");
    await setImmediate();
    return { busy: this.connection.busy, subscribed: this.subscribed };
  }
}

type Request = { id: number } & (
  | { method: "hello" | "stop" }
  | { method: "start"; params: Start }
  | { method: "call"; params: Call }
  | { method: "hook"; params: { name: string; args: never } }
  | { method: "sync"; params: { event?: string } }
);

let scenario: Scenario | undefined;

function open(): Scenario {
  if (!scenario) throw new Error("no scenario is open");
  return scenario;
}

async function serve(request: Request): Promise<object> {
  switch (request.method) {
    case "hello":
      return { protocol: 1, name: "typescript-example", profiles: ["collect", "stop"] };
    case "start":
      scenario?.connection.close();
      scenario = new Scenario(request.params);
      await scenario.subscribe();
      return {};
    case "call":
      return open().join.call(request.params);
    case "hook":
      return { outcome: open().join.hook(request.params.name, request.params.args) };
    case "sync":
      return open().sync(request.params.event);
    case "stop":
      scenario?.connection.close();
      scenario = undefined;
      return {};
    default:
      throw new Error("unknown method");
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request: Request = JSON.parse(line);
  // Not awaited: requests overlap.
  serve(request)
    .then(
      (result) => ({ result }),
      (error) => ({ error: { code: "failed", message: String(error) } }),
    )
    .then((answer) => console.log(JSON.stringify({ id: request.id, ...answer })));
}
scenario?.connection.close();
