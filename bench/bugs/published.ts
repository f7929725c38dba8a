// Other people's contracts, each with no suite: none should be accused, and each should be got to work.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { type Report, run } from "squall-fuzz";
import { printTable, ROOT } from "../figures.js";

function rowOf({ suite, seed, outcome, steps_run, handlers, findings, warnings }: Report): string[] {
  const own = handlers.filter(({ name }) => !name.includes("."));
  const working = own.filter(({ state_changes }) => state_changes > 0);
  const list = (all: Report["findings"]): string =>
    all.map(({ violation }) => `${violation.source} (${violation.subject ?? ""})`).join(", ") || "none";
  if (findings.length > 0 || working.length === 0) process.exitCode = 1;
  return [
    suite,
    String(seed),
    outcome.status,
    String(steps_run),
    `${working.length}/${own.length}`,
    list(findings),
    list(warnings),
  ];
}

export async function published(only: readonly string[], seeds: number, workers: number): Promise<void> {
  const folder = `${ROOT}bench/published`;
  const files = [
    ...readdirSync(folder).map((file) => `${folder}/${file}`),
    `${ROOT}bench/contracts/oz_owned_token.wasm`,
  ];
  const rows: string[][] = [];
  for (const file of files.filter((it) => only.length === 0 || only.includes(basename(it, ".wasm")))) {
    for (let seed = 1; seed <= seeds; seed++) rows.push(...(await run(file, { seed, workers })).map(rowOf));
  }
  printTable(["Wasm", "Seed", "Status", "Steps", "Functions that changed state", "Findings", "Warnings"], rows);
}
