import assert from "node:assert/strict";
import { test } from "node:test";
import {
  advance,
  amount,
  attempt,
  fc,
  type HandlerOptions,
  type LoggedStep,
  Refusal,
  type SuiteContext,
} from "../../engine/index.js";
import { fuzz, laboratory, story } from "../support/in-process.js";

type Cast = ReturnType<typeof laboratory> & { paid: { value: bigint } };

/** Takes one step, and gives it with the state that it left. */
function oneStep(options: (cast: Cast) => Partial<HandlerOptions> & Pick<HandlerOptions, "call">) {
  let after: { step: LoggedStep; total: bigint; paid: bigint; ledger: number } | undefined;
  const verdict = fuzz(
    ({ world, handler, invariant, configure }) => {
      configure({ advance: advance.fixed(1) });
      const cast = { ...laboratory(world), paid: world.ghost(0n) };
      handler("h", { actors: cast.alice, ...options(cast) });
      invariant("look", ({ step }) => {
        if (step) after ??= { step, total: cast.lab.total(), paid: cast.paid.value, ledger: world.now.ledger };
        return true;
      });
    },
    { cases: 1, steps: 1 },
  );
  assert.ok(after);
  return { ...after, kind: after.step.outcome.kind, violation: verdict.findings.at(0)?.violation, verdict };
}

test("each way for a step to end has its kind, and only the last three are violations", () => {
  const endings: [(cast: Cast) => unknown, string, string | undefined][] = [
    [({ lab }) => lab.add({ amount: 1n }), "success", undefined],
    [({ lab }) => lab.refuse(), "contract_error", undefined],
    [({ lab }) => lab.admin_add({ amount: 1n }), "unauthorized", undefined],
    [() => undefined, "no_call", undefined],
    [({ lab }) => lab.divide({ dividend: 1, divisor: 0 }), "panic", "panic"],
    [({ lab }) => lab.keep_many({ count: 300 }), "over_limit", "over_limit"],
    [({ lab }) => lab.add({ amuont: 1n }), "handler_error", "handler_error"],
  ];
  for (const [call, kind, violation] of endings) {
    const result = oneStep((cast) => ({ call: () => call(cast) }));
    assert.deepEqual([result.kind, result.violation?.kind], [kind, violation]);
  }
});

test("a refusal rolls back the step's earlier calls and ghost changes, and its gap stays", () => {
  const { total, paid, ledger, step } = oneStep(({ lab, paid }) => ({
    call() {
      paid.value += lab.add({ amount: 5n });
      lab.refuse();
    },
  }));
  assert.deepEqual([total, paid, ledger], [0n, 0n, 1001]);
  assert.deepEqual(
    step.calls.map((call) => [call.function, call.rolledBack]),
    [
      ["add", true],
      ["refuse", false],
    ],
  );
  assert.deepEqual([step.storage, step.outcome.error?.name, step.outcome.error?.code], [[], "Refused", 1]);
});

test("attempt rolls back its own part of a step, and the step goes on", () => {
  const { kind, total, paid, step } = oneStep(({ lab, paid }) => ({
    call() {
      lab.add({ amount: 1n });
      const { ok, error } = attempt(() => {
        paid.value = lab.add({ amount: 10n });
        lab.refuse();
      });
      return [ok, error?.name, attempt(() => lab.add({ amount: 100n })).value];
    },
  }));
  assert.deepEqual([kind, total, paid, step.outcome.value], ["success", 101n, 0n, [false, "Refused", 101n]]);
});

test("a step whose only work was refused is no success, even if it read something first", () => {
  assert.equal(
    oneStep(({ lab }) => ({ call: () => [lab.total(), attempt(() => lab.refuse())] })).kind,
    "contract_error",
  );
});

test("writing a value that was already there is work", () => {
  const same = { slot: 0, value: 1 };
  const { status } = fuzz(({ world, handler }) => {
    const { alice, lab } = laboratory(world);
    handler("h", { actors: alice, expect: "success", call: () => [attempt(() => lab.refuse()), lab.keep(same)] });
  });
  assert.equal(status, "held");
});

test("a trap is a finding even when the handler catches it", () => {
  const { violation, total } = oneStep(({ lab }) => ({
    call() {
      lab.add({ amount: 1n });
      assert.throws(() => lab.divide({ dividend: 1, divisor: 0 }), Refusal);
    },
  }));
  assert.deepEqual([violation?.kind, total], ["panic", 0n]);
});

test('panics: "reject" makes a trap an ordinary refusal, on a handler or on the suite', () => {
  const call =
    ({ lab }: Pick<Cast, "lab">) =>
    () =>
      lab.divide({ dividend: 1, divisor: 0 });
  const { kind, violation } = oneStep((cast) => ({ panics: "reject", call: call(cast) }));
  assert.deepEqual([kind, violation], ["contract_error", undefined]);
  const { findings } = fuzz(
    ({ world, handler, configure }) => {
      configure({ panics: "reject" });
      const cast = laboratory(world);
      handler("lenient", { actors: cast.alice, call: call(cast) });
      handler("strict", { actors: cast.alice, panics: "violation", call: call(cast) });
    },
    { cases: 8 },
  );
  assert.deepEqual(
    findings.map(({ violation }) => violation.source),
    ["strict"],
  );
});

test("expect makes any other outcome a violation", () => {
  const cases: [HandlerOptions["expect"], string, string | undefined][] = [
    ["success", "total", undefined],
    ["success", "refuse", "expected success, but lab.refuse refused with Refused (#1)"],
    ["refused", "refuse", undefined],
    ["refused", "admin_trap", undefined],
    ["refused", "total", "expected a refusal, but the step succeeded"],
    ["unauthorized", "admin_trap", undefined],
    [
      "unauthorized",
      "refuse",
      "expected a refusal for want of authorisation, but lab.refuse refused with Refused (#1)",
    ],
    ["unauthorized", "total", "expected a refusal for want of authorisation, but the step succeeded"],
    [{ error: "Refused" }, "refuse", undefined],
    [{ error: "OverCap" }, "refuse", "expected error OverCap, but lab.refuse refused with Refused (#1)"],
  ];
  for (const [expect, method, message] of cases) {
    const { violation, verdict } = oneStep(({ lab }) => ({ expect, call: () => lab[method]() }));
    const met = verdict.handlers[0].met_by?.map(({ call }) => call);
    assert.deepEqual([violation?.message, met], [message, message ? [] : [`lab.${method}`]]);
    if (violation) assert.equal(violation.kind, "unexpected_outcome");
  }
});

test("args sees the state after the gap, and an empty range skips the step", () => {
  const { handlers, status } = fuzz(({ world, handler, invariant }) => {
    const { alice, lab } = laboratory(world);
    handler("add", { actors: alice, call: () => lab.add({ amount: 3n }) });
    handler("take", {
      actors: alice,
      args: () => fc.record({ taken: amount(1n, lab.total()), at: fc.constant(world.now.ledger) }),
      call(_, { taken, at }) {
        assert.equal(at, world.now.ledger);
        lab.add({ amount: -taken });
      },
    });
    invariant("never overdrawn", () => lab.total() >= 0n);
  });
  assert.equal(status, "held");
  assert.ok(handlers[1].skipped.empty_range > 0 && handlers[1].calls > 0);
});

test("an error in args is the handler's, and is shrunk like any other", () => {
  const { findings } = fuzz(({ world, handler }) => {
    const { alice, lab } = laboratory(world);
    handler("add", { actors: alice, call: () => lab.add({ amount: 1n }) });
    handler("room", {
      actors: alice,
      args: () => fc.record({ n: fc.bigInt(lab.total(), 1n) }),
      call: () => lab.total(),
    });
  });
  assert.equal(findings[0].violation.kind, "handler_error");
  assert.match(findings[0].violation.message, /^`args` threw, so the step made no call: /);
  assert.deepEqual(story(findings[0]), ["alice add()", "alice add()", "alice room()"]);
});

test("while no handler can run, time passes until one can", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const { alice, lab } = laboratory(world);
    handler("late", { actors: alice, when: () => world.now.ledger >= 1007, call: () => lab.add({ amount: 1n }) });
    invariant("zero", () => lab.total() === 0n);
  });
  assert.deepEqual(story(findings[0]), ["+7 alice late()"]);
});

test("an expiry that switches off every handler is still seen", () => {
  const { findings } = fuzz(({ world, handler, invariant, configure }) => {
    configure({ advance: advance.fixed(5000) });
    const { alice, lab } = laboratory(world);
    lab.lend({ slot: 0, value: 1 });
    const isThere = () => lab.lent({ slot: 0 }) === 1;
    handler("use", { actors: alice, when: isThere, call: () => lab.add({ amount: 1n }) });
    invariant("there", ({ step }) => isThere() || step !== undefined);
  });
  assert.deepEqual(story(findings[0]), ["+17280  (wait)()"]);
});

test("a call in when, args, an invariant or a watch changes nothing", () => {
  const { status } = fuzz(({ world, handler, invariant, watch }) => {
    const { alice, lab } = laboratory(world);
    const meddle = () => lab.add({ amount: 1n }) === 1n;
    handler("h", {
      actors: alice,
      when: meddle,
      args: () => fc.constant({ one: meddle() }),
      call: () => lab.keep({ slot: 0, value: 0 }),
    });
    invariant("zero", () => meddle() && meddle() && lab.total() === 0n);
    watch("meddle", meddle);
  });
  assert.equal(status, "held");
});

test("a handler that alters its arguments does not alter the step", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const { alice, lab } = laboratory(world);
    handler("pop", {
      actors: alice,
      args: () => fc.record({ amounts: fc.tuple(amount(1n, 9n)) }),
      call: (_, { amounts }) => lab.add({ amount: amounts.pop() }),
    });
    invariant("zero", () => lab.total() === 0n);
  });
  assert.deepEqual(story(findings[0]), ["alice pop(amounts: [1n])"]);
});

test("weight tilts the choice of handlers", () => {
  const { handlers } = fuzz(({ world, handler }: SuiteContext) => {
    const { alice } = laboratory(world);
    handler("light", { actors: alice, call: () => undefined });
    handler("heavy", { actors: alice, weight: 100, call: () => undefined });
  });
  assert.ok(handlers[0].calls > 0 && handlers[1].calls > handlers[0].calls * 4);
});
