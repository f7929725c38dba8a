// What a search left untried, as words. None of it is printable yet.
import type { Report, WasmCoverage } from "../protocol/report.js";
import { counted, grouped } from "./text.js";

/** A search that reached new code in this last part of its cases would likely have gone on doing so. */
const LATE = 1 / 3;

export function growthText({ guidance, coverage = [] }: Report): string | undefined {
  const growth = guidance?.last_growth;
  if (!growth || growth.of < 2 || !coverage.some(({ blocks }) => blocks > 0)) return undefined;
  const since = growth.of - 1 - growth.case;
  return since < growth.of * LATE
    ? `The search was still finding new ground, last in case ${grouped(growth.case)} of ${grouped(growth.of)}. A longer run may reach more.`
    : `The search had stopped finding new ground: its last ${counted(since, "case")} reached no new code.`;
}

/** A guard with neither an error nor a line is most often a check for overflow, and there is no way to point at it. */
export function idleGuardTexts({ idle_guards: guards = [] }: WasmCoverage): string[] {
  const texts = guards.flatMap(({ error, location, functions: [first = "", ...others] }) => {
    const where = `${first}${others.length > 0 ? ` and ${others.length} more` : ""}${location ? ` at ${location.file}:${location.line}` : ""}`;
    return error === undefined && !location ? [] : `${error ?? "a panic"} in ${where}`;
  });
  return [...new Set(texts)];
}
