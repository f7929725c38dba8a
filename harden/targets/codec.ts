// Values to XDR and back, against @stellar/stellar-sdk. An input is a word that chooses a type, and then a value's XDR.
import assert from "node:assert/strict";
import { join } from "node:path";
import { contract, xdr } from "@stellar/stellar-sdk";
import { sample } from "fast-check";
import { ROOT } from "../../bench/figures.js";
import { Misuse } from "../../engine/core/errors.js";
import { deriveAccount } from "../../engine/chains/soroban/keys.js";
import { addon } from "../../engine/chains/soroban/sandbox/addon.js";
import { XdrWriter } from "../../engine/chains/soroban/sandbox/xdr.js";
import { formOf } from "../../engine/chains/soroban/interface.js";
import { muxedFormsOf } from "../../engine/chains/soroban/muxed.js";
import { anyOf } from "../../engine/infer/values/index.js";
import { decodeBytes } from "../../engine/chains/soroban/spec/decode.js";
import { encodeValue } from "../../engine/chains/soroban/spec/encode.js";
import type { FunctionEntry, Type } from "../../engine/chains/soroban/spec/entries.js";
import { readWasm } from "../../engine/chains/soroban/wasm-file.js";
import { SEED } from "../profiles.js";
import { addonRefusal, type MakeTarget, nestedVec, XDR_DELIMITERS } from "../target.js";

const { spec, code } = readWasm(join(ROOT, "test/contracts/types.wasm"));
const echoes = spec.callable.filter(({ name }) => name.startsWith("echo_") && name !== "echo_val");
const typeOf = ({ inputs }: FunctionEntry): Type => inputs[0]?.type as Type;

function encoded(value: unknown, type: Type): Buffer {
  const out = new XdrWriter();
  encodeValue(out, value, type, spec, "the value");
  return addon().canonicalValue(out.finish());
}

export const target: MakeTarget = (isPlanted) => {
  const theirs = contract.Spec.fromWasm(code);
  const decode = (bytes: Buffer, type: Type): unknown => {
    const value = decodeBytes(bytes, type, spec);
    return isPlanted && typeof value === "bigint" ? BigInt(Number(value)) : value;
  };
  const seeds = echoes.flatMap((entry, at) => {
    const values = anyOf(formOf(typeOf(entry), spec), [deriveAccount("actor", "alice").address], muxedFormsOf);
    return (values ? sample(values, { seed: SEED, numRuns: 4 }) : []).map((value) =>
      new XdrWriter()
        .u32(at)
        .raw(encoded(value, typeOf(entry)))
        .finish(),
    );
  });
  return {
    seeds,
    delimiters: XDR_DELIMITERS,
    nested: (depth) => Buffer.concat([Buffer.alloc(4), nestedVec(depth)]),
    evaluate(input) {
      const entry = echoes[(input[3] ?? 0) % echoes.length] as FunctionEntry;
      const type = typeOf(entry);
      const given = input.subarray(4);
      let bytes: Buffer | undefined;
      let value: unknown;
      let ours: Buffer | undefined;
      try {
        // The engine decodes only what the host has written.
        bytes = addon().canonicalValue(given);
        value = decode(bytes, type);
        ours = encoded(value, type);
      } catch (thrown) {
        return thrown instanceof Misuse ? { refusals: [thrown.message] } : addonRefusal(thrown);
      }
      assert.deepEqual(encoded(decode(ours, type), type), ours, "it does not round-trip");
      // The SDK has no spelling for errors or for text that is not UTF-8, and leaves the order of keys to its caller.
      if (/errors|map/.test(entry.name)) return { digest: ours };
      const isSeed = seeds.some((seed) => seed.equals(input));
      if (isSeed) assert.deepEqual(ours, bytes, "a valid value came back as another");
      const hasRawText = JSON.stringify(xdr.ScVal.fromXdr(ours).toJson()).includes("\\\\x");
      if (!hasRawText)
        assert.equal(
          theirs.funcArgsToScVals(entry.name, { value: decode(ours, type) })[0]?.toXdr("base64"),
          ours.toString("base64"),
          "the SDK encodes it otherwise",
        );
      return { digest: ours };
    },
  };
};
