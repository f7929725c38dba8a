// A worker's part in the type check: what set-up showed of the suite's contracts.
import type { ErrorTexts, SuiteTypes } from "../../protocol/suite-types.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import type { Artifact } from "./artifacts/artifact.js";
import { resultTypesOf } from "./artifacts/declarations.js";
import { BUILT_IN_ERRORS } from "./calls/revert-reason.js";
import { bytesOf } from "./hex.js";
import { RevertTexts } from "./revert-texts.js";
import type { EvmSetUp } from "./set-up.js";

export function suiteTypesOf({ chain, clients }: EvmSetUp): SuiteTypes {
  // Clients, errors and events are named only by what set-up has read.
  const { all } = chain.codeBook;
  const namesOf = (kind: "events" | "errors" | "functions"): string[] => [
    ...new Set(all.flatMap((abi) => abi[kind].map(({ name }) => name))),
  ];
  const codeOf = (abi: ContractAbi): number => all.indexOf(abi);
  return {
    codes: all.map((abi) => ({ source: resultTypesOf(abi), mayReplace: false })),
    clients: clients.flatMap(({ location, name, abi }) => (location ? { location, name, code: codeOf(abi) } : [])),
    isAllCodeKnown: true,
    names: {
      event: namesOf("events"),
      error: [...new Set([...namesOf("errors"), ...BUILT_IN_ERRORS])],
      function: namesOf("functions"),
    },
    hasErrorTexts: true,
  };
}

const withLibraries = (artifact: Artifact): Artifact[] => [
  artifact,
  ...artifact.links.flatMap(({ library }) => withLibraries(library)),
];

/** A selector that no ABI explains, and a panic that has no name. */
const NUMBERED = /^(0x[\da-f]{0,8}|Panic\(0x[\da-f]+\))$/;

export function errorTextsOf({ chain, artifacts }: EvmSetUp, compared: readonly string[]): ErrorTexts {
  const { all, errorsSeen } = chain.codeBook;
  const codes = [
    ...artifacts.flatMap(({ artifact }) => withLibraries(artifact)).map(({ creationCode }) => creationCode),
    ...all.map(({ compiled }) => compiled.deployedCode),
  ];
  const texts = new RevertTexts(codes.map((code) => bytesOf(code.slice(2))));
  return {
    possible: compared.filter((text) => NUMBERED.test(text) || errorsSeen.has(text) || texts.has(text)),
    likely: texts.likely(),
  };
}
