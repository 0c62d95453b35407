import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of `fakehost`: `$FAKEHOST_BIN`, or else the one that this package carries for this machine. */
export function binaryPath() {
  if (process.env.FAKEHOST_BIN) return process.env.FAKEHOST_BIN;
  const platform = `${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "fakehost.exe" : "fakehost";
  const path = fileURLToPath(new URL(`../bin/${platform}/${name}`, import.meta.url));
  if (existsSync(path)) return path;
  throw new Error(
    `hostconform has no binary for ${platform}; build ./cmd/fakehost with Go and set FAKEHOST_BIN to it`,
  );
}
