// Fields that are filled together from one stored record.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { ScriptedRandom, valuesOf } from "../../../engine/core/guide/script.js";
import { addressOf, spell } from "../../../engine/core/index.js";
import { randomFrom } from "../../../engine/core/values/random.js";
import { anyOf } from "../../../engine/infer/values/index.js";
import * as forms from "../../support/forms.js";
import { assertShares, READ, staged, struct } from "./support.js";

const { ADDRESS, I128, TEXT, U64 } = forms;

test("an exit takes the amount and the time of one deposit, mostly the actor's own", () => {
  const deposits = (first: bigint) =>
    [0n, 1n, 2n].map((at) => struct({ size: first + at * 100n, opened_at: 7000n + first + at }));
  const { draw } = staged({
    inputs: { deposit_size: I128, opened_at: U64 },
    stored: ({ alice, bob }) => [
      [["Deposits", addressOf(alice)], struct({ total: 3333n, items: deposits(1011n) })],
      [["Deposits", addressOf(bob)], struct({ total: 6366n, items: deposits(2022n) })],
    ],
  });
  const isOneOf = (first: bigint) => (args: any) =>
    deposits(first).some((it) => it.get("size") === args.deposit_size && it.get("opened_at") === args.opened_at);
  assertShares(draw(), [
    ["one of alice's", isOneOf(1011n), 28, 55],
    ["one of bob's", isOneOf(2022n), 1, 12],
    ["the right time with another amount", (it) => it.opened_at === 8011n && it.deposit_size !== 1011n, 2, 15],
  ]);
});

test("a release takes a text id from a record's key, and a signer and a token from its fields", () => {
  const { draw, alice, bob, b, d } = staged({
    inputs: { job: TEXT, approver: ADDRESS, currency: ADDRESS },
    stored: ({ alice, bob, b, d }) => [
      [["Escrow", "job-17"], struct({ approver: addressOf(bob), token: addressOf(d), amount: 5n })],
      [["Escrow", "job-99"], struct({ approver: addressOf(alice), token: addressOf(b), amount: 6n })],
    ],
  });
  assertShares(draw(), [
    ["the actor's", (it) => it.job === "job-99" && it.approver === alice && it.currency === b, 35, 65],
    ["a stranger's", (it) => it.job === "job-17" && it.approver === bob && it.currency === d, 2, 15],
  ]);
});

test("a key that is a struct gives its fields, and a related contract's records count too", () => {
  const key = ["Message", struct({ channel: "north", sequence_id: 90_210n })] as const;
  const { draw } = staged({ inputs: { sequence_id: U64, channel: TEXT }, storedElsewhere: () => [[key, true]] });
  assertShares(draw(), [["both", (it) => it.channel === "north" && it.sequence_id === 90_210n, 10, 35]]);
});

test("a function that opens records mostly gets new values, and one that closes them stored ones", () => {
  const inputs = { order_id: U64, memo: TEXT };
  const shareOfStored = (opener: string) => {
    const open = { inputs, run: (env: any, args: any) => env.set(["Order", args.order_id], struct(args)) };
    const { draw } = staged({
      inputs,
      functions: { [opener]: open },
      setUp: ({ contract }) => contract[opener]({ order_id: 4711n, memo: "rent" }),
    });
    return draw().filter((it) => it.order_id === 4711n && it.memo === "rent").length;
  };
  assert.ok(shareOfStored("act") < 0.75 * shareOfStored("open"));
});

test("whatever is stored under a parameter's name, a draw is of its form, can be shrunk and can be made again", () => {
  const law = fc.property(forms.anyName, forms.anyForm, forms.anyForm, (name, form, otherForm) => {
    const valueOf = (of: typeof form, who: string) => anyOf(of, [who])?.generate(randomFrom(1), undefined).value;
    const { stage, arbitrary } = staged({
      inputs: { [name]: form, order_id: U64 },
      stored: ({ alice }) =>
        [form, otherForm].map((it, at) => [["Order", BigInt(at)], struct({ [name]: valueOf(it, addressOf(alice)) })]),
    });
    stage.within(READ, () => {
      for (let seed = 0; seed < 6; seed++) {
        const recording = new ScriptedRandom(randomFrom(seed));
        const { value } = arbitrary().generate(recording, undefined);
        assert.ok(forms.conforms(value, forms.record({ [name]: form, order_id: U64 })), spell(value));
        assert.ok(arbitrary().canShrinkWithoutContext(value), spell(value));
        const replaying = new ScriptedRandom(randomFrom(99), valuesOf(recording.made));
        assert.equal(spell(arbitrary().generate(replaying, undefined).value), spell(value));
      }
    });
  });
  fc.assert(law, { seed: 1, numRuns: 120 });
});
