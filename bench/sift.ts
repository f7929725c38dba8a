// `node --import tsx bench/sift.ts WORKSPACE`: how long 2,000 snapshots take to sift. The workspace's own, which its
// tests must have left, are copied until there are so many. Its contracts must be built.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openBuilder } from "../engine/chains/registry.js";
import { snapshotsOf } from "../engine/chains/soroban/test-states/find-snapshots.js";
import { siftTests } from "../engine/chains/soroban/test-states/sift.js";
import { nameCodeFiles } from "../engine/contract/usual-names.js";
import { choiceOf } from "../engine/run/find-targets.js";
import { printTable, spreadOf } from "./figures.js";

const SNAPSHOTS = 2000;
const ROUNDS = 3;

const choice = choiceOf([process.argv[2] ?? "."], []);
const [target] = await openBuilder({}).targetsOf(choice, false, (error) => Promise.reject(error));
if (!target?.workspace) throw new Error("there is no contract in that workspace");
const files = nameCodeFiles([target.file, ...target.others]);
const originals = snapshotsOf(target.workspace, files).map(({ path }) => path);
if (originals.length === 0) throw new Error("its tests have left no snapshot");

const folder = mkdtempSync(join(tmpdir(), "squall-bench-"));
try {
  mkdirSync(join(folder, "test_snapshots"));
  const copied = Array.from({ length: SNAPSHOTS }, (_, at) => originals[at % originals.length] as string);
  for (const [at, path] of copied.entries()) copyFileSync(path, join(folder, "test_snapshots", `test_${at}.1.json`));
  // One member stands for all, so that each snapshot is held against every contract.
  const members = [
    { name: "tests", folder },
    ...files.map(({ path }) => ({ name: "tests", folder: join(folder, "none"), code: path })),
  ];
  writeFileSync(join(folder, "Cargo.toml"), '[dependencies]\ntests = "1"\n');
  const workspace = { ...target.workspace, members };
  const times = Array.from({ length: ROUNDS }, () => {
    const started = performance.now();
    const { found, states } = siftTests({ workspace }, files);
    if (found !== SNAPSHOTS || states.length === 0) throw new Error(`it found ${found}, and kept ${states.length}`);
    return performance.now() - started;
  });
  const megabytes = (copied.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6).toFixed(0);
  printTable(
    [`${SNAPSHOTS} snapshots, ${megabytes} MB`, "least", "median", "most", "target"],
    [["sifting, in ms", ...spreadOf(times), "10000"]],
  );
} finally {
  rmSync(folder, { recursive: true });
}
