// How the ending of a check, or of its parts, becomes its status.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { noteBlindSpot } from "../../../engine/core/verdict/activity.js";
import { follow, Skip } from "../../../engine/core/checks/follow.js";
import { Trail } from "../../../engine/core/checks/trail.js";
import { Misuse } from "../../../engine/core/errors.js";
import { assert as check, Concern, Inconclusive, type Ruling, SuiteError } from "../../../engine/core/index.js";

type Run = (trail: Trail) => Ruling;

function followed(run: Run, signal = new AbortController().signal) {
  const trail = new Trail(undefined, signal, () => undefined);
  return follow(trail, () => run(trail));
}

const throwing = (thrown: Error) => (): never => {
  throw thrown;
};

async function part(parent: Trail, name: string, run: () => Ruling) {
  parent.absorb(await follow(parent.branch(name), run));
}

const parts =
  (...runs: (() => Ruling)[]): Run =>
  async (trail) => {
    for (const [at, run] of runs.entries()) await part(trail, `part ${at}`, run);
  };

const skip = throwing(new Skip("not here"));
const warn = throwing(new Concern("f", "odd", { warning: true }));
const MUTE = "it neither returned a boolean nor used the `assert` of squall-fuzz, so it could not fail";

// prettier-ignore
const ENDINGS: [story: string, run: Run, status: Trail["status"], ...said: string[]][] = [
  ["returns true", () => true, "held"],
  ["asserts", () => check.ok(true), "held"],
  ["returns false", () => false, "violated", "returned false"],
  ["asserts and then returns false", () => (check.ok(true), false), "violated", "returned false"],
  ["resolves to false", () => nextTurn(false), "violated", "returned false"],
  ["throws", throwing(new Error("no")), "violated", "no"],
  ["raises a concern", throwing(new Concern("f", "bad")), "violated", "bad"],
  ["warns", warn, "held", "odd"],
  ["does nothing", () => undefined, "inconclusive", MUTE],
  ["asserts and returns a number", () => (check.ok(true), 1 as never), "inconclusive", "it returned 1. It must return a boolean, or use assert."],
  ["cannot tell", throwing(new Inconclusive("no reply")), "inconclusive", "no reply"],
  ["has a mistake", throwing(new SuiteError("wrong")), "inconclusive", "wrong"],
  ["swallows a misuse", () => Boolean(new Misuse("no such argument")), "inconclusive", "TypeError: no such argument"],
  ["meets a blind spot", () => (noteBlindSpot({ reason: "a TTL", misleads: false }), true), "inconclusive", "a TTL"],
  ["is skipped", skip, "skipped", "not here"],
  ["has parts that hold", parts(() => true, () => true), "held"],
  ["has only a skipped part", parts(skip), "skipped", "part 0: not here"],
  ["has a part that does nothing", parts(() => true, () => undefined), "inconclusive", `part 1: ${MUTE}`],
  ["has a part that fails among others", parts(warn, () => false, () => undefined, () => true), "violated", "odd", "returned false", `part 2: ${MUTE}`],
];

for (const [story, run, ...expected] of ENDINGS) {
  test(`the status of a check that ${story}`, async () => {
    const { status, failures, doubts, skips } = await followed(run);
    assert.deepEqual([status, ...failures.map(({ message }) => message), ...doubts, ...skips], expected);
  });
}

test("a check does not end before the parts that it left running, nor before those that they began", async () => {
  const { status } = await followed((trail) => {
    const later = () => void trail.pending.push(part(trail, "late", () => nextTurn(false)));
    trail.pending.push(nextTurn().then(later));
    return true;
  });
  assert.equal(status, "violated");
});

test("a check that is aborted, before it begins or midway, is inconclusive", async () => {
  const reason = new Inconclusive("too late");
  const midway = new AbortController();
  assert.deepEqual((await followed(() => true, AbortSignal.abort(reason))).doubts, ["too late"]);
  const running = followed(() => nextTurn(true), midway.signal);
  midway.abort(reason);
  assert.deepEqual((await running).doubts, ["too late"]);
});

test("a failure is known by its concern or its kind of error, and is about its part or its concern", async () => {
  const concern = throwing(new Concern("f", "bad"));
  const trails = [await followed(concern), await followed(parts(concern, throwing(new RangeError()), () => false))];
  assert.deepEqual(
    trails.flatMap(({ failures }) => failures.map(({ identity, subject }) => `${subject ?? ""}: ${identity}`)),
    ["f: f", "part 0: f", "part 1: RangeError", "part 2: false"],
  );
});
