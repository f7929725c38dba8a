// From Wasm files or a snapshot to the source of their suite.
import { type Given, type Opening, stuckOpenings } from "../chains/soroban/learn/blueprint.js";
import { RESERVED_NAMES } from "../chains/soroban/learn/casting.js";
import { learn } from "../chains/soroban/learn/learn.js";
import type { Survey } from "../chains/soroban/learn/survey.js";
import { INTENT_USERS } from "../chains/soroban/scaffold/intents-source.js";
import type { ContractLayout } from "../chains/soroban/scaffold/spelling.js";
import { writeSuiteSource } from "../chains/soroban/scaffold/suite-source.js";
import { surveySource } from "../chains/soroban/scaffold/survey-source.js";
import { readWasm } from "../chains/soroban/wasm-file.js";
import { contractNameOf } from "../protocol/file-names.js";

export { survey } from "../chains/soroban/learn/survey.js";

/** Each with a name that no actor, token or other contract has. */
export function readContracts(paths: readonly [string, ...string[]]): [Given, ...Given[]] {
  const taken = new Set<string>([...INTENT_USERS, ...RESERVED_NAMES]);
  return paths.map((path) => {
    let name = contractNameOf(path);
    for (let copy = 2; taken.has(name); copy++) name = `${contractNameOf(path)}_${copy}`;
    taken.add(name);
    return { name, path, wasm: readWasm(path) };
  }) as [Given, ...Given[]];
}

export interface WrittenSuite {
  readonly source: string;
  /** The calls of its set-up that are refused. */
  readonly stuck: readonly Opening[];
}

/** @param contracts The one that names the suite comes first. */
export function suiteFor(
  contracts: readonly [Given, ...Given[]],
  layoutOf: (given: Given) => ContractLayout,
): WrittenSuite {
  const blueprint = learn(contracts);
  const layouts = new Map(contracts.map((given) => [given.name, layoutOf(given)]));
  return { source: writeSuiteSource(blueprint, layouts), stuck: stuckOpenings(blueprint) };
}

export function suiteSourceOf(survey: Survey, layoutOf: (given: Given) => ContractLayout, upgrade?: string): string {
  const layouts = new Map(survey.deployments.map((given) => [given.name, layoutOf(given)]));
  return writeSuiteSource(survey, layouts, (spelling) => surveySource(survey, spelling, upgrade));
}
