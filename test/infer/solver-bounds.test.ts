// Settings that are checked all at once, so that no single change gets any further.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Assignment, type Parameter, solve, type Trial, valueOf } from "../../engine/infer/solver/index.js";

type Args = Record<string, bigint>;
/** What a check compares, and whether it passes. */
type Check = (args: Args) => [left: bigint, right: bigint, passes: boolean];

const NAMES = ["weight", "rate", "max_rate", "fee", "step"];
const parameters: Parameter<bigint>[] = NAMES.map((name) => ({
  id: name,
  name,
  candidates: [30n],
  fromOperand: (it) => it as bigint,
}));
const argsOf = (assignment: Assignment) =>
  Object.fromEntries(parameters.map((it) => [it.name, valueOf(it, assignment)]));
const ERROR = { kind: "contract_error", name: "Bad", contract: "fake", function: "set", code: 1, message: "" } as const;

const inRange: Check = ({ weight }) => [weight - 4_100n, 100n, weight >= 4_100n && weight < 4_200n];
const inOrder: Check = ({ rate, max_rate }) => [rate, max_rate, rate < max_rate];
const isLargeEnough: Check = ({ step }) => [step, 500n, step > 500n];
const isSmallEnough: Check = ({ fee }) => [fee, 1_000n, fee <= 1_000n];

function run(checks: Check[], stopsAtFirst: boolean, seeksBounds: boolean, start?: Assignment) {
  const attempt = (assignment: Assignment): Trial => {
    const args = argsOf(assignment);
    const results = checks.map((check) => check(args));
    const failed = results.findIndex(([, , passes]) => !passes);
    const made = stopsAtFirst && failed >= 0 ? results.slice(0, failed + 1) : results;
    return {
      effects: { error: failed < 0 ? undefined : ERROR, progress: 100 },
      sent: new Map(Object.entries(args)),
      comparisons: () => made.map(([left, right]) => ({ left, right, isEquality: false })),
    };
  };
  return solve(parameters, attempt, { mostTries: 30, seeksBounds, start });
}

for (const stopsAtFirst of [false, true]) {
  test(`a range, an order and a floor are met together, where the checks ${stopsAtFirst ? "stop at the first" : "all run"}`, () => {
    const checks = [isSmallEnough, inRange, inOrder, isLargeEnough];
    assert.equal(run(checks, stopsAtFirst, false).isAccepted, false);
    const { isAccepted, assignment } = run(checks, stopsAtFirst, true);
    assert.deepEqual([isAccepted, argsOf(assignment).fee], [true, 30n]);
  });
}

test("a floor is met although a setting that is checked earlier is at its very limit", () => {
  const isAtMost30: Check = ({ weight }) => [weight, 31n, weight < 31n];
  const isAbove: Check = ({ step }) => [step, 500n, step > 500n];
  const start: Assignment = new Map([["step", { operand: 7n }]]);
  const { isAccepted, assignment } = run([isAtMost30, isAbove], true, true, start);
  assert.deepEqual([isAccepted, argsOf(assignment).step], [true, 501n]);
});

test("checks that cannot both pass are not claimed to", () => {
  const reversed: Check = ({ rate, max_rate }) => [max_rate, rate, max_rate < rate];
  assert.equal(run([inOrder, reversed], false, true).isAccepted, false);
});
