// The `settings` of the compiler's input.
import semver from "semver";
import type { FoundryConfig } from "./foundry-config.js";

/** Each version of the EVM, with the first compiler that is ready for it. */
const EVM_VERSIONS = new Map([
  ["byzantium", "0.4.21"],
  ["petersburg", "0.5.5"],
  ["istanbul", "0.5.14"],
  ["berlin", "0.8.5"],
  ["london", "0.8.7"],
  ["paris", "0.8.18"],
  ["shanghai", "0.8.20"],
  ["cancun", "0.8.24"],
  ["prague", "0.8.27"],
  ["osaka", "0.8.31"],
]);
const DEFAULT_RUNS = 200;

/** As for forge, a compiler that is too old for the version that is asked for takes the newest that it has. */
function evmVersionFor(compilerVersion: string, asked = "osaka"): string | undefined {
  const since = EVM_VERSIONS.get(asked);
  if (since === undefined || semver.gte(compilerVersion, since)) return asked;
  return [...EVM_VERSIONS].findLast(([, first]) => semver.gte(compilerVersion, first))?.[0];
}

/** Forge's optimizer is off unless it is asked for. Elsewhere it is on, so that a large contract fits the size limit. */
function isOptimized(foundry: FoundryConfig | undefined): boolean {
  return foundry === undefined || (foundry.optimizer ?? (foundry.optimizer_runs ?? 0) > 0);
}

/** For the syntax trees and the ABIs. No code is made, so it takes a fraction of the time. */
export function analysisSettings(compilerVersion: string, foundry: FoundryConfig | undefined): object {
  return {
    evmVersion: evmVersionFor(compilerVersion, foundry?.evm_version?.toLowerCase()),
    ...(foundry?.via_ir && { viaIR: true }),
    outputSelection: { "*": { "": ["ast"], "*": ["abi"] } },
  };
}

export function compilerSettings(
  compilerVersion: string,
  foundry: FoundryConfig | undefined,
  viaIR = foundry?.via_ir,
): object {
  const code = ["evm.bytecode.object", "evm.bytecode.linkReferences", "evm.deployedBytecode.object"];
  return {
    optimizer: { enabled: isOptimized(foundry), runs: foundry?.optimizer_runs ?? DEFAULT_RUNS },
    evmVersion: evmVersionFor(compilerVersion, foundry?.evm_version?.toLowerCase()),
    ...(viaIR && { viaIR }),
    // With a hash of the sources in it, the code would change whenever a comment does.
    ...(semver.gte(compilerVersion, "0.6.0") && { metadata: { bytecodeHash: "none" } }),
    outputSelection: { "*": { "*": ["abi", "storageLayout", ...code] } },
  };
}
