// Values for a parameter whose type the contract does not declare.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Form } from "../../../engine/contract/index.js";
import { findUnspellable } from "../../../engine/core/values/spell.js";
import { encode, fc, liveArguments } from "../../../engine/index.js";
import { isDrawable, placeOfParameter, rankingContext, untypedCandidates } from "../../../engine/infer/values/index.js";
import { ADDRESS, FLAG, I128, named, record, TEXT, U32 } from "../../support/forms.js";
import { build, fuzz, inSetUp, story } from "../../support/in-process.js";
import { assertShares, READ, staged, struct } from "./support.js";

const Limits = { ...record({ cap: U32 }), typeName: "Limits" };
const types = named({ u32: U32, i128: I128, Address: ADDRESS, String: TEXT, bool: FLAG, Limits });
const untyped = (typeName = "Val") => ({ kind: "other", sample: undefined, isUntyped: true, types, typeName }) as const;
const typeOf = (value: object | undefined) => Object.keys(value ?? { nothing: 0 })[0];

test("the solver's first candidate has the type that the name or the alias suggests", () => {
  const context = rankingContext({ ledger: 1, timestamp: 0n });
  const candidates = (name: string, alias?: string) =>
    untypedCandidates(untyped(alias), placeOfParameter(name), context, ["someone"]) as any[];
  const table: [name: string, alias: string | undefined, first: unknown][] = [
    ["data", undefined, undefined],
    ["amount", undefined, { i128: 10n ** 9n }],
    ["x", "TokenId", { u32: 2 }],
    ["admin", "Who", { Address: "someone" }],
    ["new_limits", "Params", { u32: 1e9 }],
  ];
  assert.deepEqual(
    table.map(([name, alias]) => candidates(name, alias)[0]),
    table.map(([, , first]) => first),
  );
  assert.deepEqual(candidates("data").map(typeOf), ["nothing", ...types.map(({ name }) => name)]);
});

test("draws favour the type that the name suggests, or that is stored under it", () => {
  const inputs: Record<string, Form> = { recipient: untyped(), motto: untyped() };
  const { draw } = staged({ inputs, stored: () => [["Config", struct({ motto: "onward" })]] });
  assert.ok(isDrawable(record(inputs)));
  assertShares(draw(), [
    ["by name", (it) => typeOf(it.recipient) === "Address", 55, 80],
    ["by storage", (it) => typeOf(it.motto) === "String", 55, 80],
    ["nothing", (it) => it.motto === undefined, 5, 20],
  ]);
});

test("a Val takes plain data under its type's exact name, and is empty if it is left out", () => {
  inSetUp(({ world }) => {
    const { echo_val: echo } = world.deploy("types", "types.wasm");
    assert.deepEqual(
      [
        { value: { u32: 1 } },
        { value: { "Vec<i128>": [1] } },
        { value: { Shape: { tag: "Circle", values: [2n] } } },
        {},
      ].map((args) => echo(args)),
      [1, [1n], ["Circle", 2n], undefined],
    );
    assert.throws(() => echo({ value: { u32: -1 } }), /argument value\.u32: -1 is outside u32/);
    for (const value of [{ string: "a" }, { u32: 1, i32: 1 }, {}]) assert.throws(() => echo({ value }), /expected Val/);
  });
});

test("each drawn Val can be spelled and passed, and most have the type of one that was accepted", () => {
  let all: any;
  const { suite } = build(({ world }) => {
    const [alice] = world.actors("alice");
    const types = world.deploy("types", "types.wasm");
    all = { types, arbitrary: liveArguments(world, { actors: [alice] })(types, "echo_val", alice) };
  });
  const { stage } = suite;
  const draw = (): any[] => stage.within(READ, () => fc.sample(all.arbitrary, { seed: 1, numRuns: 300 }));
  const draws = draw();
  for (const { value } of draws) {
    assert.equal(findUnspellable(value), undefined);
    assert.ok(encode(all.types, "Val", value).xdr.length > 0 && all.arbitrary.canShrinkWithoutContext({ value }));
  }
  assert.ok(new Set(draws.map(({ value }) => typeOf(value))).size > 12);
  // A repro may leave it out.
  assert.ok(all.arbitrary.canShrinkWithoutContext({}));

  const call = { contract: "another", function: "keep", events: [] } as any;
  stage.lastAccepted = { call, args: { value: { Symbol: "a" } }, returned: undefined, previous: undefined };
  assertShares(draw(), [["a symbol", ({ value }) => typeOf(value) === "Symbol", 65, 95]]);
});

test("a finding that needs a Val of one type shows it as plain data", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const actors = world.actors("alice");
    const types = world.deploy("types", "types.wasm");
    const live = liveArguments(world, { actors });
    handler("echo", {
      actors,
      args: (actor) => live(types, "echo_val", actor),
      call: (_, args) => types.echo_val(args),
    });
    invariant("small", ({ step }) => step?.args.value === undefined || !((step.args.value as any).i128 > 41n));
  });
  assert.deepEqual(story(findings[0]), ["alice echo(value: {i128: 42n})"]);
});
