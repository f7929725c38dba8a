// A small chain whose contracts are TypeScript. Whatever works on it cannot depend on Soroban.
import { buildSuite } from "../../../engine/contract/build-suite.js";
import type { Overrides } from "../../../engine/contract/overrides.js";
import { searchInProcess } from "../search.js";
import { type MemoryContext, memoryDriver } from "./driver.js";

export type { Client } from "./chain.js";
export * from "./contract.js";
export * from "./contracts.js";
export { type MemoryContext, suite } from "./driver.js";

export function buildInMemory(body: (context: MemoryContext) => unknown, overrides: Overrides = {}) {
  return buildSuite({ name: "test", location: undefined, driver: memoryDriver, body }, ".", overrides, () => undefined);
}

/** Gives what `body` returns. It runs as set-up. */
export function setUpInMemory<T>(body: (context: MemoryContext) => T): T {
  let result: T | undefined;
  buildInMemory((context) => void (result = body(context)));
  return result as T;
}

export function fuzzInMemory(body: (context: MemoryContext) => unknown, overrides: Overrides = {}) {
  return searchInProcess(buildInMemory(body, { cases: 40, ...overrides }).suite, overrides.seed);
}
