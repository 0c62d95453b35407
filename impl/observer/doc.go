// Package observer runs observer agents. An agent definition may name another agent as its
// observer; whenever the first runs, the second is started in a session of its own and is sent
// read-only digests of the run. It may answer through the ObserverReport tool, and is expected to
// stay silent. Nothing an observer does or fails to do slows or fails the run it watches.
//
// A [Supervisor] does all of this on an OpenCode host. Its parts also work alone, on any runtime:
//
//	events ─> Tap ─segments─> Pairing ─batches─> Spawner ─> the observer
//	observed agent <─ ReportTool <──────────────────────────────┘
//
// Everything observed is untrusted. Rendering defuses the tags that give a digest its structure, so
// no content can close, open or forge an element.
package observer
