// The repros that the first release saved with no suite. They name no set-up, so a replay has to find one.
import { cpSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { addressOf } from "../../engine/index.js";
import { readRepro } from "../../engine/run/repro/repro-file.js";
import { built, project, ROOT } from "./project.js";
import { snapshotOf } from "./snapshots.js";

const SAMPLES = join(ROOT, "test/formats/no-suite");
const BUILDS = ["bench/bugs/wasm", "bench/published", "examples/intents/wasm"];

const buildOf = (name: string) =>
  join(BUILDS.find((folder) => readdirSync(join(ROOT, folder)).includes(name)) ?? "", name);

const custodySnapshot = (wasm: string) =>
  snapshotOf(({ world }) => {
    const [owner] = world.actors("its owner");
    const token = world.asset("USDC");
    const custody = world.deploy("custody", join(ROOT, buildOf(wasm)));
    custody.initialize({ owner, token });
    return addressOf(custody);
  }).json();

/**
 * A folder with the samples, each beside what it names.
 * @param wasmFor Gives the build to put under a Wasm's name.
 */
export function planlessSamples(t: TestContext, wasmFor = (name: string) => name) {
  const user = project(t, { "custody.json": custodySnapshot(wasmFor("custody.wasm")) });
  cpSync(SAMPLES, user.folder, { recursive: true });
  const files = readdirSync(SAMPLES, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".squall"))
    .sort();
  for (const file of files) {
    const { source } = readRepro(join(SAMPLES, file));
    for (const [path] of source.matchAll(/\.\/\w+\.wasm/g))
      user.write(join(dirname(file), path), built(buildOf(wasmFor(basename(path)))));
  }
  return { ...user, files };
}
