// The reader of a contract's spec, and all that goes by one. An input is the spec's section.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { contract, StrKey } from "@stellar/stellar-sdk";
import { ROOT } from "../../bench/figures.js";
import { candidatesOf, NO_OVERRIDES } from "../../engine/packs/intents/interface/candidates.js";
import { nameFunctions } from "../../engine/packs/intents/interface/function-names.js";
import { formOf, interfaceOfSpec } from "../../engine/chains/soroban/interface.js";
import { XdrWriter } from "../../engine/chains/soroban/sandbox/xdr.js";
import { writeDeclarations } from "../../engine/chains/soroban/scaffold/declarations.js";
import { anyOf } from "../../engine/infer/values/index.js";
import { blankModule, customSection } from "../../engine/chains/soroban/stand-in/module.js";
import { inspectWasm, type Wasm } from "../../engine/chains/soroban/wasm-file.js";
import { addonRefusal, type MakeTarget, XDR_DELIMITERS } from "../target.js";

const SECTION = "contractspecv0";
const SOMEONE = StrKey.encodeEd25519PublicKey(Buffer.alloc(32));
const CONTRACTS = [
  "examples/counter/counter",
  "examples/token/token",
  "test/contracts/types",
  "test/contracts/toll",
  "examples/intents/wasm/courier",
];

function sectionOf(path: string): Uint8Array {
  const code = readFileSync(join(ROOT, `${path}.wasm`));
  return Buffer.concat(contract.Spec.fromWasm(code).entries.map((entry) => entry.toXdr()));
}

/** A function whose one input is an Option of an Option, and so on. */
function nested(depth: number): Uint8Array {
  const out = new XdrWriter().u32(0).string("").string("f").u32(1).string("").string("a");
  for (let left = depth; left > 0; left--) out.u32(1000);
  return out.u32(1).u32(0).finish();
}

function theirFunctions(code: Buffer): string[] | undefined {
  try {
    return [
      ...new Set(
        contract.Spec.fromWasm(code)
          .funcs()
          .map(({ name }) => String(name)),
      ),
    ];
  } catch {
    return undefined;
  }
}

export const target: MakeTarget = (isPlanted) => ({
  seeds: CONTRACTS.map(sectionOf),
  delimiters: XDR_DELIMITERS,
  nested,
  evaluate(input) {
    const code = Buffer.concat([blankModule({}), customSection(SECTION, input)]);
    let wasm: Wasm;
    try {
      wasm = inspectWasm(code);
    } catch (thrown) {
      return addonRefusal(thrown);
    }
    const { spec } = wasm;
    if (isPlanted) spec.functions.delete([...spec.functions.keys()].at(-1) ?? "");
    const names = [...spec.functions.keys()];
    const theirs = theirFunctions(code);
    // The two spell what is not printable differently.
    if (theirs?.every((name) => /^\w*$/.test(name))) assert.deepEqual(names, theirs, "the SDK finds other functions");
    for (const { inputs } of spec.callable) for (const { type } of inputs) anyOf(formOf(type, spec), [SOMEONE]);
    const scores = candidatesOf(nameFunctions(interfaceOfSpec(spec)), NO_OVERRIDES).map(({ score }) => score.total);
    return { digest: [names, scores, writeDeclarations("a", spec).source] };
  },
});
