import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { run } from "../engine/index.js";
import { writeDeclarations } from "../engine/soroban/scaffold/declarations.js";
import { readWasm } from "../engine/soroban/wasm-file.js";
import { seeds, story } from "./support/in-process.js";
import { ROOT } from "./support/project.js";

test("the counter shrinks to eleven increments for each of 20 seeds", async () => {
  for (const seed of seeds(20)) {
    const [report] = await run(`${ROOT}examples/counter`, { seed, workers: 1, replay: false });
    assert.deepEqual(report.findings.map(story), [Array(11).fill("alice increment()")], `seed ${seed}`);
  }
});

test("the token's bug shrinks to three steps of one unit for each of 20 seeds", async () => {
  const minimum = [
    "admin mint(to: alice, amount: 1n)",
    "alice approve(spender: alice, amount: 1n)",
    "alice transfer_from(from: alice, to: alice, amount: 1n)",
  ];
  for (const seed of seeds(20)) {
    const [report] = await run(`${ROOT}examples/token`, { suite: "token", seed, workers: 1, replay: false });
    assert.deepEqual(report.findings.map(story), [minimum], `seed ${seed}`);
  }
});

test("the fixed token holds", async () => {
  const [report] = await run(`${ROOT}examples/token`, { suite: "token-fixed", seed: 1, cases: 1000 });
  assert.equal(report.outcome.status, "held");
});

test("the Comet pool holds, with joins, exits and swaps that mostly succeed", async () => {
  const [report] = await run(`${ROOT}examples/amm`, { seed: 1 });
  assert.equal(report.outcome.status, "held");
  for (const { name, calls, outcomes } of report.handlers) assert.ok(outcomes.success > calls * 0.8, name);
});

test("the examples' declarations are those that init would write today", () => {
  for (const [folder, name] of [
    ["counter", "counter"],
    ["token", "token"],
    ["amm", "comet"],
    ["policy-bypass", "account"],
    ["ttl-archival", "stream"],
  ]) {
    const stem = `${ROOT}examples/${folder}/${name}`;
    assert.equal(
      readFileSync(`${stem}.contract.d.ts`, "utf8"),
      writeDeclarations(name, readWasm(`${stem}.wasm`).spec).source,
    );
  }
});
