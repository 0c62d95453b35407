#!/usr/bin/env node
// The `fakehost` command of the npm package: this machine's binary, with the same streams and signals.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { binaryPath } from "./binary.js";

/** @param {unknown} error */
function couldNotRun(error) {
  console.error(`fakehost: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}

try {
  const child = spawn(binaryPath(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"]))
    process.on(signal, () => child.kill(signal));
  child.on("error", couldNotRun);
  child.on("exit", (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 2);
  });
} catch (error) {
  couldNotRun(error);
}
