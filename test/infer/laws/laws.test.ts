// Laws are learned from, and judged on, ledgers that are only numbers.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Law } from "../../../engine/contract/index.js";
import { judgeLaw, keyOf, lawsIn, lawText } from "../../../engine/infer/laws/index.js";
import { type Measure, SampledStep } from "../../../engine/infer/laws/sample.js";

/** By a path such as `Total` or `Share.alice`, or `held` for the contract's holding. */
type State = Record<string, bigint>;

const NOW = { ledger: 1000, timestamp: 2_000_000_000n };

function placeOf(name: string) {
  const [field, binding = ""] = name.split(".");
  const quantity: any = field === "held" ? { holder: "c", token: "t" } : ["c", field, ...(binding ? ["*"] : [])];
  const key = keyOf(quantity);
  const measure: Measure = { quantity, contract: "c", name: field, isPersonal: !!binding, isWide: true, shape: key };
  return { key, binding, measure };
}

function valuesOf(state: State) {
  const values = new Map<string, Map<string, bigint>>();
  for (const [name, value] of Object.entries(state)) {
    const { key, binding } = placeOf(name);
    values.set(key, new Map(values.get(key)).set(binding, value));
  }
  return values;
}

function stepOf(name: string, before: State, update: State) {
  const changes = new Map<string, any[]>();
  for (const [place, after] of Object.entries(update)) {
    const { key, binding } = placeOf(place);
    if (after !== before[place])
      changes.set(key, [...(changes.get(key) ?? []), { binding, before: before[place], after }]);
  }
  const call = { contract: "c", function: name, isAdmins: false, tokens: [] };
  return new SampledStep(call, NOW, changes, valuesOf({ ...before, ...update }));
}

/** Each function is called on the starting state with several amounts. */
function learned(start: State, functions: Record<string, (amount: bigint) => State>) {
  const amounts = [1100n, 2300n, 3700n, 5300n, 7100n, 9700n, 9900n];
  const steps = Object.entries(functions).flatMap(([name, update]) =>
    amounts.map((it) => stepOf(name, start, update(it))),
  );
  const measures = new Map(Object.keys(start).map((name) => [placeOf(name).key, placeOf(name).measure]));
  const laws = lawsIn({ measures, initial: valuesOf(start), steps });
  return laws.map((law) => lawText(law, (text) => text) + (law.warns === false ? ", quietly" : ""));
}

const M = 1_000_000n;
const bank = { Total: M, "Share.a": M };
const both = (by: bigint) => ({ Total: M + by, "Share.a": M + by });
const inAndOut = { deposit: both, withdraw: (amount: bigint) => both(-amount) };
const recordOnly = (amount: bigint) => ({ "Share.a": M + amount });

test("a total that one function forgets is a law, and one that two forget is none", () => {
  assert.deepEqual(learned(bank, { ...inAndOut, gift: recordOnly }), ["c.Total is the sum of c.Share.*"]);
  assert.deepEqual(learned(bank, { ...inAndOut, gift: recordOnly, bonus: recordOnly }), []);
});

test("a total that has only risen may be of all that came in, and does not warn", () => {
  const laws = learned(bank, { deposit: both, withdraw: (amount) => recordOnly(-amount) });
  assert.ok(laws.includes("c.Total is the sum of c.Share.*, quietly"), laws.join());
});

test("holdings cover the records, and a contract that lends is not warned of", () => {
  const start = { held: M, "Share.a": M, "Debt.a": 0n };
  const move = (by: bigint) => ({ held: M + by, "Share.a": M + by });
  const functions = { deposit: move, withdraw: (amount: bigint) => move(-amount) };
  assert.deepEqual(learned(start, functions), ["c's t covers c.Share.*"]);
  const borrow = (amount: bigint) => ({ held: M - amount, "Debt.a": amount / 2n });
  assert.deepEqual(learned(start, { ...functions, borrow }), ["c's t covers c.Share.*, quietly"]);
});

test("assets that equal the shares for now are not taken for their total", () => {
  const start = { Shares: M, Pot: M, "Share.a": M };
  const move = (by: bigint) => ({ Shares: M + by, Pot: M + by, "Share.a": M + by });
  const laws = learned(start, { deposit: move, withdraw: (amount) => move(-amount) });
  assert.deepEqual(laws, ["c.Shares is the sum of c.Share.*"]);
});

test("a payout that a surplus hides still counts towards a law", () => {
  const start = { held: 2n * M, "Grant.a": M, "Paid.a": 0n };
  const grant = (by: bigint) => ({ held: 2n * M + by, "Grant.a": M + by });
  const claim = (by: bigint) => ({ held: 2n * M - by, "Paid.a": by });
  assert.deepEqual(learned(start, { grant, claim }), ["c's t covers c.Grant.* - c.Paid.*"]);
});

test("a share's worth, a product and an index are learned where they move one way", () => {
  const vault = { ...bank, Assets: 3n * M };
  const atPrice = (by: bigint) => ({ ...both(by), Assets: 3n * (M + by) });
  const ofVault = learned(vault, { deposit: atPrice, withdraw: (amount) => atPrice(-amount) });
  assert.ok(ofVault.includes("c.Assets per c.Total never falls"), ofVault.join());

  const trade = (by: bigint) => ({ X: M + by, Y: (4n * M * M) / (M + by) + 1n });
  const pair = { X: M, Y: 4n * M };
  assert.deepEqual(learned(pair, { sell: trade, buy: (amount) => trade(-amount) }), ["c.X times c.Y never falls"]);
  const atOneForOne = (by: bigint) => ({ X: M + by, Y: 4n * M - by });
  assert.deepEqual(learned(pair, { sell: atOneForOne, buy: (amount) => atOneForOne(-amount) }), []);

  const accrue = (amount: bigint) => ({ Index: M + amount });
  assert.deepEqual(learned({ Index: M }, { stake: accrue, claim: accrue }), ["c.Index never falls, quietly"]);
  const many = Object.fromEntries(["a", "b", "c", "d", "e", "f"].map((name) => [name, accrue]));
  assert.deepEqual(learned({ Index: M }, many), ["c.Index never falls"]);
});

test("a cap is learned only where a number comes close to it", () => {
  const functions = { mint: (amount: bigint) => ({ "Share.a": amount }) };
  assert.deepEqual(learned({ Cap: 10_000n, "Share.a": 0n }, functions), ["c.Share.* stays within c.Cap"]);
  assert.deepEqual(learned({ Cap: M, "Share.a": 0n }, functions), []);
});

const path = (field: string, ...rest: string[]) => ["c", field, ...rest] as const;
const SOON = NOW.timestamp + 100n;
const JUDGED: [Law<string>, start: State, kept: State, broken: State][] = [
  [{ kind: "sum", total: path("Total"), of: [path("Share", "*")] }, bank, both(5n), { Total: M + 5n }],
  [
    { kind: "covers", total: { holder: "c", token: "t" }, of: [path("Total")] },
    { held: M + 5n, Total: M },
    { held: M },
    { held: M - 1n },
  ],
  [{ kind: "rises", value: path("Index") }, { Index: 5n }, { Index: 6n }, { Index: 4n }],
  [{ kind: "deadline", value: path("End") }, { End: SOON }, { End: SOON + 1n }, { End: SOON - 1n }],
  [
    { kind: "worth", assets: path("X"), shares: path("Y") },
    { X: 30n, Y: 10n },
    { X: 34n, Y: 11n },
    { X: 32n, Y: 11n },
  ],
  [
    { kind: "product", of: [path("X"), path("Y")] },
    { X: 10n, Y: 10n },
    { X: 20n, Y: 5n },
    { X: 20n, Y: 4n },
  ],
  [
    { kind: "cap", value: path("Debt", "*"), per: path("Pledge", "*"), scale: 100n, cap: path("Most") },
    { Most: 50n, "Debt.a": 40n, "Pledge.a": 100n },
    { "Debt.a": 50n },
    { "Pledge.a": 70n },
  ],
];

for (const [law, start, kept, broken] of JUDGED) {
  test(`a law of the kind ${law.kind} tells a step that keeps it from one that breaks it`, () => {
    assert.equal(judgeLaw(law as never, stepOf("f", start, kept)), "kept");
    assert.equal(typeof judgeLaw(law as never, stepOf("f", start, broken)), "object");
    assert.equal(judgeLaw(law as never, stepOf("f", start, { Other: 1n })), undefined);
  });
}

test("a learned sum excuses shares that the first deposit locks, and a shortfall that was already there", () => {
  const law = { kind: "sum", total: path("Total"), of: [path("Share", "*")], held: 9 } as const;
  assert.equal(judgeLaw(law, stepOf("f", {}, { ...bank, Total: M + 1000n })), undefined);
  assert.equal(typeof judgeLaw(law, stepOf("f", { ...bank, Total: M + 1000n }, { Total: M })), "object");
  assert.equal(judgeLaw(law, stepOf("f", { ...bank, Total: M - 1n }, { Total: M - 5n })), undefined);
});
