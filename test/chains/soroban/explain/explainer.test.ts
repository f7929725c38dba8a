// Sites and second builds, on modules small enough to read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "watr";
import { SorobanChain } from "../../../../engine/chains/soroban/chain.js";
import { addressFor, create } from "../../../../engine/chains/soroban/create.js";
import { ContractSpec } from "../../../../engine/chains/soroban/spec/contract-spec.js";
import { customSection } from "../../../../engine/chains/soroban/stand-in/module.js";
import type { ChainCall } from "../../../../engine/core/chain/call.js";
import { Refusal } from "../../../../engine/core/errors.js";

const spec = new ContractSpec([
  { function_v0: { name: "f", doc: "", inputs: [{ name: "n", type: "u32" }], outputs: [] } },
]);

const LOG = "(drop (call $log (i64.const 4) (i64.const 0x200000004) (i64.const 4) (i64.const 4)))";
const is = (n: number) => `(i32.eq (local.get $n) (i32.const ${n}))`;
/** The host refuses to take a number for an object. */
const BAD_HOST_CALL = "(drop (call $length (i64.const 4)))";

const moduleWith = (body: string) =>
  Buffer.concat([
    compile(`(module
      (import "x" "_" (func $log (param i64 i64 i64 i64) (result i64)))
      (import "x" "5" (func $fail (param i64) (result i64)))
      (import "v" "3" (func $length (param i64) (result i64)))
      (memory (export "memory") 1) (data (i32.const 0) "hi")
      (func $stop unreachable)
      (func $down (param $n i32)
        (if (i32.eqz (local.get $n)) (then unreachable))
        (call $down (i32.sub (local.get $n) (i32.const 1))))
      (func (export "f") (param $val i64) (result i64) (local $n i32)
        (local.set $n (i32.wrap_i64 (i64.shr_u (local.get $val) (i64.const 32))))
        ${body}
        (i64.const 2)))`),
    customSection("contractenvmetav0", Buffer.from("000000000000001600000000", "hex")),
  ]);

function deployed(body: string) {
  const chain = new SorobanChain();
  const calls: ChainCall[] = [];
  chain.scope = { access: "write", signers: undefined, calls };
  chain.tracing = true;
  const hash = chain.upload("it", moduleWith(body), spec);
  create(chain, "it", hash, spec, {});
  const client = chain.clientOf({ name: "it", address: addressFor(chain, "it") }, spec);
  function call(n: number) {
    try {
      client.f({ n });
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
    }
    return calls.at(-1) as ChainCall;
  }
  return { chain, call, hash: hash.toString("hex") };
}

/** Each site as a letter, in the order in which they come. */
function sitesOf(body: string, inputs: number[]) {
  const { call } = deployed(body);
  const sites = inputs.map((n) => call(n).trapSite?.());
  const distinct = [...new Set(sites.filter((it) => it !== undefined))];
  return sites.map((site) => (site === undefined ? "-" : "abcdef"[distinct.indexOf(site)])).join("");
}

test("a site is the branch that chose a trap, and the calls that led to it", () => {
  const shared = `(block $fine (block $bad (br_if $bad ${is(0)}) (br_if $bad ${is(1)}) (br $fine)) (call $stop))`;
  assert.equal(sitesOf(shared, [0, 1, 2, 0, 1]), "ab-ab");
  const twoCallers = `(if ${is(0)} (then (call $down (i32.const 0)))) (call $down (i32.const 0))`;
  assert.equal(sitesOf(twoCallers, [0, 1, 2]), "abb");
  assert.equal(sitesOf("(call $down (local.get $n))", [1, 2, 50]), "aaa");
});

test("a failed call of the host is a site, and one that came before another trap is none", () => {
  assert.equal(sitesOf(`(if ${is(0)} (then ${BAD_HOST_CALL})) ${BAD_HOST_CALL}`, [0, 1, 2]), "abb");
  assert.equal(sitesOf(`${LOG} (drop (i32.div_u (i32.const 1) (local.get $n)))`, [0]), "-");
});

test("a second build is believed only where it ends as the first did", () => {
  const body = `(if ${is(1)} (then unreachable)) (if ${is(2)} (then (drop (call $fail (i64.const 0x100000003)))))`;
  const { chain, call, hash } = deployed(body);
  function logsOf(second: string | undefined) {
    const builds = second === undefined ? [] : [{ hash, purpose: "logs", code: moduleWith(second) } as const];
    return chain.explainer.using(builds, () => [0, 1, 2].map((n) => call(n).explain?.().tree[0]?.logs)).result;
  }
  assert.deepEqual(logsOf(`${LOG} ${body}`), [["hi"], ["hi"], ["hi"]]);
  assert.deepEqual(logsOf(`${LOG} unreachable`), [[], ["hi"], []]);
  assert.deepEqual(logsOf(`${LOG} ${body.replace("0x100000003", "0x200000003")}`), [["hi"], ["hi"], []]);
  assert.deepEqual(logsOf(`${LOG} (drop (f32.const 1)) ${body}`), [[], [], []]);
  assert.deepEqual(logsOf(undefined), [[], [], []]);
});
