// Random values of a form: any of them, and those that are likely in a contract's present state.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc, { type Arbitrary } from "fast-check";
import type { Form } from "../../../engine/contract/index.js";
import { ScriptedRandom, valuesOf } from "../../../engine/core/guide/script.js";
import { spell } from "../../../engine/core/index.js";
import { randomFrom } from "../../../engine/core/values/random.js";
import { anyOf, isDrawable, liveArguments } from "../../../engine/infer/values/index.js";
import * as forms from "../../support/forms.js";
import { setUpInMemory, tokenCode } from "../../support/memory-chain/index.js";

const { ADDRESS, conforms, I128, list, optional, record, U32, U64, union, UNTYPED } = forms;
const SOMEONE = `0x${"ab".repeat(20)}`;

/** Alice has a deposit of 4242 and bob one of 999, and order 31337 exists. */
function withLive<T>(inputs: Record<string, Form>, use: (live: (given?: object) => Arbitrary<any>, all: any) => T): T {
  return setUpInMemory(({ world }) => {
    const [alice, bob] = world.actors("alice", "bob");
    const token = world.deploy("token", tokenCode());
    const contract = world.deploy(
      "vault",
      {
        construct: {
          inputs: { alice: ADDRESS, bob: ADDRESS },
          run(env, args) {
            env.set(["deposits", args.alice], 4242n);
            env.set(["deposits", args.bob], 999n);
            env.set(["orders", 31_337n], true);
          },
        },
        functions: { act: { inputs, run: () => undefined } },
      },
      { alice, bob },
    );
    const live = liveArguments(world, { actors: [alice, bob], tokens: [token] });
    return use((given) => live(contract, "act", alice, given), { alice, token, now: world.now });
  });
}

/** Each draw, and the first few values that it shrinks to. */
function drawsAndShrinks(arbitrary: Arbitrary<unknown>, count = 5): unknown[] {
  return Array.from({ length: count }, (_, seed) => arbitrary.generate(randomFrom(seed), undefined)).flatMap(
    ({ value, context }) => [value, ...[...arbitrary.shrink(value, context).take(4)].map((it) => it.value)],
  );
}

test("any value of a form, and what it shrinks to, is of the form", () => {
  const law = fc.property(forms.anyForm, (form) => {
    for (const value of drawsAndShrinks(anyOf(form, [SOMEONE]) as Arbitrary<unknown>))
      assert.ok(conforms(value, form), spell(value));
  });
  fc.assert(law, { seed: 1, numRuns: 150 });
});

test("a live value of a form, and what it shrinks to, is of the form", () => {
  const law = fc.property(forms.anyName, forms.anyForm, (name, form) => {
    for (const args of withLive({ [name]: form }, (live) => drawsAndShrinks(live())))
      assert.ok(conforms(args, record({ [name]: form })), spell(args));
  });
  fc.assert(law, { seed: 1, numRuns: 150 });
});

test("the choices that a corpus records give the same live value again", () => {
  const law = fc.property(forms.anyName, forms.anyForm, (name, form) =>
    withLive({ [name]: form }, (live) => {
      const recording = new ScriptedRandom(randomFrom(1));
      const { value } = live().generate(recording, undefined);
      const replaying = new ScriptedRandom(randomFrom(2), valuesOf(recording.made));
      assert.equal(spell(live().generate(replaying, undefined).value), spell(value));
    }),
  );
  fc.assert(law, { seed: 1, numRuns: 100 });
});

test("draws of a type that contains itself end", () => {
  const tree = forms.recursive((self) => record({ children: list(self), next: optional(self) }));
  const sum = forms.recursive((self) => union({ Add: [self, self], Number: [U32] }));
  for (const form of [tree, sum]) {
    const any = drawsAndShrinks(anyOf(form, []) as Arbitrary<unknown>);
    const live = withLive({ x: form }, (draw) => drawsAndShrinks(draw().map(({ x }) => x)));
    assert.ok([...any, ...live].every((value) => conforms(value, form)));
  }
});

test("a form can be drawn unless every value of it needs an untyped one, or has no end", () => {
  const table: [Form, boolean][] = [
    [UNTYPED, false],
    [record({ a: U32, b: UNTYPED }), false],
    [list(UNTYPED), true],
    [optional(UNTYPED), true],
    [union({ A: [UNTYPED], B: [] }), true],
    [forms.recursive((self) => record({ a: self, b: self })), false],
  ];
  assert.deepEqual(
    table.map(([form]) => isDrawable(form)),
    table.map(([, drawable]) => drawable),
  );
});

test("a parameter's name and the contract's state set the odds of its live values", () => {
  const inputs = { amount: I128, orderId: U64, minOut: I128, deadline: U64, tokenIn: ADDRESS, to: ADDRESS };
  withLive(inputs, (live, { token, now }) => {
    const draws = fc.sample(live(), { seed: 1, numRuns: 400 });
    const table: [string, (args: any) => boolean, least: number, most: number][] = [
      ["the actor's own deposit", ({ amount }) => amount === 4242n, 10, 30],
      ["another's deposit", ({ amount }) => amount === 999n, 0.5, 6],
      ["an id that is stored", ({ orderId }) => orderId === 31_337n, 35, 60],
      ["no floor", ({ minOut }) => minOut === 0n, 60, 85],
      [
        "a time within a year",
        ({ deadline }) => deadline >= now.timestamp && deadline < now.timestamp + 32_000_000n,
        80,
        96,
      ],
      ["a token for a token", ({ tokenIn }) => tokenIn === token, 90, 100],
      ["a token for a person", ({ to }) => to === token, 0, 4],
    ];
    for (const [what, holds, least, most] of table) {
      const percent = draws.filter(holds).length / 4;
      assert.ok(percent >= least && percent <= most, `${what}: ${percent}%`);
    }
  });
});

test("a given value or arbitrary is used, an untyped parameter is left out, and a wrong name is an error", () => {
  withLive({ amount: I128, to: ADDRESS, data: UNTYPED }, (live, { alice }) => {
    const [args] = fc.sample(live({ amount: fc.constant(5n), to: alice }), 1);
    assert.deepEqual(args, { amount: 5n, to: alice });
    assert.throws(() => live({ amout: 1n }), /act has no parameter "amout"\. Did you mean "amount"\?/);
  });
});
