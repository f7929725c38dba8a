import { resolve } from "node:path";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { Artifact } from "./artifact.js";
import { type ContractChoice, isSolidityFile } from "./contract-path.js";
import { jsonArtifact } from "./json-artifact.js";
import { sourceArtifact } from "./source-artifact.js";

export interface ReadOptions extends Partial<Pick<ContractChoice, "forCalls">> {
  /** Runs work whose time is not the suite's, as a compile may take minutes. */
  readonly excusing?: (<T>(wait: () => T) => T) | undefined;
}

/**
 * Compiles a .sol file, or reads a Foundry or Hardhat artifact. It reads the disk at every call.
 * @throws SuiteError for anything that is wrong with the files.
 */
export function readArtifact(path: string, contractName?: string, options: ReadOptions = {}): Artifact {
  const { excusing, forCalls = false } = options;
  const file = resolve(path);
  const read = (): Artifact => {
    if (isSolidityFile(file)) return sourceArtifact(file, { contractName, forCalls });
    if (/\.json$/i.test(file)) return jsonArtifact(file, { contractName, forCalls });
    throw new SuiteError(`${displayPath(file)} is neither a .sol file nor the .json of a Foundry or Hardhat artifact`);
  };
  try {
    return excusing ? excusing(read) : read();
  } catch (error) {
    // A fault that has no line of its own belongs to the line that asked for the file.
    throw error instanceof SuiteError && !error.location ? new SuiteError(error.message) : error;
  }
}
