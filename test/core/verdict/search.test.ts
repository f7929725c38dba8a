// From a violation to a finding: searching, shrinking and the final replay, on cases of a few steps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { noteBlindSpot } from "../../../engine/core/verdict/activity.js";
import { confirm, Investigation, stepsOfCase } from "../../../engine/core/search/investigation.js";
import { NO_LESSONS } from "../../../engine/core/search/rounds.js";
import { playBatch } from "../../../engine/core/search/search.js";
import { emptyTally } from "../../../engine/core/search/tally.js";
import {
  advance,
  amount,
  assert as check,
  attempt,
  Concern,
  fc,
  type HandlerOptions,
  type InvariantCheck,
  type SuiteContext,
  SuiteError,
} from "../../../engine/index.js";
import type { Overrides } from "../../../engine/contract/overrides.js";
import { build, fuzz, laboratory, story } from "../../support/in-process.js";

function raise(thrown: unknown): never {
  throw thrown;
}

type Cast = ReturnType<typeof laboratory> & SuiteContext;

const inLab = (declare: (cast: Cast) => unknown) => (context: SuiteContext) =>
  declare({ ...context, ...laboratory(context.world) });

const SMALL = { cases: 1, steps: 3, guide: false };
const search = (declare: (cast: Cast) => unknown, overrides?: Overrides) =>
  fuzz(inLab(declare), { ...SMALL, ...overrides });

const add = ({ handler, alice, lab }: Cast) => handler("add", { actors: alice, call: () => lab.add({ amount: 1n }) });

/** The status, then each finding and warning with its number of steps, then each doubt. */
function summary({ status, findings, warnings, doubts }: ReturnType<typeof fuzz>): string {
  const told = [...findings, ...warnings].map(({ violation: { kind, subject, warning }, log }) =>
    [warning ? "warning" : kind, subject, "at", `${log.steps.length}`].filter(Boolean).join(" "),
  );
  return [status, ...told, ...doubts.map(({ kind }) => kind)].join(", ");
}

const blind = (misleads: boolean) => noteBlindSpot({ reason: "a TTL", misleads });
const warning = (subject: string) => new Concern(subject, "odd", { warning: true });

// prettier-ignore
const INVARIANTS: [story: string, check: (lab: any) => InvariantCheck, expected: string][] = [
  ["returns true", (lab) => () => lab.total() >= 0n, "held"],
  ["asserts", (lab) => () => check.ok(lab.total() >= 0n), "held"],
  ["read the contract only in set-up", (lab) => { const total = lab.total(); return () => total === 0n; }, "inconclusive, invariant_undecided"],
  ["asserts a constant", () => () => check.ok(true), "inconclusive, invariant_undecided"],
  ["looks only at the step", () => ({ step }) => step?.outcome.kind !== "panic", "held"],
  ["meets a value of the wrong shape after a step", (lab) => () => lab.total() === 0n || lab.total().deep.er, "violated, invariant at 1"],
  ["does nothing", () => () => undefined, "inconclusive, invariant_undecided"],
  ["decides only at the start", () => ({ step }) => step ? undefined : true, "inconclusive, invariant_undecided"],
  ["fails only at the start", (lab) => () => lab.total() > 0n, "violated, invariant at 0"],
  ["fails only at the last step", (lab) => () => lab.total() < 3n, "violated, invariant at 3"],
  ["throws after deciding nothing", (lab) => () => lab.total() < 2n ? undefined : raise("no"), "violated, invariant at 2"],
  ["compares a step with the state before it", (lab) => ({ before }) => before(() => lab.total()) !== 1n, "violated, invariant at 2"],
  ["reads the log", () => ({ log }) => log.length < 2, "violated, invariant at 2"],
  ["swallows a misuse", (lab) => ({ step }) => { try { return !step || lab.add({ amout: 1n }); } catch { return true; } }, "violated, invariant at 1"],
  ["only warns", () => ({ step }) => step && raise(warning("f")), "held, warning f at 1"],
  ["warns, and later fails", (lab) => () => lab.total() === 1n ? raise(warning("f")) : lab.total() < 3n, "violated, invariant at 3, warning f at 1"],
  ["has two concerns, and skips those that are known", () => ({ log: { length }, isKnown }) => length % 2 === 0 || isKnown(`f${length}`) || raise(new Concern(`f${length}`, "bad")), "violated, invariant f1 at 1, invariant f3 at 3"],
  ["passes once on what it cannot know", (lab) => () => (lab.total() === 1n && blind(false), true), "inconclusive, state_unknown"],
  ["fails on a made-up value", (lab) => () => lab.total() !== 1n || (blind(true), false), "inconclusive, state_unknown"],
  ["fails on a partial view", (lab) => () => lab.total() !== 1n || (blind(false), false), "violated, invariant at 1"],
  ["meets a blind spot, and later fails", (lab) => () => (lab.total() === 1n && blind(true), lab.total() < 3n), "violated, invariant at 3, state_unknown"],
  ["fails once and never again", () => { let checks = 0; return () => ++checks !== 3; }, "inconclusive, invariant at 0, nondeterministic"],
];

for (const [what, invariant, expected] of INVARIANTS) {
  test(`the search, with an invariant that ${what}`, () => {
    const declare = (cast: Cast) => {
      add(cast);
      cast.invariant("it", invariant(cast.lab));
    };
    assert.equal(summary(search(declare)), expected);
  });
}

test("a ghost, the clock and the entries each count as a look at the state", () => {
  const { status, invariants } = search((cast) => {
    const { world, invariant, lab } = cast;
    const ghost = cast.world.ghost(0);
    add(cast);
    invariant("ghost", () => ghost.value === 0);
    invariant("clock", () => world.now.ledger > 0);
    invariant("entries", () => world.entries().length > 0);
    invariant("code", () => world.wasmHash(lab) !== undefined);
  });
  assert.deepEqual([status, ...invariants.map((it) => it.status)], Array(5).fill("held"));
});

test("an invariant that returns no boolean, or has a mistake, stops the run", () => {
  const run = (it: () => unknown) => () =>
    search((cast) => {
      add(cast);
      cast.invariant("it", it as InvariantCheck);
    });
  assert.throws(
    run(() => (check.ok(true), 0)),
    /returned 0/,
  );
  assert.throws(
    run(() => raise(new SuiteError("wrong"))),
    /wrong/,
  );
});

const trap = (lab: any) => lab.divide({ dividend: 1, divisor: 0 });
const IDLE = "handler_never_succeeded";

// prettier-ignore
const HANDLERS: [story: string, options: (cast: Cast) => Partial<HandlerOptions>, expected: string][] = [
  ["is always refused", ({ lab }) => ({ call: () => lab.refuse() }), `inconclusive, ${IDLE}`],
  ["can never run", () => ({ when: () => false }), `inconclusive, ${IDLE}, invariant_undecided`],
  ["traps at the last step", ({ lab }) => ({ call: () => lab.add({ amount: 1n }) < 3n || trap(lab) }), "violated, panic at 3"],
  ["catches a trap", ({ lab }) => ({ call: () => attempt(() => trap(lab)) }), `violated, panic at 1, ${IDLE}`],
  ["takes traps for refusals", ({ lab }) => ({ panics: "reject", call: () => trap(lab) }), `inconclusive, ${IDLE}`],
  ["overrules a suite that takes traps for refusals", ({ lab, configure }) => (configure({ panics: "reject" }), { panics: "violation", call: () => trap(lab) }), `violated, panic at 1, ${IDLE}`],
  ["should be refused", () => ({ expect: "refused" }), "violated, unexpected_outcome at 1"],
  ["lacks a signature", ({ lab }) => ({ expect: "refused", call: () => lab.admin_add({ amount: 1n }) }), "inconclusive, nothing_to_check"],
  ["throws in signers, and would make no call", () => ({ signers: () => raise(new Error("oops")), call: () => undefined }), `violated, handler_error at 1, ${IDLE}`],
  ["has a second signer", ({ lab, admin }) => ({ expect: "refused", signers: () => [admin], call: () => lab.admin_add({ amount: 1n }) }), "violated, unexpected_outcome at 1"],
  ...(["call", "when", "args", "signers"] as const).map((part): (typeof HANDLERS)[number] => [`throws in ${part}`, () => ({ [part]: () => raise(new Error("oops")) }), `violated, handler_error at 1, ${IDLE}`]),
  ["is optional and only reads", ({ lab }) => ({ optional: true, call: () => lab.total() }), "inconclusive, nothing_to_check"],
  ["is optional, and reads and writes", ({ lab }) => ({ optional: true, call: () => lab.total() + lab.add({ amount: 1n }) }), "held"],
  ["is optional, and whose writes are undone", ({ lab }) => ({ optional: true, call: () => lab.total() > 0n ? lab.total() : attempt(() => [lab.add({ amount: 1n }), lab.refuse()]) }), `inconclusive, ${IDLE}, nothing_to_check`],
  ["meets a blind spot", ({ lab }) => ({ call: () => (blind(true), lab.add({ amount: 1n })) }), "inconclusive, state_unknown"],
];

for (const [what, options, expected] of HANDLERS) {
  test(`the search, with a handler that ${what}`, () => {
    const verdict = search((cast) => {
      cast.handler("h", { actors: cast.alice, call: () => cast.lab.add({ amount: 1n }), ...options(cast) });
      cast.invariant("it", () => cast.lab.total() >= 0n);
    });
    assert.equal(summary(verdict), expected);
  });
}

test("a step keeps its writes and its ghosts, unless its handler threw or a call trapped", () => {
  const endings: [(lab: any) => unknown, kept: boolean][] = [
    [() => undefined, true],
    [(lab) => attempt(() => lab.refuse()), true],
    [(lab) => lab.refuse(), false],
    [(lab) => attempt(() => trap(lab)), false],
  ];
  for (const [end, kept] of endings) {
    let seen: unknown;
    search(
      ({ handler, invariant, world, alice, lab }) => {
        const count = world.ghost(0n);
        handler("h", { actors: alice, call: () => [count.value++, lab.add({ amount: 1n }), end(lab)] });
        invariant("look", ({ step }) => {
          if (step) seen ??= [lab.total(), count.value, step.calls[0].rolledBack, step.signers.length];
          return true;
        });
      },
      { steps: 1 },
    );
    assert.deepEqual(seen, kept ? [1n, 1n, false, 1] : [0n, 0n, true, 1]);
  }
});

test("a handler that caught a refusal and wrote nothing keeps its ghosts", () => {
  const verdict = search(({ handler, invariant, world, alice, lab }) => {
    const count = world.ghost(0);
    handler("h", { actors: alice, expect: "refused", call: () => [count.value++, attempt(() => lab.refuse())] });
    invariant("it", () => count.value < 2);
  });
  assert.equal(summary(verdict), "violated, invariant at 2, nothing_to_check");
});

test("invariants are checked while no handler can run", () => {
  const verdict = search(({ handler, invariant, world, alice, lab }) => {
    const end = world.now.ledger + 2;
    handler("h", { actors: alice, when: () => world.now.ledger < end, call: () => lab.total() });
    invariant("it", () => world.now.ledger < end);
  });
  assert.deepEqual([verdict.status, verdict.steps], ["violated", 1]);
});

test("an invariant that asserts only before the first step decides nothing", () => {
  const { status } = search((cast) => {
    add(cast);
    cast.invariant("it", ({ step }) => {
      if (!step) check.ok(true);
    });
  });
  assert.equal(status, "inconclusive");
});

test("an invariant that is not chosen is not checked", () => {
  const declare = (cast: Cast) => {
    add(cast);
    cast.invariant("it", () => cast.lab.total() >= 0n);
    cast.invariant("other", () => false);
  };
  assert.equal(summary(search(declare, { only: ["it"] })), "held");
});

function batchOf(declare: (cast: Cast) => unknown, first: number, count: number, found: string[] = [], steps = 1) {
  const { suite } = build(inLab(declare), { ...SMALL, steps });
  const tally = emptyTally();
  Array.from(playBatch(suite, 1, { first, count, lessons: { ...NO_LESSONS, found }, knownFeedback: undefined }, tally));
  return { suite, tally, sightings: [...tally.sightings.values()] };
}

test("a costly invariant is checked in sequences and in square cases, and any other in every case", () => {
  const declare = (cast: Cast) => {
    add(cast);
    for (const name of "abc") cast.sequence(name, [{ handler: "add", actor: cast.alice }]);
    cast.invariant("cheap", () => cast.lab.total() >= 0n);
    cast.invariant("costly", () => cast.lab.total() >= 0n, { costly: true });
  };
  const { cases, steps, invariants } = batchOf(declare, 2, 4).tally;
  assert.deepEqual([cases, steps, invariants.get("cheap")?.checks, invariants.get("costly")?.checks], [4, 4, 4, 2]);
});

test("what is already found excuses only itself from being judged", () => {
  const declare = (cast: Cast) => {
    add(cast);
    for (const name of ["a", "b"]) cast.invariant(name, () => false);
    cast.invariant("c", ({ isKnown }) => raise(new Concern(isKnown("f") ? (isKnown("g") ? "h" : "g") : "f", "bad")));
  };
  const [a, , f] = batchOf(declare, 0, 1).sightings;
  const { sightings } = batchOf(declare, 0, 2, [a.identity, f.identity]);
  assert.deepEqual(
    sightings.map(({ violation, at }) => [violation.subject ?? violation.source, at?.case]),
    [
      ["b", 0],
      ["g", 0],
    ],
  );
});

test("only going over a limit makes a handler sit out the rest of its case", () => {
  const declare = ({ configure, handler, alice, lab }: Cast) => {
    configure({ limits: { instructions: 3_000_000 } });
    handler("spin", { actors: alice, call: () => lab.spin() });
  };
  const { tally, sightings } = batchOf(declare, 0, 1, [], 3);
  assert.deepEqual([tally.steps, sightings[0].violation.kind], [1, "over_limit"]);
});

test("the final replay confirms a violation only at its last step, and only if every step may be taken", () => {
  let isOpen = true;
  const declare = ({ handler, invariant, alice, lab }: Cast) => {
    handler("add", { actors: alice, when: () => isOpen, call: () => lab.add({ amount: 1n }) });
    invariant("it", () => lab.total() < 2n);
  };
  const { suite, sightings } = batchOf(declare, 0, 1, [], 3);
  const steps = stepsOfCase(suite, 1, { case: 0, step: 2 }, NO_LESSONS, emptyTally());
  const confirmed = (length: number) => confirm(suite, sightings[0], steps.slice(0, length))?.found_in;
  assert.deepEqual([1, 2, 3].map(confirmed), [undefined, { case: 0, steps: 2, effort: 2 }, undefined]);
  const unshrunk = new Investigation(suite, 1, { sighting: sightings[0], lessons: NO_LESSONS }).conclude();
  assert.deepEqual([unshrunk.status, unshrunk.finding.shrinking], ["confirmed", { attempts: 0, complete: false }]);
  isOpen = false;
  assert.equal(confirmed(2), undefined);
});

test("a sequence's finding stands although its handler's range is empty", () => {
  const verdict = search(({ handler, invariant, sequence, alice, lab }) => {
    handler("add", { actors: alice, args: () => fc.record({ amount: amount(1n, 0n) }), call: (_, it) => lab.add(it) });
    sequence("s", [{ handler: "add", actor: alice, args: { amount: 5n } }]);
    invariant("it", () => lab.total() === 0n);
  });
  assert.deepEqual(story(verdict.findings[0]), ["alice add(amount: 5n)"]);
});

function shrunk(declare: (cast: Cast) => unknown, steps = 6) {
  const [finding] = search((cast) => (cast.configure({ advance: advance.fixed(0) }), declare(cast)), {
    steps,
  }).findings;
  assert.ok(finding.shrinking.complete && finding.shrinking.attempts > 0);
  return story(finding);
}

const amounts = (max: bigint) => fc.record({ amount: amount(1n, max) });

test("shrinking merges amounts, and ends on a sequence that still fails", () => {
  const steps = shrunk(({ handler, invariant, users, lab }) => {
    handler("add", { actors: users, args: () => amounts(9n), call: (_, args) => lab.add(args) });
    invariant("it", () => lab.total() < 12n);
  }, 12);
  assert.deepEqual(steps, ["alice add(amount: 3n)", "alice add(amount: 9n)"]);
});

test("shrinking keeps the step that gives a later one its range", () => {
  const steps = shrunk(({ handler, sequence, alice, lab }) => {
    handler("add", { actors: alice, args: () => amounts(9n), call: (_, args) => lab.add(args) });
    handler("take", {
      actors: alice,
      args: () => amounts(lab.total()),
      call: (_, args) => args.amount < 4n || trap(lab),
    });
    const step = (handler: string, amount: bigint) => ({ handler, actor: alice, args: { amount } });
    sequence("s", [step("add", 2n), step("add", 7n), step("take", 1n), step("take", 8n)]);
  });
  assert.deepEqual(steps, ["alice add(amount: 4n)", "alice take(amount: 4n)"]);
});

test("shrinking keeps the way in which an invariant failed", () => {
  const steps = shrunk(({ handler, invariant, sequence, alice, lab }) => {
    handler("add", { actors: alice, args: () => amounts(9n), call: (_, args) => lab.add(args) });
    sequence("s", [{ handler: "add", actor: alice, args: { amount: 9n } }]);
    invariant("it", () => (lab.total() < 5n ? lab.total() === 0n : raise(new RangeError())));
  });
  assert.deepEqual(steps, ["alice add(amount: 5n)"]);
});

test("shrinking keeps a step that enables another, and the time that must pass", () => {
  const steps = shrunk(({ handler, invariant, sequence, world, alice: actor, lab }) => {
    const late = world.now.ledger + 5;
    handler("look", { actors: actor, call: () => lab.total() });
    handler("open", { actors: actor, call: () => lab.add({ amount: 1n }) });
    handler("use", { actors: actor, when: () => lab.total() > 0n, call: () => lab.total() });
    sequence(
      "s",
      ["look", "open", "look", "use"].map((handler) => ({ handler, actor, after: handler === "open" ? 0 : 3 })),
    );
    invariant("it", ({ step }) => step?.handler !== "use" || world.now.ledger < late);
  });
  assert.deepEqual(steps, ["alice open()", "+5 alice use()"]);
});
