// Runs a suite written as a closure, in this process. The tests of workers and of the CLI use the real processes.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { attempt, type Finding, type SuiteContext, type World } from "../../engine/index.js";
import { buildSuite } from "../../engine/contract/build-suite.js";
import type { Overrides } from "../../engine/contract/overrides.js";
import { type ChainFlags, withChainApart } from "../../engine/chains/registry.js";
import { sorobanDriver } from "../../engine/chains/soroban/driver.js";
import { searchInProcess } from "./search.js";

export const CONTRACTS = fileURLToPath(new URL("../contracts/", import.meta.url));

export type Flags = Overrides & ChainFlags;

export function build(body: (context: SuiteContext) => unknown, overrides: Flags = {}) {
  const definition = { name: "test", location: undefined, driver: sorobanDriver, body };
  const built = buildSuite(definition, CONTRACTS, withChainApart(overrides), () => undefined);
  return { ...built, chain: built.opened.chain };
}

/** Gives what `body` returns. It runs as set-up, so its calls commit and are authorised. */
export function inSetUp<T>(body: (context: SuiteContext) => T): T {
  let result: T | undefined;
  build((context) => void (result = body(context)));
  return result as T;
}

export function fuzz(body: (context: SuiteContext) => unknown, overrides: Flags = {}) {
  const { suite, chain } = build(body, { cases: 40, ...overrides });
  return { ...searchInProcess(suite, overrides.seed, overrides.shortcuts), reads: chain.sandbox.readCounts() };
}

/** An admin, two users and the lab contract. */
export function laboratory(world: World) {
  const [admin, alice, bob] = world.actors("admin", "alice", "bob");
  return { admin, alice, bob, users: [alice, bob], lab: world.deploy("lab", "lab.wasm", { admin }) };
}

export function refusalOf(call: () => unknown) {
  const { error } = attempt(call);
  assert.ok(error, "the call should have been refused");
  return error;
}

/** A finding's steps, a line each. */
export function story(finding: Finding | undefined): string[] {
  assert.ok(finding, "there should be a finding");
  return finding.log.steps.map(({ actor, handler, args_text, gap }) => {
    const args = Object.entries(args_text).map(([name, value]) => `${name}: ${value.replace(/@C\w{55}/g, "")}`);
    return `${gap.ledgers > 0 ? `+${gap.ledgers} ` : ""}${actor.name} ${handler}(${args.join(", ")})`;
  });
}

export const seeds = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** The seeds from which each example must shrink to its minimum. */
export const EXAMPLE_SEEDS = seeds(Number(process.env.SQUALL_TEST_SEEDS ?? 2));
