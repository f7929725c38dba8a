// One run of `squall intents`, as a whole process.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Report } from "../../engine/index.js";
import type { RecoveredBridge } from "../../engine/packs/index.js";
import { percentOf } from "../../engine/wording/text.js";
import { median, ROOT } from "../figures.js";

export interface Run {
  readonly report: Report;
  readonly recovered: RecoveredBridge;
  readonly status: number | null;
  readonly seconds: number;
}

export function squall(...paths: readonly string[]): Run {
  const folder = mkdtempSync(join(tmpdir(), "squall-intents-"));
  const json = join(folder, "run.json");
  const flags = ["--seed", "1", "--no-save", "--no-replay", "--json", json];
  try {
    const started = performance.now();
    const { status, stderr } = spawnSync(
      process.execPath,
      [join(ROOT, "dist/lib/cli.js"), "intents", ...paths, ...flags],
      { encoding: "utf8" },
    );
    const seconds = (performance.now() - started) / 1000;
    if (status === 2) throw new Error(stderr);
    const report = JSON.parse(readFileSync(json, "utf8")) as Report;
    return { report, status, seconds, recovered: report.notes?.[0]?.data as RecoveredBridge };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What is wrong with a run of a sound bridge that has this gate, or none. */
export function faultsOfSound({ status, recovered, report }: Run, gate: string | undefined): string[] {
  const found = recovered.functions.find((it) => it.gate)?.gate;
  const isWarned = report.warnings.some(({ violation }) => violation.source === "gated_fill");
  return [
    ...(status === 0 ? [] : [`exit ${String(status)}`]),
    ...(found === gate && isWarned === (gate !== undefined) ? [] : [`gate: ${found ?? "none"}`]),
  ];
}

export const foundNoOrder = ({ status, report }: Run): boolean =>
  status === 3 && report.doubts.some(({ message }) => message.includes("no order found"));

export const share = (part: number, whole: number): string => `${percentOf(part, whole)} (${part}/${whole})`;

export const spread = (values: readonly number[]): string[] =>
  [Math.min(...values), median(values), Math.max(...values)].map((it) => it.toFixed(2));
