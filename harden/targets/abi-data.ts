// What a contract gives back: results, revert data and logs. An input's first byte chooses their types.
import assert from "node:assert/strict";
import { AbiParameters } from "ox";
import { parseFields } from "../../engine/chains/evm/abi/abi-type.js";
import { ParameterCodec } from "../../engine/chains/evm/abi/parameter-codec.js";
import { CodeBlocks } from "../../engine/chains/evm/guidance/code-blocks.js";
import { spell } from "../../engine/core/values/spell.js";
import type { MakeTarget } from "../target.js";

const SOMEONE = `0x${"ab".repeat(20)}`;
const EXAMPLES: readonly (readonly [types: string, args: object])[] = [
  ["uint8 a, int16 b, bool c, address d, bytes4 e", { a: 1n, b: -2n, c: true, d: SOMEONE, e: "0x01020304" }],
  ["string a", { a: "insufficient balance" }],
  ["bytes[] a, uint64[2] b", { a: ["0x", "0x01"], b: [1n, 2n] }],
  ["(address who, (bool on, bytes data)[] parts) a", { a: { who: SOMEONE, parts: [{ on: true, data: "0xff" }] } }],
  ["uint256[][][] a", { a: [[[1n], []], []] }],
];
const CODECS = EXAMPLES.map(([types]) => new ParameterCodec(parseFields(AbiParameters.from(types))));

const word = (digits: string): Buffer => Buffer.from(digits.padStart(64, "0"), "hex");
const codecAt = (choice: number): ParameterCodec => CODECS[choice % CODECS.length] as ParameterCodec;

export const target: MakeTarget = (isPlanted) => ({
  seeds: EXAMPLES.map(([, args], choice) => Buffer.from(`0${choice}${codecAt(choice).encode(args, "seed")}`, "hex")),
  delimiters: ["0", "1", "20", "40", "ffffffff", "f".repeat(64)].map(word),
  // Types nest, and data cannot. Here each offset and each length of the nested arrays is the same word.
  nested: (depth) => Buffer.concat([Buffer.of(CODECS.length - 1), ...new Array<Buffer>(depth).fill(word("20"))]),
  evaluate(input) {
    const codec = codecAt(input[0] ?? 0);
    // An artifact's code may be any bytes too.
    const blocks = new CodeBlocks(input).ofFunction("a9059cbb");
    const values = codec.decodeRecord(input.toString("hex", 1));
    if (!values) return { refusals: ["the data is not of its types"] };
    const encoded = codec.encode(values, "the values");
    assert.deepEqual(codec.decodeRecord(isPlanted ? encoded.slice(64) : encoded), values, "it does not round-trip");
    return { digest: [spell(values), blocks] };
  },
});
