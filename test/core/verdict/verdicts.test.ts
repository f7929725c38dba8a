import assert from "node:assert/strict";
import { test } from "node:test";
import {
  amount,
  assert as check,
  attempt,
  encode,
  fc,
  type InvariantCheck,
  type SuiteContext,
} from "../../../engine/index.js";
import { fuzz, laboratory, story } from "../../support/in-process.js";

function adding(declare: (context: SuiteContext, lab: any, alice: any) => void) {
  return fuzz((context) => {
    const { alice, lab } = laboratory(context.world);
    context.handler("add", { actors: alice, call: () => lab.add({ amount: 1n }) });
    declare(context, lab, alice);
  });
}

const judge = (invariant: (lab: any) => InvariantCheck) =>
  adding((context, lab) => {
    context.invariant("it", invariant(lab));
  });

test("an invariant holds by returning true or by asserting, and fails by returning false or throwing", () => {
  assert.equal(judge((lab) => () => lab.total() >= 0n).status, "held");
  assert.equal(judge((lab) => () => check.ok(lab.total() >= 0n)).status, "held");
  assert.equal(judge((lab) => () => check.strict.notEqual(lab.total(), -1n)).status, "held");
  const messageOf = (invariant: (lab: any) => InvariantCheck) => judge(invariant).findings[0].violation.message;
  assert.equal(
    messageOf((lab) => () => lab.total() < 2n),
    "returned false",
  );
  assert.equal(
    messageOf((lab) => () => check(lab.total() < 2n, "too much")),
    "too much",
  );
  assert.equal(
    messageOf((lab) => () => lab.total() < 2n || lab.refuse()),
    "lab.refuse refused with Refused (#1)",
  );
});

test("an invariant that neither returns a boolean nor asserts is inconclusive", () => {
  const { status, invariants, doubts } = judge((lab) => () => void [lab.total()].every((total) => total < 0n));
  assert.deepEqual(
    [status, invariants[0].status, doubts[0].kind],
    ["inconclusive", "inconclusive", "invariant_undecided"],
  );
});

test("deciding on the starting state alone is not deciding", () => {
  assert.equal(
    judge(
      () =>
        ({ step }) =>
          step ? undefined : true,
    ).status,
    "inconclusive",
  );
  assert.equal(
    judge(
      () =>
        ({ step }) =>
          step ? true : undefined,
    ).status,
    "held",
  );
});

test("a misspelt call does not pass for a refusal", () => {
  const caught = (call: () => unknown) => {
    try {
      return call() === undefined;
    } catch {
      return true;
    }
  };
  assert.equal(judge((lab) => () => check.throws(() => lab.refuse())).status, "held");
  assert.equal(judge((lab) => () => caught(() => lab.refuse())).status, "held");
  assert.throws(() => judge((lab) => () => check.throws(() => lab.refuze())), /refuze is not a function/);
  assert.throws(() => judge((lab) => () => caught(() => lab.add({ amout: 1n }))), /no argument "amout"/);
  assert.throws(
    () =>
      judge(
        (lab) =>
          ({ before }) =>
            before(lab.total()),
      ),
    /before takes a function/,
  );
});

test("any other result of an invariant is an error", () => {
  for (const result of [1, 0n, "ok", null, []]) {
    assert.throws(() => judge(() => () => result as never), /invariant "it" returned .*It must return a boolean/);
  }
  assert.throws(() => judge(() => () => Promise.resolve(true) as never), /invariant "it" returned a promise/);
  assert.throws(() => judge(() => () => void check.rejects(Promise.resolve())), /assert\.rejects returns a promise/);
});

test("a promise from any other part of a suite is an error too", () => {
  const promise = (): never => Promise.resolve(true) as never;
  const parts: ((context: SuiteContext, lab: any, alice: any) => void)[] = [
    ({ handler }, _, actors) => handler("h", { actors, call: promise }),
    ({ handler }, _, actors) => handler("h", { actors, call: () => 0, when: promise }),
    ({ handler }, _, actors) => handler("h", { actors, call: () => 0, args: promise }),
    ({ handler }, _, actors) => handler("h", { actors, call: () => 0, signers: promise }),
    ({ handler }, _, actors) => handler("h", { actors, call: () => attempt(promise) }),
    ({ handler }, _, actors) => handler("h", { actors, when: () => false, call: async () => await Promise.resolve() }),
    ({ invariant }) => invariant("i", ({ before }) => Boolean(before(promise))),
    ({ invariant, world }) => invariant("i", () => Boolean(world.probe({ signers: [] }, promise))),
    ({ watch }) => watch("w", promise),
  ];
  for (const part of parts) assert.throws(() => adding(part), /returns a promise|returned a promise/);
});

test("a handler that never succeeds makes the run inconclusive, and the report says why", () => {
  const { status, doubts, invariants } = adding(({ handler, invariant }, lab, actors) => {
    handler("refused", { actors, call: () => lab.refuse() });
    handler("idle", { actors, call: () => undefined });
    handler("barred", { actors, when: () => false, call: () => lab.total() });
    handler("broke", { actors, args: () => fc.record({ n: amount(1n, 0n) }), call: () => lab.total() });
    handler("meant to be refused", { actors, expect: "refused", call: () => lab.refuse() });
    handler("never tried", { actors, expect: "refused", when: () => false, call: () => lab.refuse() });
    invariant("it", () => lab.total() >= 0n);
  });
  assert.deepEqual([status, invariants[0].status], ["inconclusive", "inconclusive"]);
  assert.deepEqual(
    doubts.map(({ message }) => message.replace(/\d+/g, "N")),
    [
      'handler "refused" never succeeded in N calls: Refused (lab) ×N',
      'handler "idle" never succeeded in N calls: made no call ×N',
      'handler "barred" never ran: its `when` was false',
      'handler "broke" never ran: an amount\'s range was empty',
      'handler "never tried" never ran: its `when` was false',
    ],
  );
});

test("a suite with nothing to check, or nothing to call, is inconclusive", () => {
  assert.deepEqual(
    adding(() => undefined).doubts.map(({ kind }) => kind),
    ["nothing_to_check"],
  );
  const idle = fuzz(({ invariant }) => invariant("it", () => true));
  assert.deepEqual([idle.status, idle.invariants[0].status], ["inconclusive", "inconclusive"]);
});

test("a violation on the starting state has no step, and the other invariants are still searched", () => {
  const { findings } = adding(({ invariant }, lab) => {
    invariant("from the start", () => lab.total() > 0n, { source: "SEP-0, section 1" });
    invariant("later", () => lab.total() < 2n);
  });
  assert.deepEqual(
    findings.map((it) => [it.violation.source, it.failing_step, it.rests_on]),
    [
      ["from the start", null, "SEP-0, section 1"],
      ["later", 1, undefined],
    ],
  );
});

test("a run goes on after a violation, even within a case, and reports each one once", () => {
  const { findings } = adding(({ invariant }, lab) => {
    invariant("below 2", () => lab.total() < 2n);
    invariant("below 5", () => lab.total() < 5n);
  });
  assert.deepEqual(
    findings.map((finding) => story(finding).length),
    [2, 5],
  );
});

test("traps of one handler in different functions are different findings", () => {
  const { findings } = adding(({ handler, world }, lab, actors) => {
    const relay = world.deploy("relay", "relay.wasm");
    const targets = { divide: [1, 0].map((it) => encode(lab, "u32", it)), add: [] };
    handler("relay", {
      actors,
      args: () => fc.record({ name: fc.constantFrom("divide", "add") }),
      call: (_, { name }) => relay.forward({ target: lab, function: name, args: targets[name] }),
    });
  });
  const functions = findings.map(({ violation }) => (violation.detail as { function: string }).function);
  assert.deepEqual(functions.sort(), ["add", "divide"]);
});

test("a finding lists what the invariant read, in order", () => {
  const { findings } = adding(({ invariant, world }, lab) => {
    const cap = world.ghost(1n, "cap");
    invariant("it", ({ before }) => before(() => lab.total()) < cap.value || lab.total() + lab.total() < 0n);
  });
  assert.deepEqual(
    findings[0].reads.map(({ before, text, result }) => [before, text, result]),
    [
      [true, "lab.total()", "1n"],
      [false, "cap", "1n"],
      [false, "lab.total()", "2n"],
    ],
  );
});

test("a violation that does not repeat is reported as a nondeterministic suite", () => {
  const leaks: (() => InvariantCheck)[] = [
    (checks = 0) =>
      () =>
        ++checks !== 50,
    (checks = 0) =>
      () =>
        ++checks < 50,
  ];
  for (const leak of leaks) {
    const { status, findings, warnings, doubts, invariants } = judge(() => leak());
    assert.deepEqual([status, findings.length, warnings.length], ["inconclusive", 0, 1]);
    assert.deepEqual([doubts[0].kind, invariants[0].status], ["nondeterministic", "inconclusive"]);
  }
});

test("a handler that mostly runs out of budget is tried less, and is still reported", () => {
  const { findings, handlers } = fuzz(
    ({ world, handler, configure }) => {
      configure({ limits: { instructions: 20_000_000 } });
      const { alice, lab } = laboratory(world);
      handler("spin", { actors: alice, call: () => lab.spin() });
    },
    { cases: 128 },
  );
  assert.deepEqual([findings[0].violation.kind, story(findings[0])], ["over_limit", ["alice spin()"]]);
  assert.ok(handlers[0].calls > 16 && handlers[0].calls < 40);
});

test("a mistake in a declaration is an error that names it", () => {
  const mistakes: [(context: SuiteContext, lab: any, alice: any) => void, RegExp][] = [
    [
      ({ handler }, _, actors) => handler("h", { actors, cal: 1, call: () => 0 } as never),
      /handler "h" has no option "cal"\. Did you mean "call"\?/,
    ],
    [({ handler }) => handler("h", { actors: [], call: () => 0 }), /actors: expected at least one actor/],
    [
      ({ handler }) => handler("h", { actors: ["alice"] as never, call: () => 0 }),
      /expected an actor from world\.actors/,
    ],
    [({ handler }, _, actors) => handler("h", { actors, weight: 0, call: () => 0 }), /handler "h": weight/],
    [
      ({ handler }, _, actors) => handler("h", { actors, args: fc.record({}) as never, call: () => 0 }),
      /args: expected a function/,
    ],
    [
      ({ handler }, _, actors) => handler("h", { actors, args: () => fc.nat() as never, call: () => 0 }),
      /must draw a record/,
    ],
    [
      ({ handler }, _, actors) => handler("h", { actors, args: () => fc.record({ d: fc.date() }), call: () => 0 }),
      /argument "d".*cannot spell/,
    ],
    [
      ({ handler }, _, actors) => handler("h", { actors, when: () => 1 as never, call: () => 0 }),
      /returned 1, not a boolean/,
    ],
    [({ configure }) => configure({ step: 3 } as never), /configure has no option "step"\. Did you mean "steps"\?/],
    [({ configure }) => configure({ steps: [5, 1] }), /configure: steps/],
    [({ configure }) => configure({ ttl: "testnet" }), /must come before anything is deployed/],
    [({ world }) => world.actors("lab"), /duplicate name: an actor or contract "lab"/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(() => adding(mistake), message);
});
