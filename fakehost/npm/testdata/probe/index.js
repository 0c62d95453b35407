// A plugin that writes what it sees to $PROBE_LOG, one JSON line each: {session, what, value}.
// It runs unchanged inside the real host and on the kit.
import { server } from "./v1.js";
import { setup } from "./v2.js";

export default { id: "probe", server, setup };
