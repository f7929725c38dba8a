import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY_PLAN, type SetupPlan } from "../../../engine/contract/set-up-plan.js";
import { chooseStates, shareFunctions } from "../../../engine/infer/set-up/tests/choose-plans.js";

const blocks = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at);
const stateOf = (name: string) => ({ test: name, snapshot: new Uint8Array() });

function chosen(own: number[], states: Record<string, number[]>) {
  const scouted = Object.entries(states).map(([name, reach]) => ({ state: stateOf(name), reach }));
  return chooseStates({ ...EMPTY_PLAN, reach: own }, scouted).map(({ state }) => state.test);
}

test("states are chosen by what they add, and the best is kept even if it adds nothing", () => {
  const own = blocks(0, 1000);
  assert.deepEqual(chosen(own, { wide: blocks(0, 1050), deep: blocks(1000, 1200), apart: blocks(2000, 2100) }), [
    "deep",
    "apart",
  ]);
  assert.deepEqual(chosen(own, { small: blocks(0, 10), large: blocks(0, 500) }), ["large"]);
  assert.deepEqual(chosen(own, { "a::same": blocks(1000, 1200), "b::same": blocks(2000, 2200) }), ["a::same"]);
});

/** A plan with one contract, whose functions are f and g. */
function plan(name: string | undefined, shut: string[], isStuck = false): SetupPlan {
  const stuck = isStuck ? { refusal: "", advice: "" } : undefined;
  return {
    ...EMPTY_PLAN,
    state: name === undefined ? undefined : stateOf(name),
    actions: [
      name ? { kind: "adopt", name: "c", code: "c" } : { kind: "deploy", name: "c", code: "c", args: {}, stuck },
    ],
    shut: shut.map((it) => ({ contract: "c", function: it, reason: "" })),
  };
}

/** The functions that each suite must exercise. */
function demands(own: SetupPlan, ...fromTests: SetupPlan[]) {
  const shared = shareFunctions(own, fromTests, () => ["f", "g"]);
  const required = ({ delegated = [] }: SetupPlan) =>
    ["f", "g"].filter((name) => !delegated.some((it) => it.function === name));
  return Object.fromEntries(shared.map((it) => [it.state?.test ?? "own", required(it).join("")]));
}

test("every function is demanded of exactly one suite", () => {
  assert.deepEqual(demands(plan(undefined, []), plan("a", [])), { own: "fg", a: "" });
  assert.deepEqual(demands(plan(undefined, ["g"]), plan("a", ["g"]), plan("b", [])), { own: "f", a: "", b: "g" });
  assert.deepEqual(demands(plan(undefined, ["g"]), plan("a", ["g"])), { own: "fg", a: "" });
  assert.deepEqual(demands(plan(undefined, [], true), plan("a", ["f", "g"]), plan("b", ["f"])), { a: "f", b: "g" });
});
