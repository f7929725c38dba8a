// The status of a replayed file, and what it does to a run's verdict.
import assert from "node:assert/strict";
import { test } from "node:test";
import { noteBlindSpot } from "../../../engine/core/verdict/activity.js";
import { outlineOf } from "../../../engine/core/suite/outline.js";
import { Concern, fc, type InvariantCheck, type InvariantOptions, type SuiteContext } from "../../../engine/index.js";
import type { Finding, Replay, Report, Violation } from "../../../engine/protocol/report.js";
import { playRepro } from "../../../engine/repro/play.js";
import { printBasis } from "../../../engine/repro/print.js";
import { Replayer, staleReplay } from "../../../engine/run/repro/replayer.js";
import { reproFrom } from "../../../engine/run/repro/repro-file.js";
import { withReplays } from "../../../engine/run/repro/saved.js";
import type { WorkerProcess } from "../../../engine/run/worker-process.js";
import { build, CONTRACTS, laboratory } from "../../support/in-process.js";

interface Twist {
  /** The invariant "it", which otherwise holds. */
  it?: (lab: any) => InvariantCheck;
  options?: InvariantOptions;
  /** The only invariants to check. */
  only?: string[];
  recordsNothing?: boolean;
}

function declare(
  { world, handler, invariant }: SuiteContext,
  { it = (lab) => () => lab.total() >= 0n, options }: Twist,
) {
  const { alice: actors, bob, lab } = laboratory(world);
  const end = world.now.ledger + 100;
  handler("add", { actors, args: () => fc.record({ amount: fc.bigInt() }), call: (_, args) => lab.add(args) });
  handler("greet", { actors: bob, args: () => fc.record({ who: fc.constant(lab) }), call: () => lab.total() });
  handler("refuse", { actors, call: () => lab.refuse() });
  handler("trap", { actors, call: () => lab.divide({ dividend: 1, divisor: 0 }) });
  handler("idle", { actors, call: () => undefined });
  handler("barred", { actors, when: () => false, call: () => lab.add({ amount: 99n }) });
  handler("faulty", { actors, call: () => lab.misspelt() });
  invariant("small", () => lab.total() < 10n);
  invariant("early", () => world.now.ledger < end);
  invariant("it", it(lab), options);
}

/** The worker's part is played in this process, so the suite's file need only exist. A file is taken as found on other code. */
async function replay(lines: string, twist: Twist = {}): Promise<Replay> {
  const { suite, provenance } = build((context) => declare(context, twist), { guide: false, only: twist.only });
  const ask = (task: string, { repro }: any) =>
    Promise.resolve(
      task === "open"
        ? { outline: outlineOf(suite), provenance, sources: new Map() }
        : { result: playRepro(suite, repro), needs: [] },
    );
  const source = `squall 1\nsuite "test" from "../support/lab-suite.ts"\n${lines.replaceAll("; ", "\n")}\n`;
  const play = (text: string) =>
    new Replayer({ ask } as unknown as WorkerProcess).replay(reproFrom(`${CONTRACTS}test.squall`, text), {});
  const { replay, toConfirm } = await play(source);
  if (!toConfirm || twist.recordsNothing) return replay;
  return (await play(`${source}found on ${printBasis({ ...toConfirm, code: "earlier" })}`)).replay;
}

function raise(thrown: unknown): never {
  throw thrown;
}

const ONE = "alice add(amount: 1n)";
const TEN = "alice add(amount: 10n)";
const NOWHERE = "CDLZFC3SYJYDZT7K67VZ75HPJVIEUVNIXF47ZG2FB2RMQQVU2HHGCYSC";
const mute: Twist = { it: () => () => undefined };
const atFirst: Twist = { it: (lab) => () => (lab.total() === 0n ? true : undefined) };
const blind: Twist = { it: () => () => (noteBlindSpot({ reason: "a TTL", misleads: true }), true) };
const throwing = (thrown: unknown): Twist => ({ it: () => () => raise(thrown) });
const throwingAfterAStep = (thrown: unknown): Twist => ({ it: (lab) => () => lab.total() === 0n || raise(thrown) });

// prettier-ignore
const FILES: [story: string, lines: string, expected: string, twist?: Twist][] = [
  ["breaks nothing", ONE, "passed"],
  ["no longer shows what it found", `${ONE}; found violation small`, "fixed"],
  ["no longer shows what it found in a handler", `${ONE}; found violation add`, "fixed"],
  ["has no steps, and found a violation at the start", "found violation small", "fixed"],
  ["no longer shows what it found, and does not say on what", `${ONE}; found violation small`, "stale inconclusive", { recordsNothing: true }],
  ["meets what it expects, and no longer what it found on who knows what", `${TEN}; expect violation small; found violation early`, "stale inconclusive", { recordsNothing: true }],
  ["still shows the warning that it found", `${ONE}; found warning it`, "warned", throwing(new Concern("f", "odd", { warning: true }))],
  ["no longer shows the warning that it found", `${ONE}; found warning it`, "fixed"],
  ["found a warning that is now a violation", `${ONE}; found warning it`, "violated, invariant it at 1", throwingAfterAStep(new Concern("f", "odd"))],
  ["is empty", "", "stale inconclusive"],
  ["breaks an invariant, and mends it", `${TEN}; alice add(amount: -10n)`, "violated, invariant small at 1"],
  ["breaks an invariant at the start", ONE, "violated, invariant it at 0", { it: (lab) => () => lab.total() > 0n }],
  ["breaks two invariants, and is about the second", `${TEN}; wait 100 ledgers; ${ONE}; found violation early`, "violated, invariant early at 2, invariant small at 1"],
  ["breaks an invariant by waiting at its end", `${ONE}; wait 100 ledgers`, "violated, invariant early at 2"],
  ["waits once before a step", `wait 60 ledgers; ${ONE}`, "passed"],
  ["traps twice, and then breaks an invariant", `alice trap(); alice trap(); ${TEN}`, "violated, panic trap at 1, invariant small at 3"],
  ["meets one concern twice, and then another", `${ONE}; ${ONE}; ${ONE}`, "violated, invariant it at 1, invariant it at 3", { it: (lab) => ({ step }) => !step || raise(new Concern(`${lab.total() / 3n}`, "bad")) }],
  ["only meets a warning", ONE, "passed", throwing(new Concern("f", "odd", { warning: true }))],
  ["breaks an invariant that is not chosen", TEN, "passed", { only: ["it"] }],
  ["states how its steps end", `${ONE} -> success; alice refuse() -> contract_error Refused; alice trap() -> panic; alice idle() -> no_call`, "passed"],
  ["states a refusal, and succeeds", `${ONE} -> contract_error`, "violated, unexpected_outcome add at 1"],
  ["states a refusal by name, and succeeds", `${ONE} -> contract_error Refused`, "violated, unexpected_outcome add at 1"],
  ["states another error", "alice refuse() -> contract_error OverCap", "violated, unexpected_outcome refuse at 1"],
  ["meets the violation that it expects", `${TEN}; expect violation small`, "passed"],
  ["meets what it both found and expects", `${TEN}; found violation small; expect violation small`, "passed"],
  ["expects a violation at the start", "expect violation it", "passed", throwing(new Error())],
  ["misses the violation that it expects", `${ONE}; expect violation small`, "violated, unexpected_outcome small at 1"],
  ["meets another violation than it expects", `${TEN}; expect violation early`, "violated, invariant small at 1, unexpected_outcome early at 1"],
  ["meets two violations that it expects, and one more", `${TEN}; alice trap(); wait 100 ledgers; expect violation small; expect violation trap`, "violated, invariant early at 3"],
  ["expects a violation of a handler that throws", "alice faulty(); expect violation faulty", "violated, handler_error faulty at 1"],
  ["expects a violation of an invariant with a TypeError", `${ONE}; expect violation it`, "violated, invariant it at 1", throwingAfterAStep(new TypeError())],
  ["expects a violation of an invariant with a ReferenceError", `${ONE}; expect violation it`, "violated, invariant it at 1", throwingAfterAStep(new ReferenceError())],
  ["has a step that is barred", `${ONE}; alice barred(); ${TEN}; wait 100 ledgers; expect violation small`, "stale inconclusive"],
  ["breaks an invariant before a barred step", `${TEN}; alice barred()`, "violated, invariant small at 1"],
  ["names a contract that no step made", `${ONE}; bob greet(who: child@${NOWHERE})`, "stale inconclusive"],
  ["names a contract of the set-up", "bob greet(who: lab)", "passed"],
  ["has a step that makes no call", `${ONE}; alice idle()`, "stale inconclusive"],
  ["has a step that makes no call after a refusal", `alice refuse(); ${ONE}; alice idle()`, "passed"],
  ["found an invariant that is now mute", `${ONE}; found violation it`, "stale inconclusive", mute],
  ["found an invariant that falls mute", `${ONE}; found violation it`, "stale inconclusive", atFirst],
  ["found an invariant that falls mute after a refusal", `alice refuse() -> contract_error; ${ONE}; found violation it`, "fixed", atFirst],
  ["has an earlier step that is now refused", `alice refuse(); ${ONE}; found violation small`, "stale inconclusive"],
  ["has a refused step before its last wait", "alice refuse(); wait 1 ledgers; found violation small", "stale inconclusive"],
  ["has an earlier step that was always refused", `alice refuse()   # contract_error; ${ONE}; found violation small`, "fixed"],
  ["has a last step that is now refused", `${ONE}; alice refuse(); found violation small`, "fixed"],
  ["found an invariant that is mute throughout a refusal", "alice refuse(); found violation it", "stale inconclusive", mute],
  ["found an invariant that may be mute", `${ONE}; found violation it`, "fixed", { ...mute, options: { optional: true } }],
  ["found an invariant that decides only in some states", `${ONE}; found violation it`, "fixed", { ...mute, options: { undecided: "rare" } }],
  ["found another invariant than the mute one", `${ONE}; found violation small`, "fixed", mute],
  ["meets a blind spot", ONE, "stale inconclusive", blind],
  ["meets a blind spot where it expects a violation", `${ONE}; expect violation it`, "stale inconclusive", blind],
  ["cannot be parsed", `${ONE}; alice (`, "stale error"],
  ["cannot be parsed, and names no handler", "alice gone(); alice (", "stale error"],
  ["names no handler", `${ONE}; alice gone()`, "stale error"],
  ["names an actor of another handler", `${ONE}; bob refuse()`, "stale error"],
  ["names no argument", `${ONE}; alice add(amout: 1n)`, "stale error"],
  ["names no contract", `${ONE}; bob greet(who: gone)`, "stale error"],
  ["found what is not there", `${ONE}; found violation gone`, "stale error"],
  ["expects what is not there", `${ONE}; expect violation gone`, "stale error"],
];

for (const [story, lines, expected, twist] of FILES) {
  test(`the replay of a file that ${story}`, async () => {
    const { status, cause, findings } = await replay(lines, twist);
    const told = findings.map(({ violation, log }) => `${violation.kind} ${violation.source} at ${log.steps.length}`);
    assert.equal([cause ? `${status} ${cause}` : status, ...told].join(", "), expected);
  });
}

const finding = (source: string, kind: Violation["kind"] = "invariant") => ({ violation: { kind, source } }) as Finding;
const showing = (...findings: Finding[]): Replay => ({ ...staleReplay("a.squall", []), status: "violated", findings });
const fixed: Replay = { ...showing(), status: "fixed" };
const stale = staleReplay("b.squall", ["it is wrong"]);

function after(status: Report["outcome"]["status"], own: Finding[], ...replays: Replay[]): string {
  const report = {
    outcome: { status },
    findings: own,
    warnings: [] as Finding[],
    doubts: status === "inconclusive" ? [{ kind: "interrupted" }] : [],
    invariants: ["a", "b"].map((name) => ({ name, status: "held" })),
  };
  const { outcome, findings, doubts, invariants } = withReplays(report as Report, replays);
  return [
    outcome.status,
    ...findings.map(({ violation }) => `${violation.kind} ${violation.source}`),
    ...doubts.map(({ kind }) => kind),
    ...invariants.filter((it) => it.status === "violated").map(({ name }) => `${name} is violated`),
  ].join(", ");
}

test("a run is no better than its saved files, and they make it no better", () => {
  assert.equal(after("held", [], fixed), "held");
  assert.equal(after("inconclusive", [], fixed), "inconclusive, interrupted");
  assert.equal(after("held", [], fixed, stale), "inconclusive, stale_repro");
  assert.equal(after("held", [], stale, showing(finding("a"))), "violated, invariant a, stale_repro, a is violated");
  assert.equal(after("violated", [finding("a", "panic")], fixed), "violated, panic a");
});

test("a saved file's findings join the run's, each once", () => {
  assert.equal(
    after("violated", [finding("h", "panic"), finding("a")], showing(finding("a"), finding("b"))),
    "violated, panic h, invariant a, invariant b, a is violated, b is violated",
  );
});
