// The process in which `fakehost plugin` runs one plugin on one version. Its argument is a Job as
// JSON. It reports on stdout, in lines that start with the job's marker, since the plugin prints too.
/** @import { Quirk, Remark, Wire } from "../index.js" */
/** @import { Listener } from "../watch.js" */
/** @import { Scene } from "./scenes.js" */
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { FakeHost } from "../host.js";
import { HUNG, isFinding, messageOf, Watch } from "../watch.js";
import { madeUpCall, scenes } from "./scenes.js";

/**
 * @typedef {object} Job
 * @property {string} url the fake's
 * @property {string} entry the plugin's file
 * @property {string} sdk the file of `@opencode-ai/sdk/client`, on v1
 * @property {Quirk[]} quirks
 * @property {number} timeout in milliseconds
 * @property {string} marker
 */

/** A scene takes at most a few model requests. This many mean that the plugin prompts without end. */
const runaway = 60;

/** @type {Job} */
const job = JSON.parse(process.argv[2]);
const write = process.stdout.write.bind(process.stdout);
const exit = process.exit.bind(process);
let scene = "loading";

/** @param {object} line */
const tell = (line) =>
  new Promise((done) => write(`\n${job.marker}${JSON.stringify({ scene, ...line })}\n`, done));

/** @type {Listener} */
const listener = {
  enter: (where) => void tell({ entered: where }),
  remark(remark, error) {
    const told =
      scene.startsWith(madeUpCall) && followsFromInput(remark, error)
        ? { ...remark, kind: "tool-error" }
        : remark;
    void tell({ remark: { ...told, finding: isFinding(/** @type {Remark} */ (told)) } });
  },
};
const watch = new Watch({ timeout: job.timeout, lenient: true, listener });

/**
 * Whether a made-up tool input can explain a remark: a refusal, a long wait, or an id that the host
 * does not know.
 * @param {Remark} remark
 * @param {unknown} error
 */
function followsFromInput({ kind, where, message }, error) {
  if (kind === "rejected") return /not found|starting with/i.test(message) || where.includes("/example");
  return (kind === "throws" && isRefusal(error)) || (kind === "hang" && where.startsWith("tool "));
}

/**
 * Whether an error can be a refusal of a value. Built-ins refuse bad JSON with a SyntaxError, a bad
 * date with a RangeError, and a bad URL with a TypeError that has a code.
 * @param {Wire} error
 */
function isRefusal(error) {
  if (error instanceof TypeError) return "code" in error || "cause" in error;
  return !(error instanceof ReferenceError);
}

/**
 * Plays one scene until every session is at rest, and says whether that came about.
 * @param {FakeHost} host
 * @param {Scene} play
 */
async function comesToRest(host, play) {
  const before = host.modelRequests.length;
  const played = play(host)
    .catch((error) => {
      // A hook that throws can make the host refuse the user, which is no second finding.
      if (watch.findings.length === 0)
        watch.remark("not-modelled", scene, `was cut short: ${messageOf(error)}`);
    })
    .then(() => host.settled());
  while (!(await Promise.race([played.then(() => true), setTimeout(20, false)]))) {
    if (host.modelRequests.length - before > runaway) {
      watch.remark(
        "hang",
        "the session",
        `never came to rest: the plugin had caused ${runaway} model requests`,
      );
      return false;
    }
  }
  return true;
}

async function audit() {
  const host = await FakeHost.attach(
    job.url,
    async () => {},
    () => import(pathToFileURL(job.sdk).href),
  );
  const module = await watch
    .run(
      "the module",
      () => import(pathToFileURL(job.entry).href),
      () => "load",
    )
    .catch(() => HUNG);
  const plugin = module !== HUNG && (await host.loadWatched(module, watch).catch(() => {}));
  if (!plugin) return;
  for (const [name, play] of Object.entries(scenes(job.quirks, await host.pluginTools()))) {
    scene = name;
    if (!(await comesToRest(host, play))) return;
    await tell({ played: true });
  }
  scene = "unloading";
  await plugin.dispose().catch(() => {});
  await host.settled();
}

process.on("unhandledRejection", (error) => watch.escaped("unhandled", "a promise", error));
process.on("uncaughtException", (error) => watch.escaped("unhandled", "a callback", error));
// The command holds stdin open for as long as it lives.
process.stdin.on("close", () => exit(1)).resume();
// While this beats, the event loop is free.
setInterval(() => tell({}), job.timeout / 4);

const failure = await audit().catch(messageOf);
await tell({ done: true, failure });
exit(0);
