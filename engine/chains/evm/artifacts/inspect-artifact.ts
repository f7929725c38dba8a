// What an editor may know of a contract's file. Nothing is compiled, as a project's own compiler is code.
import { SuiteError } from "../../../core/errors.js";
import { buildRecordOf } from "./build-record.js";
import { chooseCompiler } from "./choose-compiler.js";
import { chooseContract } from "./choose-contract.js";
import { type ContractChoice, isSolidityFile } from "./contract-path.js";
import { jsonArtifact, readArtifactFile } from "./json-artifact.js";
import { projectOf } from "./project.js";
import { collectSources, MissingImport, type Source } from "./sources.js";
import { sourcesOnDisk } from "./stale-artifact.js";

export interface Inspection {
  /** The paths at which a change may change the contract. Some may have no file yet. */
  readonly files: readonly string[];
  /** Why a run would refuse it, if that shows without compiling. */
  readonly problem: string | undefined;
}

function inspectSource(path: string, choice: ContractChoice, files: Set<string>): void {
  const project = projectOf(path);
  const sources = collectSources(project, [path], (file) => files.add(file));
  for (const file of project.files) files.add(file);
  chooseContract(sources[0] as Source, choice);
  chooseCompiler(project, sources);
}

function inspectJson(path: string, choice: ContractChoice, files: Set<string>): void {
  try {
    for (const file of jsonArtifact(path, choice).files) files.add(file);
  } catch (error) {
    // Undoing the edit would make it fresh again.
    const record = buildRecordOf(path, readArtifactFile(path));
    if (record) for (const file of sourcesOnDisk(path, record).values()) files.add(file);
    throw error;
  }
}

export function inspectArtifact(path: string, choice: ContractChoice): Inspection {
  const files = new Set([path]);
  try {
    if (isSolidityFile(path)) inspectSource(path, choice, files);
    else inspectJson(path, choice, files);
    return { files: [...files], problem: undefined };
  } catch (error) {
    if (!(error instanceof SuiteError)) throw error;
    return { files: [...files, ...(error instanceof MissingImport ? error.candidates : [])], problem: error.message };
  }
}
