// Runs `squall intents` on Soroban's example bridges, their variants, and contracts that are no bridges. It exits with 1 if
// a verdict is wrong.
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";
import { columns } from "../../engine/terminal/text.js";
import { printTable, ROOT } from "../figures.js";
import { type Bridge, BRIDGES } from "./catalogue.js";
import { type Counts, faultsOf, recoveryCounts } from "./scoring.js";
import { faultsOfSound, foundNoOrder, type Run, share, spread, squall } from "./squall.js";
import { templateTimes } from "./template-times.js";

const pathOf = (file: string): string => join(ROOT, "examples/intents/wasm", file);
const rows = [] as string[][];
const seconds = [] as number[];
const recoveries: Record<"contracts" | "functions" | "fields", Counts>[] = [];

function tryBridge(file: string, wanted: string, faultsIn: (run: Run) => string[]): Run {
  const run = squall(pathOf(file));
  const faults = faultsIn(run);
  if (faults.length > 0) process.exitCode = 1;
  seconds.push(run.seconds);
  rows.push([file, wanted, run.report.outcome.status, run.seconds.toFixed(1), faults.join(", ") || "right"]);
  return run;
}

const cleanWith =
  (gate: string | undefined) =>
  (run: Run): string[] =>
    faultsOfSound(run, gate);

function noteRecovery({ recovered }: Run, labels: Bridge["functions"]): void {
  const claimed = recovered.functions.length + recovered.stuck.length > 0;
  const labelled = Object.keys(labels).length > 0;
  const contracts = { right: Number(claimed && labelled), claimed: Number(claimed), labelled: Number(labelled) };
  recoveries.push({ contracts, ...recoveryCounts(recovered, labels) });
}

for (const { name, functions, mutants, gated, harmless } of BRIDGES) {
  noteRecovery(tryBridge(`${name}.wasm`, "clean, open", cleanWith(undefined)), functions);
  for (const it of mutants)
    tryBridge(it.file, `${it.function}.${it.violation}`, ({ report }) => faultsOf(it, report.findings));
  for (const { file, gate } of gated) tryBridge(file, `gated by ${gate}`, cleanWith(gate));
  for (const { file } of harmless) tryBridge(file, "clean, open", cleanWith(undefined));
}
// Two of the published contracts carry messages between chains, so they are no sure example of what is not a bridge.
const ignore = ["**/*gateway*", "**/*token_service*"];
const found = globSync(["examples/*/*.wasm", "bench/published/*.wasm"], { cwd: ROOT, absolute: true, ignore });
const others = [...new Map(found.sort().map((path) => [basename(path), path])).values()];
for (const wasm of others) {
  const run = squall(wasm);
  const isRight = foundNoOrder(run);
  if (!isRight) process.exitCode = 1;
  noteRecovery(run, {});
  rows.push([
    basename(wasm),
    "no order found",
    run.report.outcome.status,
    run.seconds.toFixed(1),
    isRight ? "right" : "wrong",
  ]);
}
console.log(columns([["contract", "wanted", "verdict", "s", ""], ...rows], [3]).join("\n"));

printTable(
  [`recovery, of ${BRIDGES.length} bridges and ${others.length} others (model-labelled)`, "precision", "recall"],
  (["contracts", "functions", "fields"] as const).map((kind) => {
    const sum = (count: keyof Counts): number => recoveries.reduce((total, it) => total + it[kind][count], 0);
    return [kind, share(sum("right"), sum("claimed")), share(sum("right"), sum("labelled"))];
  }),
);

const times = [];
for (const { name } of BRIDGES) times.push(await templateTimes(pathOf(`${name}.wasm`)));
printTable(
  ["time", "least", "median", "most"],
  [
    ["one sequence of a template, ms", ...spread(times.flatMap(({ sequences }) => sequences))],
    ["a template with all its sequences, ms", ...spread(times.flatMap(({ templates }) => templates))],
    ["a bridge, as a whole process, s", ...spread(seconds)],
  ],
);
