import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { replay, run } from "../../engine/index.js";
import { writeDeclarations } from "../../engine/chains/soroban/scaffold/declarations.js";
import { readWasm } from "../../engine/chains/soroban/wasm-file.js";
import { EXAMPLE_SEEDS, story } from "../support/in-process.js";
import { ROOT } from "../support/project.js";

test("the counter shrinks to eleven increments from each seed", async () => {
  for (const seed of EXAMPLE_SEEDS) {
    const [report] = await run(`${ROOT}examples/counter`, { seed, cases: 64, workers: 1, replay: false });
    assert.deepEqual(report.findings.map(story), [Array(11).fill("alice increment()")], `seed ${seed}`);
  }
});

test("the token's bug shrinks to three steps of one unit from each seed", async () => {
  const minimum = [
    "admin mint(to: alice, amount: 1n)",
    "alice approve(spender: alice, amount: 1n)",
    "alice transfer_from(from: alice, to: alice, amount: 1n)",
  ];
  for (const seed of EXAMPLE_SEEDS) {
    const [report] = await run(`${ROOT}examples/token`, { suite: "token", seed, cases: 64, workers: 1, replay: false });
    assert.deepEqual(report.findings.map(story), [minimum], `seed ${seed}`);
  }
});

test("the fixed token holds", async () => {
  const [report] = await run(`${ROOT}examples/token`, { suite: "token-fixed", seed: 1, cases: 400 });
  assert.equal(report.outcome.status, "held");
});

test("the staking contract's bug shrinks to four steps of one wei from each seed, and its repro shows it", async () => {
  const minimum = [
    "alice stake(value: 1n)",
    "alice requestExit(amount: 1n)",
    "alice cancelExit()",
    "alice cancelExit()",
  ];
  for (const seed of EXAMPLE_SEEDS) {
    const [report] = await run(`${ROOT}examples/evm`, { suite: "staking", seed, cases: 64, workers: 1, replay: false });
    assert.deepEqual(report.findings.map(story), [minimum], `seed ${seed}`);
  }
  const [{ findings }] = await replay([`${ROOT}examples/evm`]);
  assert.deepEqual(findings.map(story), [minimum]);
});

test("the fixed staking contract holds, with withdrawals that succeed", async () => {
  const [report] = await run(`${ROOT}examples/evm`, { suite: "staking-fixed", seed: 1 });
  assert.deepEqual([report.outcome.status, report.doubts], ["held", []]);
  assert.ok(report.handlers.every(({ outcomes }) => outcomes.success > 50));
});

test("the Comet pool holds, with joins, exits and swaps that mostly succeed", async () => {
  const [report] = await run(`${ROOT}examples/amm`, { seed: 1 });
  assert.equal(report.outcome.status, "held");
  for (const { name, calls, outcomes } of report.handlers.filter((it) => !it.name.startsWith("stranger")))
    assert.ok(outcomes.success > calls * (/^(transfer|burn)/.test(name) ? 0.3 : 0.8), name);
});

test("the Blend protocol holds, with supplies, loans and liquidations", async () => {
  const [report] = await run(`${ROOT}examples/lending`, { seed: 1 });
  assert.deepEqual([report.outcome.status, report.doubts], ["held", []]);
});

test("the examples' declarations are those that init would write today", () => {
  for (const [folder, name] of [
    ["counter", "counter"],
    ["token", "token"],
    ["amm", "comet"],
    ["policy-bypass", "account"],
    ["ttl-archival", "stream"],
    ...["pool", "pool_factory", "backstop", "emitter", "comet", "mock_sep_40_oracle"].map((name) => ["lending", name]),
  ]) {
    const stem = `${ROOT}examples/${folder}/${name}`;
    assert.equal(
      readFileSync(`${stem}.contract.d.ts`, "utf8"),
      writeDeclarations(name, readWasm(`${stem}.wasm`).spec).source,
    );
  }
});
