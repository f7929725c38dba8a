// What the verdicts of several shards come to.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Doubt, ShardReport } from "../../../engine/protocol/report.js";
import { mergeVerdicts } from "../../../engine/run/shards/merge-verdict.js";

const finding = (source: string, steps: number) => ({
  violation: { kind: "invariant", source },
  log: { steps: Array.from({ length: steps }) },
});
const doubt = (kind: Doubt["kind"], source?: string, message = "why") => ({ kind, source, message });
const doubting = (...doubts: object[]) => ({ status: "inconclusive", doubts });
const violated = (steps: number) => ({ status: "violated", findings: [finding("it", steps)] });
const HELD = { status: "held" };
const SKIPPED = { status: "skipped" };
const IDLE = doubting(doubt("handler_never_succeeded", "add"));
const UNDECIDED = doubting(doubt("invariant_undecided", "it"));
const EMPTY = doubting(doubt("nothing_to_check"));

function merged(shards: any[], missing: number[] = []) {
  const reports = shards.map(({ status, kind, findings = [], warnings = [], doubts = [], finished = true }, at) => ({
    shard: { index: at + 1, of: shards.length + missing.length, finished },
    invariants: [{ name: "it", kind, status, checks: 1 }],
    warnings,
    findings,
    doubts,
  }));
  return mergeVerdicts(reports as unknown as ShardReport[], [], missing);
}

// prettier-ignore
const MERGES: [story: string, shards: object[], run: string, invariant: string, missing?: number[]][] = [
  ["all held", [HELD, HELD], "held", "held"],
  ["one is violated", [HELD, violated(2), IDLE], "violated", "violated"],
  ["one is missing", [HELD, HELD], "inconclusive", "inconclusive", [3]],
  ["one is missing and one violated", [violated(2)], "violated", "violated", [2]],
  ["one did not finish", [HELD, { ...HELD, finished: false }], "inconclusive", "inconclusive"],
  ["one did not finish, and has a doubt that another answers", [HELD, { ...IDLE, finished: false }], "inconclusive", "inconclusive"],
  ["one has a finding that was not confirmed", [HELD, { ...HELD, warnings: [finding("other", 1)] }], "inconclusive", "held"],
  ["a handler failed in one, and was nondeterministic in another", [IDLE, { ...HELD, doubts: [doubt("nondeterministic", "add")] }], "inconclusive", "held"],
  ["one was interrupted", [HELD, doubting(doubt("interrupted"))], "inconclusive", "inconclusive"],
  ["one has a stale repro", [HELD, { ...HELD, doubts: [doubt("stale_repro", "a.squall")] }], "inconclusive", "held"],
  ["a handler succeeded in one", [IDLE, HELD], "held", "held"],
  ["each had another handler fail", [IDLE, doubting(doubt("handler_never_succeeded", "take"))], "held", "held"],
  ["a handler succeeded in none", [IDLE, doubting(doubt("interrupted"), doubt("handler_never_succeeded", "add", "other"))], "inconclusive", "inconclusive"],
  ["a handler failed in all, in other ways", [IDLE, doubting(doubt("handler_never_succeeded", "add", "other"))], "inconclusive", "inconclusive"],
  ["a handler failed in all, beside other doubts", [doubting(doubt("invariant_undecided", "it"), ...IDLE.doubts), IDLE], "inconclusive", "inconclusive"],
  ["the invariant decided in one", [UNDECIDED, HELD], "held", "held"],
  ["the invariant decided in none", [UNDECIDED, UNDECIDED], "inconclusive", "inconclusive"],
  ["one had something to check", [EMPTY, HELD], "held", "held"],
  ["none had anything to check", [EMPTY, EMPTY], "inconclusive", "inconclusive"],
  ["the invariant was skipped in one", [SKIPPED, HELD], "held", "held"],
  ["the invariant was skipped in all", [SKIPPED, SKIPPED], "held", "skipped"],
  ["a check was inconclusive in one", [{ ...HELD, kind: "check" }, { ...doubting(doubt("check_undecided", "it")), kind: "check" }], "inconclusive", "inconclusive"],
];

for (const [story, shards, run, invariant, missing] of MERGES) {
  test(`a merge in which ${story}`, () => {
    for (const order of [shards, shards.toReversed()]) {
      const { outcome, invariants } = merged(order, missing);
      assert.deepEqual([outcome.status, invariants[0].status], [run, invariant]);
    }
  });
}

test("a merge has each violation once, from the shard with the fewest steps", () => {
  const { findings } = merged([violated(3), { ...HELD, findings: [finding("other", 1)] }, violated(2), violated(2)]);
  assert.deepEqual(
    findings.map(({ violation, shard }) => `${violation.source} ${String(shard)}`),
    ["it 3", "other 2"],
  );
});
