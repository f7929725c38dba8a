// Runs small suites that have a slip, or only look as if they had.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Report } from "../../engine/index.js";
import { counterSuite as counter, INCREMENT, NOT_NEGATIVE, withExamples } from "./small-suites.js";

/** The invariant is on line 5. */
export const asking = (check: string, setUp = "") => counter(`${INCREMENT} ${setUp}\ninvariant("cap", ${check});`);
/** The handler is on line 5. */
export const calling = (call: string, setUp = "") =>
  counter(`${setUp} ${NOT_NEGATIVE}\nhandler("step", { actors: users, call: ${call} });`);

/** A guard that is never passed, which no type shows. */
export const NEVER = "step?.index !== 999";

export const summaryOf = ({ outcome, doubts }: Report) =>
  outcome.status === "inconclusive"
    ? [...new Set(doubts.map(({ kind, location }) => `${kind} ${location?.line}`))].join(", ")
    : outcome.status;

/** Runs each suite from a file of its own, in one command. */
export async function judge(t: TestContext, cases: Record<string, [suite: string, expected: string]>, files = {}) {
  const names = Object.keys(cases);
  const suites = Object.fromEntries(names.map((name) => [`${name}.squall.ts`, cases[name][0]]));
  const { squall, read } = withExamples(t, { ...suites, ...files });
  const { stderr, stdout } = await squall("run", "--seed", "1", "--cases", "20", "--no-save", "--json", "run.json");
  assert.doesNotMatch(stderr, /^error/m);
  const reports = [JSON.parse(read("run.json")) as Report].flat();
  assert.deepEqual(
    Object.fromEntries(reports.map((it) => [it.file.replace(".squall.ts", ""), summaryOf(it)])),
    Object.fromEntries(names.map((name) => [name, cases[name][1]])),
  );
  for (const { outcome, invariants } of reports)
    if (outcome.status === "inconclusive") assert.ok(invariants.some(({ status }) => status !== "held"));
  return stdout;
}
