// The rules that lead from counts to a verdict, each on the least input that shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { exitStatusOf, worstOf } from "../../../engine/cli/exit-status.js";
import type { CheckResult } from "../../../engine/core/checks/verdict.js";
import { addValue } from "../../../engine/core/values/distribution.js";
import { bareFinding, type Conclusion } from "../../../engine/core/search/investigation.js";
import type { Outline } from "../../../engine/core/suite/outline.js";
import { type Batch, Rounds } from "../../../engine/core/search/rounds.js";
import {
  countOutcome,
  countTrap,
  trapKey,
  distribution,
  emptyTally,
  handlerTally,
  invariantTally,
  type InvariantTally,
  mergeTally,
  type Sighting,
  type Tally,
} from "../../../engine/core/search/tally.js";
import { reachVerdict } from "../../../engine/core/verdict/verdict.js";
import type { OutcomeKind, Report, Violation } from "../../../engine/protocol/report.js";

type Handler = Partial<Outline["handlers"][number]> & { ended?: OutcomeKind[]; changes?: number };
type Invariant = Partial<Outline["invariants"][number] & InvariantTally>;

interface Run {
  handlers?: Record<string, Handler>;
  invariants?: Record<string, Invariant>;
  /** A check with no status has not run. */
  checks?: Record<string, Partial<CheckResult> & { selected?: boolean }>;
  seen?: [Conclusion["status"], Partial<Violation>][];
  interrupted?: boolean;
  hasState?: boolean;
}

function sighting(given: Partial<Violation>): Sighting {
  const violation = { kind: "invariant", source: "it", message: "broken", ...given } as const;
  return { identity: Object.values(given).join(), flavour: "", violation, at: { case: 0, step: 0 }, effort: 1 };
}

/** Unless it is told otherwise, one handler succeeded and one invariant decided. */
function verdictOf({
  handlers = { h: {} },
  invariants = { it: {} },
  checks = {},
  seen = [],
  interrupted,
  hasState = true,
}: Run) {
  const tally = emptyTally();
  for (const [name, { ended = ["success" as const], changes = 1 }] of Object.entries(handlers)) {
    for (const kind of ended) countOutcome(handlerTally(tally, name), kind, kind);
    handlerTally(tally, name).stateChanges = changes;
  }
  for (const [name, { decisions = 1, blindSpot }] of Object.entries(invariants))
    Object.assign(invariantTally(tally, name), { decisions, blindSpot });
  const conclusions = seen.map(([status, violation]) => {
    const it = sighting(violation);
    tally.sightings.set(it.identity, it);
    return { status, finding: bareFinding(it) };
  });
  const listed = (all: Record<string, object>) =>
    Object.entries(all).map(([name, it]) => ({ name, selected: true, ...it }));
  const outline = {
    handlers: listed(handlers),
    invariants: listed(invariants),
    checks: listed(checks),
    measures: [],
    milestones: [],
    doubts: [],
    hasState,
  };
  const results = Object.entries(checks).flatMap(([name, { status, ...rest }]) =>
    status ? { name, status, decisions: 1, cases: 0, findings: [], doubts: [], skips: [], evidence: [], ...rest } : [],
  );
  return reachVerdict(outline as unknown as Outline, tally, conclusions, interrupted ?? false, results);
}

function summary(run: Run): string {
  const { outcome, invariants, doubts, findings, warnings } = verdictOf(run);
  return [
    outcome.status,
    ...invariants.map(({ name, status }) => `${name} ${status}`),
    ...doubts.map(({ kind, source }) => `${kind} ${source ?? ""}`.trim()),
    ...findings.map(({ violation }) => `finding ${violation.source}`),
    ...warnings.map(({ violation }) => `warning ${violation.source}`),
  ].join(", ");
}

const refused: Handler = { ended: ["contract_error"], changes: 0 };
const unused: Handler = { ended: [], changes: 0 };
const onlyChecks = { handlers: {}, invariants: {} };
const ofCheck = (violation: Partial<Violation>) => [bareFinding(sighting({ source: "c", ...violation }))];
const UNCHANGED = "inconclusive, it inconclusive, nothing_to_check";
const IDLE = "inconclusive, it inconclusive, handler_never_succeeded";

// prettier-ignore
const RULES: [story: string, run: Run, expected: string][] = [
  ["a handler succeeded and an invariant decided", {}, "held, it held"],
  ["the only handler read", { handlers: { h: { changes: 0 } } }, UNCHANGED],
  ["the only handler read, and every contract has only views", { handlers: { h: { changes: 0 } }, hasState: false }, "held, it held"],
  ["a handler read beside one that wrote", { handlers: { h: {}, g: { changes: 0 } } }, "held, it held"],
  ["a handler that must change the state only succeeded", { handlers: { h: {}, g: { changes: 0, changesState: true } } }, `${IDLE} g, functions_unexercised`],
  ["a handler that must change the state did", { handlers: { h: { changesState: true } } }, "held, it held"],
  ["a spent handler was refused", { handlers: { h: { changesState: true }, g: { ...refused, spent: true } } }, "held, it held"],
  ["the only handler is spent", { handlers: { g: { ...refused, spent: true } } }, UNCHANGED],
  ["one handler of two was always refused", { handlers: { h: {}, g: refused } }, `${IDLE} g`],
  ["one handler of two never ran", { handlers: { h: {}, g: unused } }, `${IDLE} g`],
  ["a handler that must succeed never did", { handlers: { h: { ...refused, expect: "success" } } }, `${IDLE} h`],
  ["a handler that must be refused was", { handlers: { h: {}, g: { ...refused, expect: "refused" } } }, "held, it held"],
  ["the only handler must be refused, and was", { handlers: { h: { ...refused, expect: "refused" } } }, UNCHANGED],
  ["the same happened with no invariant", { invariants: {}, handlers: { h: { ...refused, expect: "refused" } } }, "held"],
  ["a handler that must be refused never ran", { handlers: { h: { ...unused, expect: "refused" } } }, `${IDLE} h`],
  ["an optional handler failed beside one that read", { handlers: { h: { changes: 0 }, g: { ...refused, optional: true } } }, UNCHANGED],
  ["an optional handler failed beside one that wrote", { handlers: { h: {}, g: { ...refused, optional: true } } }, "held, it held"],
  ["an optional handler failed, as did the other", { handlers: { h: refused, g: { ...refused, optional: true } } }, `${IDLE} h, handler_never_succeeded g`],
  ["the only handler is optional and failed", { handlers: { h: { ...refused, optional: true } } }, `${IDLE} h, nothing_to_check`],
  ["the only handler is optional and read", { handlers: { h: { optional: true, changes: 0 } } }, "inconclusive, it inconclusive, nothing_to_check"],
  ["the only handler is optional and wrote", { handlers: { h: { optional: true } } }, "held, it held"],
  ["the only handler is optional and was refused as expected", { handlers: { h: { ...refused, optional: true, expect: "refused" } }, invariants: {} }, "held"],
  ["only an auxiliary handler wrote", { handlers: { h: { optional: true, auxiliary: true } } }, "inconclusive, it inconclusive, nothing_to_check"],
  ["there is no handler", { handlers: {} }, "inconclusive, it inconclusive, nothing_to_check"],
  ["there is no invariant and no expect", { invariants: {} }, "inconclusive, nothing_to_check"],
  ["there is no invariant, and one expect", { invariants: {}, handlers: { h: {}, g: { expect: "success" } } }, "held"],
  ["no invariant is chosen", { invariants: { it: { selected: false } } }, "inconclusive, it skipped, nothing_to_check"],
  ["one invariant of two is chosen", { invariants: { it: {}, other: { selected: false, decisions: 0 } } }, "held, it held, other skipped"],
  ["one invariant of two never decided", { invariants: { it: {}, mute: { decisions: 0 } } }, "inconclusive, it held, mute inconclusive, invariant_undecided mute"],
  ["an optional invariant never decided, and another did", { invariants: { it: { optional: true }, rare: { decisions: 0, optional: true } } }, "held, it held, rare skipped"],
  ["the only invariant is optional and never decided", { invariants: { it: { decisions: 0, optional: true } } }, "inconclusive, it skipped, invariant_undecided it"],
  ["an invariant decided, and once met a blind spot", { invariants: { it: { blindSpot: "a TTL" } } }, "inconclusive, it inconclusive, state_unknown it"],
  ["it was interrupted", { interrupted: true }, "inconclusive, it inconclusive, interrupted"],
  ["one invariant of two broke", { invariants: { it: {}, other: {} }, seen: [["confirmed", {}]] }, "violated, it violated, other held, finding it"],
  ["an invariant broke after a handler trapped", { seen: [["confirmed", { kind: "panic", source: "h" }], ["confirmed", {}]] }, "violated, it violated, finding h, finding it"],
  ["a handler with an invariant's name trapped", { seen: [["confirmed", { kind: "panic" }]] }, "violated, it held, finding it"],
  ["an invariant broke, and it was interrupted", { seen: [["confirmed", {}]], interrupted: true }, "violated, it violated, interrupted, finding it"],
  ["a violation did not repeat", { seen: [["unrepeatable", {}]] }, "inconclusive, it inconclusive, nondeterministic it, warning it"],
  ["a violation was never replayed", { seen: [["confirmed", { source: "w", warning: true }], ["interrupted", {}]] }, "inconclusive, it inconclusive, warning w, warning it"],
  ["there is only a warning", { seen: [["confirmed", { warning: true }]] }, "held, it held, warning it"],
  ["a warning's subject has a finding too", { seen: [["confirmed", { subject: "f", warning: true }], ["confirmed", { subject: "g" }], ["confirmed", { subject: "f" }]] }, "violated, it violated, finding it, finding it"],
  ["another subject has a finding", { seen: [["confirmed", { subject: "f", warning: true }], ["confirmed", { subject: "g" }]] }, "violated, it violated, finding it, warning it"],
  ["another source has a finding", { seen: [["confirmed", { source: "w", warning: true }], ["confirmed", {}]] }, "violated, it violated, finding it, warning w"],
  ["a trap was never replayed, and its handler has a finding", { seen: [["interrupted", { kind: "panic", source: "h" }], ["confirmed", { kind: "over_limit", source: "h" }]] }, "violated, it held, finding h, warning h"],
  ["one check held and one was skipped", { ...onlyChecks, checks: { c: { status: "held" }, d: { status: "skipped" } } }, "held, c held, d skipped"],
  ["every check was skipped", { ...onlyChecks, checks: { c: { status: "skipped" } } }, "inconclusive, c skipped, nothing_to_check"],
  ["the chosen check was skipped", { invariants: { it: { selected: false } }, checks: { c: { status: "skipped" } } }, "inconclusive, it skipped, c skipped, nothing_to_check"],
  ["a check is all that judges the handlers", { invariants: {}, checks: { c: { status: "held" } } }, "held, c held"],
  ["one check of two has a doubt", { ...onlyChecks, checks: { c: { status: "held" }, d: { status: "inconclusive", doubts: ["late"] } } }, "inconclusive, c held, d inconclusive, check_undecided d"],
  ["a check failed", { checks: { c: { status: "violated", findings: ofCheck({}) } } }, "violated, it held, c violated, finding c"],
  ["a check warned", { checks: { c: { status: "held", findings: ofCheck({ warning: true }) } } }, "held, it held, c held, warning c"],
  ["it was interrupted before a check", { ...onlyChecks, checks: { c: {}, d: { selected: false } }, interrupted: true }, "inconclusive, c inconclusive, d skipped, interrupted"],
];

for (const [story, run, expected] of RULES) {
  test(`the verdict when ${story}`, () => assert.equal(summary(run), expected));
}

test("a handler's report has its counts, with the commonest refusal first", () => {
  const ended: OutcomeKind[] = ["success", "no_call", "contract_error", "unauthorized", "unauthorized"];
  const [{ calls, outcomes, refusals }] = verdictOf({ handlers: { h: { ended } } }).handlers;
  assert.deepEqual([calls, outcomes.success, outcomes.unauthorized, outcomes.panic], [5, 1, 2, 0]);
  assert.deepEqual(
    refusals.map(({ reason, count }) => `${reason} ${count}`),
    ["unauthorized 2", "contract_error 1", "no_call 1"],
  );
});

test("the worst report decides the exit status, and no report at all is no pass", () => {
  const exit = (...statuses: Report["outcome"]["status"][]) =>
    exitStatusOf(statuses.map((status) => ({ outcome: { status }, doubts: [], warnings: [] }) as unknown as Report));
  assert.deepEqual(
    [exit(), exit("held"), exit("held", "inconclusive"), exit("inconclusive", "violated", "held")],
    [3, 0, 3, 1],
  );
  assert.equal(worstOf([0, 1, 2, 3]), 2);
});

function tallyOf(cases: number, ...sources: string[]): Tally {
  const tally = { ...emptyTally(), cases, steps: 10 * cases };
  for (const source of sources) tally.sightings.set(source, sighting({ source }));
  return tally;
}

test("merged tallies add up their counts, and keep the first blind spot", () => {
  const total = emptyTally();
  const trap = { kind: "panic", reason: "trap", site: "a", count: 3 } as const;
  for (const blindSpot of [undefined, "first", "second", undefined]) {
    const later = { ...tallyOf(1), replayed: 2, traces: 3 };
    const handler = Object.assign(handlerTally(later, "h"), {
      stateChanges: 1,
      indirectCalls: 4,
      when: 2,
      empty_range: 3,
    });
    countOutcome(handler, "unauthorized", "unsigned", 5);
    countTrap(later, "h", trap);
    addValue(distribution(handler, "size"), 7);
    Object.assign(invariantTally(later, "it"), { checks: 2, decisions: 1, blindSpot });
    mergeTally(total, later);
  }
  assert.deepEqual([total.cases, total.steps, total.replayed, total.traces], [4, 40, 8, 12]);
  assert.deepEqual(handlerTally(total, "h"), {
    calls: 20,
    stateChanges: 4,
    indirectCalls: 16,
    when: 8,
    empty_range: 12,
    outcomes: new Map([["unauthorized", new Map([["unsigned", 20]])]]),
    traps: new Map([[trapKey("h", trap), { ...trap, count: 12 }]]),
    metBy: new Map(),
    measures: new Map([["size", { worst: 7, counts: new Map([[7, 4]]) }]]),
  });
  assert.deepEqual(invariantTally(total, "it"), { checks: 8, decisions: 4, blindSpot: "first" });
});

test("merging gives each sighting once, with all the effort before it", () => {
  const total = emptyTally();
  const merge = (...sources: string[]) =>
    mergeTally(total, tallyOf(1, ...sources)).map(({ identity, effort }) => `${identity} ${effort}`);
  assert.deepEqual([merge("a"), merge("a", "b"), merge("b")], [["a 1"], ["b 11"], []]);
  assert.deepEqual([...total.sightings.keys()], ["a", "b"]);
});

const take = (rounds: Rounds, most: number) => rounds.take(most) as Batch;
const identities = (discoveries: ReturnType<Rounds["finish"]>) => discoveries.map(({ sighting }) => sighting.identity);

test("rounds hand out every case once, and each learns from all but the one before it", () => {
  const rounds = new Rounds(tallyOf(0, "start"), 70);
  const told: string[] = [];
  for (let batch; told.length < 9 && (batch = rounds.take(20));) {
    told.push(`${batch.first}+${batch.count} knows ${batch.lessons.found.join()}`);
    rounds.finish(batch, tallyOf(batch.count, `${batch.first}`));
  }
  assert.deepEqual(told, [
    "0+8 knows start",
    "8+8 knows start",
    "16+16 knows start,0",
    "32+20 knows start,0,8",
    "52+12 knows start,0,8",
    "64+6 knows start,0,8,16",
  ]);
  assert.deepEqual([rounds.total.cases, rounds.remaining], [70, 0]);
});

test("a batch that ends early keeps its violations until those before it have ended", () => {
  const rounds = new Rounds(emptyTally(), 99);
  const first = take(rounds, 4);
  const second = take(rounds, 4);
  const third = take(rounds, 8);
  assert.equal(rounds.take(1), undefined);
  assert.deepEqual(identities(rounds.finish(third, tallyOf(8, "c", "a"))), []);
  assert.deepEqual(identities(rounds.finish(second, tallyOf(4, "b"))), []);
  assert.deepEqual(identities(rounds.finish(first, tallyOf(4, "a"))), ["a", "b", "c"]);
  assert.deepEqual(rounds.salvage(), []);
});

test("an interruption loses no violation of a batch that was stranded or cut short", () => {
  const rounds = new Rounds(emptyTally(), 99);
  const first = take(rounds, 2);
  const second = take(rounds, 2);
  const third = take(rounds, 2);
  rounds.finish(second, tallyOf(2, "b"));
  rounds.abandon(third, tallyOf(1, "c"));
  rounds.abandon(first, tallyOf(1, "a"));
  assert.deepEqual(identities(rounds.salvage()), ["a", "b", "c"]);
  assert.equal(rounds.total.cases, 0);
});

test("a handler is costly only once most of its calls have gone over a limit", () => {
  const start = emptyTally();
  for (const [name, over] of Object.entries({ never: 0, half: 2, mostly: 3 })) {
    countOutcome(handlerTally(start, name), "over_limit", "", over);
    countOutcome(handlerTally(start, name), "success", "", 4 - over);
  }
  assert.deepEqual(take(new Rounds(start, 1), 1).lessons.costly, ["mostly"]);
});
