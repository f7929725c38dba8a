import type { ContractSpec } from "../../engine/chains/soroban/spec/contract-spec.js";
import { readWasm } from "../../engine/chains/soroban/wasm-file.js";
import { SuiteError } from "../../engine/core/errors.js";

/** Undefined for a file that is missing or is no contract. A run says what is wrong with it. */
export function readSpec(path: string): ContractSpec | undefined {
  try {
    return readWasm(path).spec;
  } catch (error) {
    if (error instanceof SuiteError) return undefined;
    throw error;
  }
}
