import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Account, contract as sdk, Keypair, MuxedAccount, StrKey } from "@stellar/stellar-sdk";
import { addressOf, anyValue, encode, fc, nameOf, type World } from "../../../engine/index.js";
import { sha256 } from "../../../engine/chains/soroban/network.js";
import { parseTypeName, typeName } from "../../../engine/chains/soroban/spec/type-names.js";
import { readWasm } from "../../../engine/chains/soroban/wasm-file.js";
import { CONTRACTS, fuzz, inSetUp, refusalOf } from "../../support/in-process.js";

const { spec } = readWasm(`${CONTRACTS}types.wasm`);
const echoes = spec.callable.filter(({ name }) => name.startsWith("echo_") && name !== "echo_val");

function withTypes(body: (types: any, alice: any, world: World) => void) {
  inSetUp(({ world }) => {
    body(world.deploy("types", "types.wasm"), world.actors("alice")[0], world);
  });
}

test("every type comes back from the contract as the value that went in", () => {
  withTypes((types, alice) => {
    const order = { amount: -5n, memo: "héllo", owner: alice.address, side: 5 };
    const muxed = new MuxedAccount(new Account(alice.address, "0"), "7").accountId();
    const values = {
      bool: true,
      u32: 2 ** 32 - 1,
      i32: -(2 ** 31),
      u64: 2n ** 64n - 1n,
      i64: -(2n ** 63n),
      u128: 2n ** 128n - 1n,
      i128: -1n,
      u256: 2n ** 256n - 1n,
      i256: -(2n ** 255n),
      timepoint: 1_767_225_600n,
      duration: 0n,
      bytes: Buffer.from([0, 1, 255]),
      bytes4: Buffer.from("abcd"),
      string: "a\0b 🌊",
      symbol: "a_symbol_of_more_than_nine",
      address: addressOf(types),
      muxed,
      option: undefined,
      vec: [1, undefined, 3],
      map: new Map([[alice.address, 9n]]),
      nested_map: new Map([["k", new Map([[-1n, Buffer.alloc(0)]])]]),
      tuple: [1, "two", [true]],
      struct: order,
      tuple_struct: [7, "seven"],
      enum: 5,
      union: { tag: "Placed", values: [order, [1, "x"]] },
      tree: { label: 1, children: [{ label: 2, children: [] }] },
      errors: ["TooBig"],
      any_errors: [{ type: "Storage", code: 3 }],
    };
    assert.deepEqual(Object.keys(values).sort(), echoes.map(({ name }) => name.slice(5)).sort());
    for (const [type, value] of Object.entries(values)) assert.deepEqual(types[`echo_${type}`]({ value }), value, type);
    assert.deepEqual(types.echo_union({ value: { tag: "Point" } }), { tag: "Point" });
    assert.deepEqual(types.echo_string({ value: Buffer.from([0xff]) }), Buffer.from([0xff]));
    assert.equal(types.nothing(), undefined);
  });
});

test("any value of any type encodes the same before and after a trip through the contract", () => {
  withTypes((types, alice) => {
    for (const { name, inputs } of echoes) {
      const type = typeName(inputs[0].type);
      const roundTrips = fc.property(anyValue(types, type, [alice, types]), (value) => {
        assert.deepEqual(encode(types, type, types[name]({ value })), encode(types, type, value));
      });
      fc.assert(roundTrips, { seed: 1, numRuns: 40 });
    }
  });
});

test("values encode to the same bytes as in @stellar/stellar-sdk", () => {
  const theirs = sdk.Spec.fromWasm(readFileSync(`${CONTRACTS}types.wasm`));
  // The SDK has no spelling for errors, and leaves the order of a map's keys to its caller.
  const comparable = echoes.filter(({ name }) => !/errors|map/.test(name));
  withTypes((types, alice) => {
    for (const { name, inputs } of comparable) {
      const type = typeName(inputs[0].type);
      const agrees = fc.property(anyValue(types, type, [alice.address, addressOf(types)]), (value) => {
        const [expected] = theirs.funcArgsToScVals(name, { value });
        assert.equal(Buffer.from(encode(types, type, value).xdr).toString("base64"), expected.toXdr("base64"));
      });
      fc.assert(agrees, { seed: 2, numRuns: 40 });
    }
  });
});

test("looser spellings are taken: actors, safe integers, names of cases, pairs, and an absent option", () => {
  withTypes((types, alice) => {
    assert.equal(types.echo_address({ value: alice }), alice.address);
    assert.equal(types.echo_i128({ value: 12 }), 12n);
    assert.equal(types.echo_u32({ value: 12n }), 12);
    assert.equal(types.echo_enum({ value: "Sell" }), 5);
    assert.equal(types.echo_option({}), undefined);
    assert.equal(types.echo_option({ value: null }), undefined);
    const unordered = [
      [types, 1n],
      [alice, 2n],
    ];
    assert.deepEqual([...types.echo_map({ value: unordered }).values()], [2n, 1n]);
  });
});

test("a wrong name or type is an error that names the argument", () => {
  withTypes((types, alice) => {
    const order = { amount: 1n, owner: alice, side: 1 };
    const loop = { label: 1, children: [] as unknown[] };
    loop.children.push(loop);
    const mistakes: [() => unknown, RegExp][] = [
      [() => types.echo_u32({ valeu: 1 }), /types\.echo_u32: there is no argument "valeu"\. Did you mean "value"\?/],
      [() => types.echo_u32({}), /the argument "value" \(u32\) is missing/],
      [() => types.echo_u32(1), /takes its arguments by name, as \{ value \}/],
      [() => types.echo_address(alice), /takes its arguments by name/],
      [() => types.echo_u32({ value: -1 }), /argument value: -1 is outside u32/],
      [() => types.echo_i128({ value: 2n ** 127n }), /argument value: \d+ is outside i128/],
      [() => types.echo_i128({ value: 1.5 }), /argument value: expected i128, and got 1\.5/],
      [() => types.echo_i128({ value: 2 ** 53 }), /expected i128/],
      [() => types.echo_i128({ value: "1" }), /expected i128, and got '1'/],
      [() => types.echo_address({ value: "alice" }), /expected Address \(an actor, a contract or a strkey\)/],
      [() => types.echo_bytes4({ value: Buffer.alloc(3) }), /expected BytesN<4>/],
      [() => types.echo_symbol({ value: "no spaces" }), /expected Symbol/],
      [() => types.echo_struct({ value: { ...order, amount: "x" } }), /argument value\.amount: expected i128/],
      [() => types.echo_struct({ value: { ...order, side: 2 } }), /value\.side: expected one of 1 \("Buy"\), 5/],
      [() => types.echo_struct({ value: { ...order, extra: 1 } }), /there is no field "extra"/],
      [() => types.echo_union({ value: { tag: "Circel", values: [1n] } }), /Did you mean "Circle"\?/],
      [() => types.echo_vec({ value: [1, "2"] }), /argument value\[1\]: expected u32/],
      [
        () =>
          types.echo_map({
            value: [
              [alice, 1n],
              [alice.address, 2n],
            ],
          }),
        /twice/,
      ],
      [() => types.echo_tree({ value: loop }), /nested more than 100 deep/],
      [() => types.echo_val({ value: 1n }), /expected Val, made with encode\(contract, typeName, value\)/],
      [() => encode(types, "Ordr", order), /no type "Ordr"\. Did you mean "Order"\?/],
      [() => encode(types, "Vec<", []), /cannot read the type "Vec<"/],
    ];
    for (const [mistake, message] of mistakes) assert.throws(mistake, message);
  });
});

test("a Val keeps the type that it was given", () => {
  withTypes((types) => {
    assert.equal(types.echo_val({ value: encode(types, "u32", 1) }), 1);
    assert.equal(types.echo_val({ value: encode(types, "i128", 1) }), 1n);
    assert.deepEqual(types.echo_val({ value: encode(types, "Shape", { tag: "Circle", values: [2n] }) }), [
      "Circle",
      2n,
    ]);
  });
});

test("every type's name parses back to the type", () => {
  for (const type of spec.callable.flatMap(({ inputs, outputs }) => [...inputs.map((it) => it.type), ...outputs])) {
    assert.deepEqual(parseTypeName(typeName(type), spec), type);
  }
});

test("an error is named by the enum that its function declares", () => {
  withTypes((types) => {
    assert.equal(types.halve({ value: 8 }), 4);
    const error = refusalOf(() => types.halve({ value: -1 }));
    assert.deepEqual([error.contract, error.code, error.name], ["types", 1, "Negative"]);
    assert.equal(refusalOf(() => types.open()).name, "Locked");
  });
  assert.deepEqual(spec.errorName(1, "nothing")?.split("|").sort(), ["Locked", "Negative"]);
});

test("events decode by the spec in each data format, and generically without it", () => {
  const seen: unknown[] = [];
  let order: object = {};
  fuzz(
    ({ world, handler, invariant }) => {
      const [alice] = world.actors("alice");
      const types = world.deploy("types", "types.wasm");
      order = { amount: 1n, memo: undefined, owner: alice.address, side: 1 };
      handler("announce", { actors: alice, call: () => types.announce({ order }) });
      invariant(
        "look",
        ({ step }) => seen.push(...(step?.events ?? []).map((it) => [it.name, it.fields, it.topics.length])) >= 0,
      );
    },
    { cases: 1, steps: 1 },
  );
  assert.deepEqual(seen, [
    ["Filled", { owner: (order as { owner: string }).owner, order, price: 7n }, 2],
    ["Moved", { from: 1, to: 2 }, 2],
    ["Shaped", { shape: { tag: "Circle", values: [3n] } }, 1],
    ["undeclared", {}, 2],
  ]);
});

test("a client has no properties but the contract's methods", () => {
  withTypes((types) => {
    assert.deepEqual(
      [types.name(), types.address(), nameOf(types), nameOf(addressOf(types))],
      [1, 2, "types", "types"],
    );
    assert.deepEqual(Object.keys(types).sort(), spec.callable.map(({ name }) => name).sort());
    assert.equal(types.toString, undefined);
  });
});

test("an actor's key derives from its name", () => {
  withTypes((_, alice) => {
    assert.equal(alice.address, Keypair.fromRawEd25519Seed(sha256("squall actor alice")).publicKey());
    assert.equal(StrKey.encodeEd25519PublicKey(alice.publicKey), alice.address);
  });
});
