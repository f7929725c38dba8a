// What `squall init` writes for a contract, in the working folder.
import { existsSync, readFileSync } from "node:fs";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import type { Given } from "../chains/soroban/learn/blueprint.js";
import { DECLARATIONS_HEADER, writeDeclarations } from "../chains/soroban/scaffold/declarations.js";
import { handled } from "../chains/soroban/scaffold/functions.js";
import type { ContractLayout } from "../chains/soroban/scaffold/spelling.js";
import { counted } from "../wording/text.js";
import { suiteFor, suiteSourceOf, survey, type WrittenSuite } from "./bare-suite.js";
import { writeWhole } from "../io/files.js";
import { bridgeSuiteFor } from "./intents/bridge-suite.js";
import type { SnapshotInput } from "./snapshot-input.js";

export interface Scaffolded {
  readonly suiteFile: string;
  /** What was done, in sentences. */
  readonly notes: readonly string[];
  /** For each call of its set-up that is refused: why, and what to supply. */
  readonly obstacles: readonly string[];
}

export function writeTypes({ name, wasm }: Given): string {
  const file = `${name}.contract.d.ts`;
  if (existsSync(file) && !readFileSync(file, "utf8").includes(DECLARATIONS_HEADER))
    throw new SuiteError(`${file} exists and squall init did not write it. Move it away first.`, null);
  writeWhole(file, writeDeclarations(name, wasm.spec).source);
  return `Wrote ${file}, which types the contract's calls.`;
}

const pathHere = (path: string): string => displayPath(path).replace(/^(?!\.\.\/|\w:)/, "./");

const layoutOf = (given: Given): ContractLayout => ({
  path: pathHere(given.path),
  types: { ...writeDeclarations(given.name, given.wasm.spec), module: `./${given.name}.contract.js` },
});

function writeSuite(
  suiteFile: string,
  typed: readonly string[],
  contents: string,
  make: () => WrittenSuite,
): Scaffolded {
  if (existsSync(suiteFile)) return { suiteFile, notes: [...typed, `Left ${suiteFile} as it is.`], obstacles: [] };
  const { source, stuck } = make();
  writeWhole(suiteFile, source);
  const obstacles = stuck.map(
    ({ refusal = "", advice = "" }) =>
      `Its set-up is stuck: ${refusal}. ${advice}, or mend the call inside \`unsolved\` in ${suiteFile}.`,
  );
  return { suiteFile, notes: [...typed, `Wrote ${suiteFile}, ${contents}.`], obstacles };
}

const handlersOf = (contracts: readonly Given[]): string =>
  `with handlers for ${counted(contracts.flatMap(({ wasm }) => handled(wasm)).length, "function")}`;

/** @param contracts The one that names the suite comes first. */
export const scaffold = (contracts: readonly [Given, ...Given[]]): Scaffolded =>
  writeSuite(`${contracts[0].name}.squall.ts`, contracts.map(writeTypes), handlersOf(contracts), () =>
    suiteFor(contracts, layoutOf),
  );

export const scaffoldBridge = (contracts: readonly [Given, ...Given[]]): Scaffolded =>
  writeSuite(
    `${contracts[0].name}.intents.squall.ts`,
    contracts.map(writeTypes),
    "which applies the intents pack",
    () => bridgeSuiteFor(contracts, layoutOf, undefined, true),
  );

export function scaffoldDeployed({ file, deployed: { contracts, upgrade }, others }: SnapshotInput): Scaffolded {
  const found = survey(file, contracts, others);
  const typed = found.contracts.slice(0, contracts.length).filter(({ isAsset }) => !isAsset);
  const layoutIfTyped = (given: Given): ContractLayout =>
    typed.some(({ name }) => name === given.name) ? layoutOf(given) : { path: pathHere(given.path) };
  return writeSuite(`${found.target.name}.squall.ts`, typed.map(writeTypes), handlersOf(found.deployments), () => ({
    source: suiteSourceOf(
      { ...found, codeFiles: found.codeFiles.map(pathHere) },
      layoutIfTyped,
      upgrade && pathHere(upgrade),
    ),
    stuck: [],
  }));
}
