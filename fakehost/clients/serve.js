// Starts `fakehost serve` as any user would, for the tests of the official clients.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const binary = process.env.FAKEHOST_BIN ?? assert.fail("set FAKEHOST_BIN to the fakehost binary");

/**
 * Writes a script into a directory that lasts as long as the test.
 * @param {import("node:test").TestContext} t
 * @param {object[]} replies
 */
export async function writeScript(t, replies) {
  const directory = await mkdtemp(join(tmpdir(), "fakehost-clients-"));
  t.after(() => rm(directory, { recursive: true }));
  const script = join(directory, "script.json");
  await writeFile(script, JSON.stringify({ version: 1, replies }));
  return { directory, script };
}

/**
 * Serves a version until the test ends. An empty password asks for none.
 * @param {import("node:test").TestContext} t
 * @param {{ as: string, replies: object[], password?: string }} options
 */
export async function serve(t, { as, replies, password = "" }) {
  const { directory, script } = await writeScript(t, replies);
  const fake = spawn(binary, ["serve", "--as", as, "--script", script, "--port", "0", "--exit-with-stdin"], {
    cwd: directory,
    env: { OPENCODE_SERVER_PASSWORD: password },
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => fake.kill());
  const [line] = await once(createInterface({ input: fake.stdout }), "line");
  const url = /listening on (\S+)/.exec(line)?.[1] ?? assert.fail(`not the listening line: ${line}`);
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}` };
  /** @type {(method: string, path: string) => Promise<void>} */
  const control = async (method, path) => {
    const response = await fetch(`${url}/_fakehost${path}`, { method, headers });
    assert.ok(response.ok, await response.text());
  };
  return {
    url,
    directory,
    headers,
    /** @param {string} hold */
    reached: (hold) => control("GET", `/holds/${hold}`),
    /** @param {string} hold */
    release: (hold) => control("POST", `/holds/${hold}/release`),
  };
}

/**
 * Reads events up to the first of a type, and leaves the stream open.
 * @template {{ type: string }} Event
 * @param {AsyncIterator<Event>} events
 * @param {string} type
 */
export async function readUntil(events, type) {
  const read = [];
  while (read.at(-1)?.type !== type) {
    const { value, done } = await events.next();
    assert.ok(!done, `the stream ended before ${type}`);
    read.push(value);
  }
  return read;
}
