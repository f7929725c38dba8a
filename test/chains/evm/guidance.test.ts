import assert from "node:assert/strict";
import { test } from "node:test";
import { CodeBlocks } from "../../../engine/chains/evm/guidance/code-blocks.js";
import { amount, fc, type SuiteContext } from "../../../engine/chains/evm/index.js";
import { story } from "../../support/in-process.js";
import { fuzz, laboratory } from "./support.js";

function lock({ world, handler, invariant }: SuiteContext) {
  const { alice, lab } = laboratory(world);
  const proxy = world.contract(world.deploy("proxy", "./Lab.sol:Proxy", { code: lab }), "./Lab.sol");
  handler("unlock", {
    actors: alice,
    args: () => fc.record({ code: amount(0n, 2n ** 128n) }),
    call: (_, { code }) => proxy.unlock({ code }),
  });
  invariant("open", () => proxy.phase() === 0n);
}

test("guidance on the EVM finds a number that a contract compares with, even behind a proxy", () => {
  const guided = fuzz(lock, { cases: 60 });
  assert.deepEqual(story(guided.findings[0]), ["alice unlock(code: 233322352455998571241262575n)"]);
  assert.deepEqual(fuzz(lock, { cases: 60, guide: false }).findings, []);
});

test("guidance on the EVM reports how much of each function was reached", () => {
  const { coverage } = fuzz(({ world, handler }) => {
    const { alice, lab } = laboratory(world);
    const args = () => fc.record({ from: fc.constantFrom(alice, world.deployer) });
    handler("set", {
      actors: alice,
      args,
      signers: () => [world.deployer],
      call: (_, { from }) => lab.setTotal({ value: 1n }, { from }),
    });
    handler("unlock", { actors: alice, call: () => lab.unlock({ code: 1n }) });
  });
  assert.deepEqual(
    coverage.map(({ file }) => file),
    ["test/chains/evm/contracts/Lab.sol"],
  );
  const extent = (name: string) => {
    const { blocks, reached } = coverage[0].functions.find((it) => it.name === name) ?? assert.fail(name);
    if (reached === 0) return "none";
    return reached === blocks ? "all" : "some";
  };
  assert.deepEqual(["setTotal", "unlock", "deposit"].map(extent), ["all", "some", "none"]);
});

test("guidance on the EVM charts code that is cut short or has no dispatcher", () => {
  assert.deepEqual(new CodeBlocks(Buffer.of()).ofFunction("a9059cbb"), []);
  // CALLVALUE, PUSH1 5, JUMPI, STOP, JUMPDEST, and a PUSH32 with nothing after it.
  assert.deepEqual(new CodeBlocks(Buffer.from("34600557005b7f", "hex")).ofFunction("a9059cbb"), [4, 5]);
});
