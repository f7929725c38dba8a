// A worker's part in the type check: what set-up showed of the suite's contracts.
import type { SorobanChain } from "./chain.js";
import type { SetUp } from "./set-up.js";
import { writeResultTypes } from "./scaffold/declarations.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { STELLAR_ASSET_SPEC } from "./spec/stellar-asset.js";
import { wasmConstants } from "./wasm-constants.js";
import type { SuiteTypes } from "../../protocol/suite-types.js";

function specsOf({ directory: { usedCode } }: SorobanChain): ContractSpec[] {
  return [...new Set([...usedCode.clients.map(({ spec }) => spec), ...usedCode.uploads, STELLAR_ASSET_SPEC])];
}

const eventNamesOf = ({ events }: ContractSpec): string[] => events.map(({ name }) => name);

export function suiteTypesOf({ chain, origins }: SetUp): SuiteTypes {
  const specs = specsOf(chain);
  const { clients, uploads } = chain.directory.usedCode;
  const namesBy = (namesOf: (spec: ContractSpec) => string[]): string[] => [...new Set(specs.flatMap(namesOf))];
  return {
    codes: specs.map((spec) => ({ source: writeResultTypes(spec), mayReplace: uploads.has(spec) })),
    clients: clients.map(({ location, name, spec }) => ({ location, name, code: specs.indexOf(spec) })),
    isAllCodeKnown: origins.length === 0,
    names: {
      event: namesBy((spec) => (spec === STELLAR_ASSET_SPEC ? [] : eventNamesOf(spec))),
      error: namesBy(({ errorNames }) => errorNames),
      function: namesBy(({ functions }) => [...functions.keys()]),
    },
  };
}

/**
 * The names of the events that no Wasm declares: an asset's, any that was seen, and any text in the code.
 * The first topic of a declared event is in the code too, but that event goes by its declared name.
 */
export function undeclaredEventNames(chain: SorobanChain): string[] {
  const inCode = specsOf(chain).flatMap(({ code, events }) => {
    const prefixes = events.flatMap(({ prefix_topics }) => prefix_topics);
    return code ? wasmConstants(code).texts.filter((text) => !prefixes.includes(text)) : [];
  });
  return [
    ...eventNamesOf(STELLAR_ASSET_SPEC),
    ...inCode,
    ...chain.directory.specs.flatMap(({ undeclaredEvents }) => [...undeclaredEvents]),
  ];
}
