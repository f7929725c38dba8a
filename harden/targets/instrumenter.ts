// The copies of a Wasm with probes, against the original, and its mutants. An input is a module.
import assert from "node:assert/strict";
import { compile } from "watr";
import { Refusal, SuiteError } from "../../engine/core/errors.js";
import { SorobanChain } from "../../engine/chains/soroban/chain.js";
import { addressFor, create } from "../../engine/chains/soroban/create.js";
import { Program } from "../../engine/chains/soroban/mutants/code/program.js";
import { listingOf } from "../../engine/chains/soroban/mutants/listing.js";
import { keyOf, mutationsOf } from "../../engine/chains/soroban/mutants/mutations.js";
import { Patch } from "../../engine/chains/soroban/mutants/patch.js";
import { watchedCopyOf } from "../../engine/chains/soroban/mutants/watched-copy.js";
import { ContractSpec } from "../../engine/chains/soroban/spec/contract-spec.js";
import { customSection } from "../../engine/chains/soroban/stand-in/module.js";
import type { MakeTarget, Outcome } from "../target.js";

/** Each body works out $r from $n. Between them they have every kind of branch, call and comparison that gets a probe. */
const BODIES = [
  `(block $out (loop $again
     (br_if $out (i32.ge_u (local.get $i) (i32.and (local.get $n) (i32.const 15))))
     (local.set $r (i32.add (i32.mul (local.get $r) (i32.const 31)) (local.get $i)))
     (local.set $i (i32.add (local.get $i) (i32.const 1))) (br $again)))`,
  `(block $c (block $b (block $a (br_table $a $b $c (i32.rem_u (local.get $n) (i32.const 4))))
     (local.set $r (call_indirect (type $unary) (local.get $n) (i32.const 0))) (br $c))
     (local.set $r (call $halve (i32.load8_u (i32.const 18)))))`,
  `(if (i64.lt_s (i64.xor (i64.extend_i32_u (local.get $n)) (i64.const 5)) (i64.const 9))
     (then (i32.store (i32.const 40) (local.get $n)) (local.set $r (i32.load (i32.const 40))))
     (else (if (i32.eq (local.get $n) (i32.const 77)) (then (drop (call $fail (i64.const 0x100000003))) unreachable))
       (local.set $r (select (global.get $g) (i32.const 3) (i32.ne (local.get $n) (i32.const 1000))))))`,
  `(local.set $r (i32.wrap_i64 (call $compare (call $object (i64.extend_i32_u (local.get $n))) (call $object (i64.const 77)))))
   (local.set $r (block $v (result i32) (drop (br_if $v (i32.const 8) (i32.gt_s (local.get $r) (i32.const 0)))) (i32.const 9)))`,
  `(if (i32.gt_u (call $halve (local.get $n)) (i32.const 99)) (then unreachable))
   (if (i32.eq (local.get $n) (i32.const 77)) (then (drop (call $compare (i64.const 4) (i64.const 4)))))`,
];
const ARGUMENTS = [6, 77, 1001];
const spec = new ContractSpec([
  { function_v0: { name: "f", doc: "", inputs: [{ name: "n", type: "u32" }], outputs: [] } },
]);
const META = customSection("contractenvmetav0", Buffer.from("000000000000001600000000", "hex"));
/** The code that a sandbox has parsed stays with it. */
const MOST_UPLOADS = 200;

const moduleWith = (body: string): Buffer =>
  Buffer.concat([
    compile(`(module (type $unary (func (param i32) (result i32)))
      (import "x" "0" (func $compare (param i64 i64) (result i64))) (import "x" "5" (func $fail (param i64) (result i64)))
      (import "i" "_" (func $object (param i64) (result i64)))
      (table 1 funcref) (elem (i32.const 0) $halve) (memory (export "memory") 1) (global $g (mut i32) (i32.const 12))
      (data (i32.const 16) "data")
      (func $halve (type $unary) (i32.shr_u (local.get 0) (i32.const 1)))
      (func (export "f") (param $val i64) (result i64) (local $n i32) (local $r i32) (local $i i32)
        (local.set $n (i32.wrap_i64 (i64.shr_u (local.get $val) (i64.const 32))))
        ${body}
        (i64.or (i64.shl (i64.extend_i32_u (local.get $r)) (i64.const 32)) (i64.const 4))))`),
    META,
  ]);

const nested = (depth: number): Buffer => moduleWith(`${"block ".repeat(depth)}${"end ".repeat(depth)}`);

/** Each mutant must be valid Wasm, as must the copy that watches for them all. */
function mutantsOf(code: Buffer): string[] {
  const listing = listingOf(code, { findsGuards: true });
  const mutations = new Map(mutationsOf(new Program(listing)).map((it) => [keyOf(it), it]));
  for (const [key, mutation] of mutations) {
    const patch = new Patch(listing);
    mutation.apply(patch);
    assert.ok(WebAssembly.validate(Uint8Array.from(patch.assemble())), `the mutant ${key} is not valid`);
  }
  assert.ok(
    WebAssembly.validate(Uint8Array.from(watchedCopyOf(listing, mutations).wasm)),
    "the watched copy is not valid",
  );
  return [...mutations.keys()];
}

export const target: MakeTarget = (isPlanted) => {
  let chain = undefined as SorobanChain | undefined;
  let uploads = 0;

  function compare(on: SorobanChain, code: Buffer): Outcome {
    const hash = on.upload("it", code, spec);
    create(on, "it", hash, spec, {});
    const client = on.clientOf({ name: "it", address: addressFor(on, "it") }, spec);
    const results = ARGUMENTS.map((n) => {
      const calls = on.scope?.calls ?? [];
      const start = on.save();
      on.sandbox.openJournal();
      try {
        client.f?.({ n });
      } catch (thrown) {
        if (!(thrown instanceof Refusal)) throw thrown;
      }
      on.sandbox.closeJournal(new Uint32Array(64));
      const call = calls.at(-1);
      const { blocks } = on.sandbox.trace(0);
      const result = call?.reportBytes().xdr?.result;
      const original = result === undefined ? undefined : Buffer.from(result, "base64");
      const copy = on.sandbox.tracedResult(0);
      if (isPlanted && n > 1000) copy?.fill(1, -1);
      // The copy has more memory and more budget, so it may succeed where the original ran out.
      const isSame = original ? copy?.equals(original) : call?.error?.kind !== "contract_error" || copy === null;
      assert.ok(isSame, "the copy with probes gave another result");
      // The copy that keeps a stack, with the module as its own second build.
      const builds = [{ hash: hash.toString("hex"), purpose: "lines", code } as const];
      const stop = call?.error && on.explainer.using(builds, () => [call.trapSite?.(), call.explain?.().trap]).result;
      on.restore(start);
      return [call?.error?.name, original && Buffer.from(original), blocks, stop];
    });
    return { digest: [results, on.sandbox.chart(hash), mutantsOf(code)] };
  }

  return {
    seeds: [...BODIES, BODIES.join("\n")].map(moduleWith),
    delimiters: ["0240", "0340", "0440", "05", "0b", "0c00", "0d00", "00", "01", "0f", "1a", "4100", "80", "ff"].map(
      (hex) => Buffer.from(hex, "hex"),
    ),
    nested,
    evaluate(code) {
      if (!chain || uploads > MOST_UPLOADS) {
        chain = new SorobanChain();
        uploads = 0;
      }
      chain.configure({ limits: { instructions: 30_000_000 } });
      chain.scope = { access: "write", signers: undefined, calls: [] };
      const start = chain.save();
      try {
        const outcome = compare(chain, code);
        uploads++;
        return outcome;
      } catch (thrown) {
        const isRefused =
          thrown instanceof Refusal || (thrown instanceof SuiteError && thrown.message.startsWith("the host rejected"));
        if (isRefused) return { refusals: [thrown.message] };
        throw thrown;
      } finally {
        chain.restore(start);
        chain.release(start);
        chain.forgetCalls();
      }
    },
  };
};
