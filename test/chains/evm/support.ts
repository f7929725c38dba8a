// Runs an EVM suite that is written as a closure, in this process.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { evmDriver } from "../../../engine/chains/evm/driver.js";
import { attempt, callsMadeBy, type SuiteContext, type World } from "../../../engine/chains/evm/index.js";
import { buildSuite } from "../../../engine/contract/build-suite.js";
import type { Overrides } from "../../../engine/contract/overrides.js";
import { searchInProcess } from "../../support/search.js";

export const CONTRACTS = fileURLToPath(new URL("contracts/", import.meta.url));

export function build(body: (context: SuiteContext) => unknown, overrides: Overrides = {}) {
  return buildSuite(
    { name: "test", location: undefined, driver: evmDriver, body },
    CONTRACTS,
    overrides,
    () => undefined,
  );
}

export function fuzz(body: (context: SuiteContext) => unknown, overrides: Overrides = {}) {
  return searchInProcess(build(body, { cases: 30, ...overrides }).suite, overrides.seed, overrides.shortcuts);
}

export function laboratory(world: World) {
  const [alice, bob] = world.actors("alice", "bob");
  return { world, alice, bob, lab: world.deploy("lab", "./Lab.sol", { start: 5n }) };
}

/** Runs as set-up, so its calls commit and may have any sender. */
export function inLab(body: (parts: ReturnType<typeof laboratory>, context: SuiteContext) => unknown) {
  build((context) => body(laboratory(context.world), context));
}

export function refusalOf(call: () => unknown) {
  const { error } = attempt(call);
  assert.ok(error, "the call should have been refused");
  return error;
}

export const callOf = (call: () => unknown) => callsMadeBy(call)[0];
