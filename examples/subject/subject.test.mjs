import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";

const cwd = new URL(".", import.meta.url);

test("the example conforms to collect and stop on every host version", () => {
  execFileSync("npm", ["run", "--silent", "build"], { cwd, stdio: "inherit" });
  const args = [
    "check",
    "--profile",
    "collect,stop",
    "--timeout",
    "30s",
    "--",
    process.execPath,
    "dist/main.js",
  ];
  const check = spawnSync(process.env.FAKEHOST_BIN ?? "fakehost", args, { cwd, encoding: "utf8" });
  assert.equal(check.status, 0, check.stdout + check.stderr);
  assert.match(
    check.stdout,
    /^collect( +pass \d+\/\d+( \+\d+ n\/a)?){5}\nstop( +pass \d+\/\d+( \+\d+ n\/a)?){5}$/m,
  );
});
