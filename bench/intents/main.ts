// Runs `squall intents` on the example bridges, their variants, and contracts that are no bridges. It exits with 1 if
// a verdict is wrong.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";
import type { Report } from "../../engine/index.js";
import type { RecoveredBridge } from "../../engine/packs/index.js";
import { columns } from "../../engine/terminal/text.js";
import { percentOf } from "../../engine/wording/text.js";
import { median, printTable, ROOT } from "../figures.js";
import { type Bridge, BRIDGES } from "./catalogue.js";
import { type Counts, faultsOf, recoveryCounts } from "./scoring.js";
import { templateTimes } from "./template-times.js";

interface Run {
  readonly report: Report;
  readonly recovered: RecoveredBridge;
  readonly status: number | null;
  /** Of the whole process. */
  readonly seconds: number;
}

const folder = mkdtempSync(join(tmpdir(), "squall-intents-"));
const pathOf = (file: string): string => join(ROOT, "examples/intents/wasm", file);
const rows = [] as string[][];
const seconds = [] as number[];
const recoveries: Record<"contracts" | "functions" | "fields", Counts>[] = [];

function squall(wasm: string): Run {
  const json = join(folder, "run.json");
  const started = performance.now();
  const args = [
    join(ROOT, "dist/lib/cli.js"),
    "intents",
    wasm,
    "--seed",
    "1",
    "--no-save",
    "--no-replay",
    "--json",
    json,
  ];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const elapsed = (performance.now() - started) / 1000;
  if (status === 2) throw new Error(stderr);
  const report = JSON.parse(readFileSync(json, "utf8")) as Report;
  return { report, status, seconds: elapsed, recovered: report.notes?.[0]?.data as RecoveredBridge };
}

function tryBridge(file: string, wanted: string, faultsIn: (run: Run) => string[]): Run {
  const run = squall(pathOf(file));
  const faults = faultsIn(run);
  if (faults.length > 0) process.exitCode = 1;
  seconds.push(run.seconds);
  rows.push([file, wanted, run.report.outcome.status, run.seconds.toFixed(1), faults.join(", ") || "right"]);
  return run;
}

function cleanWith(gate: string | undefined): (run: Run) => string[] {
  return ({ status, recovered, report }) => {
    const found = recovered.functions.find((it) => it.gate)?.gate;
    const isWarned = report.warnings.some(({ violation }) => violation.source === "gated_fill");
    return [
      ...(status === 0 ? [] : [`exit ${String(status)}`]),
      ...(found === gate && isWarned === (gate !== undefined) ? [] : [`gate: ${found ?? "none"}`]),
    ];
  };
}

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
  const isRight = run.status === 3 && run.report.doubts.some(({ message }) => message.includes("no order found"));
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
rmSync(folder, { recursive: true });
console.log(columns([["contract", "wanted", "verdict", "s", ""], ...rows], [3]).join("\n"));

const share = (part: number, whole: number): string => `${percentOf(part, whole)} (${part}/${whole})`;
printTable(
  [`recovery, of ${BRIDGES.length} bridges and ${others.length} others (model-labelled)`, "precision", "recall"],
  (["contracts", "functions", "fields"] as const).map((kind) => {
    const sum = (count: keyof Counts): number => recoveries.reduce((total, it) => total + it[kind][count], 0);
    return [kind, share(sum("right"), sum("claimed")), share(sum("right"), sum("labelled"))];
  }),
);

const times = [];
for (const { name } of BRIDGES) times.push(await templateTimes(pathOf(`${name}.wasm`)));
const spread = (values: readonly number[]): string[] =>
  [Math.min(...values), median(values), Math.max(...values)].map((it) => it.toFixed(2));
printTable(
  ["time", "least", "median", "most"],
  [
    ["one sequence of a template, ms", ...spread(times.flatMap(({ sequences }) => sequences))],
    ["a template with all its sequences, ms", ...spread(times.flatMap(({ templates }) => templates))],
    ["a bridge, as a whole process, s", ...spread(seconds)],
  ],
);
