// Skips a build step when its inputs and outputs are byte for byte what they were after it last ran.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./tools.mjs";

/** The files at or below each path, leaving out Cargo's build folders. */
export function filesUnder(...paths) {
  return paths.flatMap((path) => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats ? [path] : [];
    const names = readdirSync(join(root, path)).filter((name) => name !== "target");
    return filesUnder(...names.sort().map((name) => join(path, name)));
  });
}

function fingerprint(files, withTimes) {
  const hash = createHash("sha256");
  for (const file of files) {
    hash.update(`${file}\0`).update(readFileSync(join(root, file)));
    if (withTimes) hash.update(String(statSync(join(root, file)).mtimeMs));
  }
  return hash.digest("hex");
}

const stampOf = (name) => join(root, "build", "stamps", name);

export const isCurrent = (name, listFiles, { withTimes = false } = {}) =>
  existsSync(stampOf(name)) && readFileSync(stampOf(name), "utf8") === fingerprint(listFiles(), withTimes);

/** Contracts need `withTimes`: a run is inconclusive on a Wasm whose source was touched after it was built. */
export async function unlessCurrent(name, listFiles, build, { withTimes = false } = {}) {
  if (isCurrent(name, listFiles, { withTimes })) return;
  await build();
  const stamp = stampOf(name);
  mkdirSync(join(stamp, ".."), { recursive: true });
  writeFileSync(stamp, fingerprint(listFiles(), withTimes));
}
