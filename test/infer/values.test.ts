// The ranked candidates of a form, and the arguments that the solver makes of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import type { AddressRules, Form } from "../../engine/contract/index.js";
import { asParticipant } from "../../engine/core/chain/participant.js";
import { type Assignment, LIKELIEST, solveArguments } from "../../engine/infer/solver/index.js";
import { type ArgumentSources, chooseArguments, fit } from "../../engine/infer/values/index.js";
import * as forms from "../support/forms.js";

const { ADDRESS, bytes, conforms, FLAG, I128, list, named, optional, record, SIDE, TEXT, U32, U64, union, WORD } =
  forms;

const NOW = { ledger: 1000, timestamp: 1_700_000_000n };
const WEEK = 604_800;
const SOMEONE = `0x${"ab".repeat(20)}`;
const sources: ArgumentSources = {
  now: NOW,
  candidatesFor: (form) => (form.kind === "address" ? { candidates: [SOMEONE] } : undefined),
};

const choose = (inputs: Record<string, Form>, assignment = LIKELIEST, from = sources) =>
  chooseArguments(named(inputs), assignment, from);

test("the likeliest value of a leaf follows from its form and its name, in any style", () => {
  const table: [string, Form, unknown][] = [
    ["decimals", U32, 7],
    ["feeBps", U32, 30],
    ["min_amount_out", I128, 1n],
    ["maxSupply", I128, 10n ** 15n],
    ["maxSupply", forms.integer(8), 100],
    ["amount", I128, 10n ** 9n],
    ["deadline", U64, NOW.timestamp + BigInt(WEEK)],
    ["deadline", U32, NOW.ledger + WEEK / 5],
    ["startTime", U64, NOW.timestamp],
    ["x", { ...U64, measures: "duration" }, 86_400n],
    ["x", U64, 100n],
    ["enabled", FLAG, true],
    ["isPaused", FLAG, false],
    ["symbol", WORD, "TKN"],
    ["side", SIDE, 1],
    ["salt", bytes(2), Buffer.of(1, 1)],
  ];
  for (const [name, form, likeliest] of table) assert.deepEqual(choose({ [name]: form }).args[name], likeliest, name);
});

test("the parts of one call agree: weights make a whole, times come in order, and a list's items differ", () => {
  const inputs = { weights: list(I128), names: list(TEXT), unlock_at: U64, end_at: U64 };
  assert.deepEqual(choose(inputs, new Map([["(lengths)", { rank: 2 }]])).args, {
    weights: [3_333_334n, 3_333_333n, 3_333_333n],
    names: ["example", "example1", "example2"],
    unlock_at: NOW.timestamp + BigInt(WEEK),
    end_at: NOW.timestamp + BigInt(2 * WEEK),
  });
});

test("each choice is a parameter under its path, and a union's case decides which there are", () => {
  const inputs = { terms: record({ fee: optional(U32), asset: union({ Native: [], Token: [ADDRESS] }) }) };
  const idsOf = (assignment: Assignment) => choose(inputs, assignment).parameters.map(({ id }) => id);
  assert.deepEqual(idsOf(LIKELIEST), ["terms.fee?", "terms.fee", "terms.asset|"]);
  const changed: Assignment = new Map(["terms.fee?", "terms.asset|"].map((id) => [id, { rank: 1 }]));
  assert.deepEqual(idsOf(changed), ["terms.fee?", "terms.asset|", "terms.asset.Token"]);
  assert.deepEqual(choose(inputs, changed).args, {
    terms: { fee: undefined, asset: { tag: "Token", values: [SOMEONE] } },
  });
});

test("a caller's own candidates take the place of a leaf's or of a whole list's, and may change together", () => {
  const own: ArgumentSources = {
    now: NOW,
    candidatesFor(form, { name }, likely) {
      if (form.kind === "list") return { candidates: [[0n, 0n]] };
      return { candidates: [name, ...likely], sharedId: "both" };
    },
  };
  const inputs = { floors: list(I128), symbol: WORD, title: TEXT };
  assert.deepEqual(choose(inputs, LIKELIEST, own).args, { floors: [0n, 0n], symbol: "symbol", title: "title" });
  const second = choose(inputs, new Map([["both", { rank: 1 }]]), own);
  assert.deepEqual(second.args, { floors: [0n, 0n], symbol: "TKN", title: "example" });
});

test("no call is made if an argument cannot be made up", () => {
  const none: ArgumentSources = { now: NOW, candidatesFor: () => undefined };
  const attempt = () => assert.fail("it was called");
  assert.equal(solveArguments(named({ to: ADDRESS }), none, attempt, { mostTries: 9 }), undefined);
});

test("the solver puts a compared value in a nested field, as the form spells it", () => {
  const attempt = ({ terms }: any) => ({
    effects: { error: undefined, progress: 1 },
    isAccepted: terms.code === 977,
    comparisons: () => [{ left: BigInt(terms.code), right: 977n, isEquality: true }],
  });
  const inputs = named({ terms: record({ amount: I128, code: U32 }) });
  assert.deepEqual(solveArguments(inputs, sources, attempt, { mostTries: 1 })?.args, {
    terms: { amount: 10n ** 9n, code: 977 },
  });
});

test("every candidate of every parameter gives a value of the form", () => {
  const law = fc.property(forms.anyName, forms.anyForm, (name, form) => {
    for (const { id, candidates } of choose({ [name]: form }).parameters) {
      for (const rank of candidates.keys())
        assert.ok(conforms(choose({ [name]: form }, new Map([[id, { rank }]])).args[name], form), `${id} ${rank}`);
    }
  });
  fc.assert(law, { seed: 1, numRuns: 100 });
});

test("a type that contains itself ends, and one that has no value is left out", () => {
  const tree = forms.recursive((self) => record({ children: list(self), next: optional(self) }));
  const sum = forms.recursive((self) => union({ Add: [self, self], Number: [U32] }));
  const endless = forms.recursive((self) => record({ a: self, b: self, c: self, d: self }));
  const { args, isComplete } = choose({ tree, sum, endless });
  assert.deepEqual(
    [conforms(args.tree, tree), conforms(args.sum, sum), "endless" in args, isComplete],
    [true, true, false, false],
  );
});

test("a value that was found elsewhere is fitted to a form, or turned down", () => {
  const alice = asParticipant({}, { name: "alice", address: SOMEONE });
  const rules = {
    isAddress: (value: unknown) => value === SOMEONE,
    bytesOf: (address: string) => Buffer.from(address.slice(2), "hex"),
  } as unknown as AddressRules;
  const table: [unknown, Form, unknown][] = [
    [5, I128, 5n],
    [-1n, U64, undefined],
    [2n ** 32n, U32, undefined],
    ["5", U32, undefined],
    ["two words", TEXT, "two words"],
    ["two words", WORD, undefined],
    [5n, SIDE, "Sell"],
    ["Buy", SIDE, "Buy"],
    [2, SIDE, undefined],
    [Buffer.of(1), bytes(2), undefined],
    [SOMEONE, ADDRESS, SOMEONE],
    ["alice", ADDRESS, undefined],
    [alice, TEXT, SOMEONE],
    [alice, WORD, undefined],
    [alice, bytes(2), Buffer.of(0xab, 0xab)],
    [alice, bytes(32), Buffer.concat([Buffer.alloc(12), Buffer.alloc(20, 0xab)])],
    [alice, bytes(64), undefined],
  ];
  assert.deepEqual(
    table.map(([value, form]) => fit(value, form, rules)),
    table.map(([, , fitted]) => fitted),
  );
});
