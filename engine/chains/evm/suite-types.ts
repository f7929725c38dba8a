// A worker's part in the type check: what set-up showed of the suite's contracts.
import type { SuiteTypes } from "../../protocol/suite-types.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import { resultTypesOf } from "./artifacts/declarations.js";
import { BUILT_IN_ERRORS } from "./calls/revert-reason.js";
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
    // The text of a `require` is an error's name too.
    openNames: ["error"],
  };
}
