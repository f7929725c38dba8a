// From a bridge's Wasm to the source of its suite.
import { noOrderNote, NO_ORDER } from "../../packs/intents/suite/no-order.js";
import { candidatesOf, NO_OVERRIDES } from "../../packs/intents/interface/candidates.js";
import { interfaceOfSpec } from "../../chains/soroban/interface.js";
import { type Given, stuckOpenings } from "../../chains/soroban/learn/blueprint.js";
import { learn } from "../../chains/soroban/learn/learn.js";
import { writeIntentsSource } from "../../chains/soroban/scaffold/intents-source.js";
import type { ContractLayout } from "../../chains/soroban/scaffold/spelling.js";
import type { WrittenSuite } from "../bare-suite.js";
import { type Hints, readHints } from "./hints-file.js";

/** @param always Whether to set up a contract in which no order is found, for its user to say where that is. */
export function bridgeSuiteFor(
  contracts: readonly [Given, ...Given[]],
  layoutOf: (given: Given) => ContractLayout,
  hints: Hints = readHints(contracts[0].path),
  always = false,
): WrittenSuite {
  const [{ name, wasm }] = contracts;
  const candidates = candidatesOf(interfaceOfSpec(wasm.spec), NO_OVERRIDES);
  const orders = candidates.filter(({ takesOrder }) => takesOrder).map((it) => it.name);
  // Learning takes time, and may fail, for nothing.
  if (orders.length === 0 && !always) {
    const source = `import { Inconclusive, suite } from "squall-fuzz";
suite(${JSON.stringify(name)}, ({ note, check }) => {
  note(...${JSON.stringify(noOrderNote(candidates))});
  check("intents", { run() { throw new Inconclusive(${JSON.stringify(NO_ORDER)}); } });
});`;
    return { source, stuck: [] };
  }
  const blueprint = learn(contracts);
  // An escrow of one order is opened by its initialiser, which is then a step.
  const deployments = blueprint.deployments.map((it) =>
    it.name === name ? { ...it, openings: it.openings.filter((opening) => !orders.includes(opening.function)) } : it,
  );
  const layouts = new Map(contracts.map((given) => [given.name, layoutOf(given)]));
  const source = writeIntentsSource({ ...blueprint, deployments }, layouts, hints);
  return { source, stuck: stuckOpenings({ deployments }) };
}
