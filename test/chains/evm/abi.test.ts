import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { AbiParameters } from "ox";
import { parseFields, type RawParameter } from "../../../engine/chains/evm/abi/abi-type.js";
import { namedFormsOf } from "../../../engine/chains/evm/port/evm-interface.js";
import { requireAnyOf } from "../../../engine/infer/values/index.js";
import { AbiFunction } from "../../../engine/chains/evm/abi/contract-abi.js";
import { ParameterCodec } from "../../../engine/chains/evm/abi/parameter-codec.js";
import { ether } from "../../../engine/chains/evm/index.js";

const ADDRESSES = [`0x${"0".repeat(40)}`, `0x${"ab".repeat(20)}`];
const LEAVES = [
  "uint8",
  "uint64",
  "uint256",
  "int8",
  "int256",
  "address",
  "bool",
  "bytes1",
  "bytes32",
  "bytes",
  "string",
];

const named = (parameters: RawParameter[]) => parameters.map((it, index) => ({ ...it, name: `p${index}` }));

const { parameters } = fc.letrec<{ parameter: RawParameter; parameters: RawParameter[] }>((tie) => ({
  parameter: fc.oneof(
    { maxDepth: 3, depthIdentifier: "type" },
    { weight: 3, arbitrary: fc.record({ type: fc.constantFrom(...LEAVES) }) },
    { weight: 1, arbitrary: tie("parameters").map((components) => ({ type: "tuple", components })) },
    {
      weight: 1,
      arbitrary: fc
        .tuple(tie("parameter"), fc.constantFrom("[]", "[2]"))
        .map(([item, suffix]) => ({ ...item, type: item.type + suffix })),
    },
  ),
  parameters: fc.array(tie("parameter"), { minLength: 1, maxLength: 3 }).map(named),
}));

/** As ox takes it, with bytes as hex. */
function withHex(value: unknown): unknown {
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString("hex")}`;
  if (Array.isArray(value)) return value.map(withHex);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withHex(item)]));
}

const codecOf = (...types: string[]) => new ParameterCodec(parseFields(types.map((type) => ({ type }))));
const word = (digits: string) => digits.padStart(64, "0");

test("the ABI codec encodes as ox does with the real types, and decodes what it encoded", () => {
  const examples = parameters.chain((raw) =>
    fc.tuple(
      fc.constant(raw),
      requireAnyOf({ kind: "record", name: "", fields: namedFormsOf(parseFields(raw)) }, ADDRESSES),
    ),
  );
  const agrees = fc.property(examples, ([raw, args]) => {
    const codec = new ParameterCodec(parseFields(raw));
    const data = codec.encode(args, "f");
    assert.equal(`0x${data}`, AbiParameters.encode(raw as never, Object.values(withHex(args) as object) as never));
    assert.deepEqual(withHex(codec.decodeRecord(data)), withHex(args));
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});

test("the ABI codec refuses data that Solidity's decoder would", () => {
  const refused: [string, string][] = [
    ["uint256", ""],
    ["uint256", word("1").slice(2)],
    ["uint8", word("100")],
    ["int8", word("80")],
    ["bool", word("2")],
    ["address", word("1" + "0".repeat(40))],
    ["bytes1", word("1")],
    ["uint8[]", word("20") + word("1") + word("100")],
    ["uint8[]", word("20") + word("ffffffffff")],
    ["string", word("20") + word("21") + word("0")],
    ["string", word("ff")],
    ["uint256[2]", word("1")],
    ["fixed128x18", word("1")],
  ];
  for (const [type, data] of refused) assert.equal(codecOf(type).decode(data), undefined, `${type} ${data}`);
  assert.deepEqual(codecOf("int8").decode("f".repeat(64) + word("7")), [-1n]);
});

test("the ABI codec gives each parameter a name of its own", () => {
  const fields = parseFields(["", "arg0", "a", "a", "__proto__"].map((name) => ({ name, type: "bool" })));
  assert.deepEqual(
    fields.map(({ name }) => name),
    ["arg0", "arg1", "a", "arg3", "__proto__"],
  );
  assert.deepEqual(Object.keys(new ParameterCodec(fields).decodeRecord(word("1").repeat(5)) ?? {}).length, 5);
});

test("the ABI codec works out selectors from canonical types", () => {
  const inputs = [{ type: "address" }, { type: "uint" }];
  assert.equal(new AbiFunction({ type: "function", name: "transfer", inputs }).selector, "a9059cbb");
});

test("`ether` turns ether into wei exactly, or not at all", () => {
  assert.deepEqual(
    [ether(2), ether(2n), ether(0.1), ether("0.000000000000000001")],
    [2n * 10n ** 18n, 2n * 10n ** 18n, 10n ** 17n, 1n],
  );
  for (const wrong of [-1, "1e3", "0.0000000000000000001", 0.1 + 0.2 + 1e-30 - 0.3, NaN])
    assert.throws(() => ether(wrong), /ether takes/);
});
