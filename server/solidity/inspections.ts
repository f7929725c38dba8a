// What each .sol file or artifact of a suite rests on. It is kept until one of those files changes.
import type { ContractChoice } from "../../engine/chains/evm/artifacts/contract-path.js";
import { type Inspection, inspectArtifact } from "../../engine/chains/evm/artifacts/inspect-artifact.js";
import { statsOf } from "../../engine/io/optional-reads.js";
import type { ContractFile } from "../discovery/outline.js";
import { normalPath } from "../paths.js";

type Wanted = Pick<ContractFile, "path"> & Partial<ContractChoice>;

export const keyOf = ({ path, contractName, forCalls = false }: Wanted): string =>
  JSON.stringify([path, contractName, forCalls]);

function stampOf(files: readonly string[]): string {
  return JSON.stringify(files.map(statsOf).map((stats) => stats && [stats.mtimeMs, stats.size]));
}

export class Inspections {
  private readonly known = new Map<string, { readonly stamp: string; readonly inspection: Inspection }>();

  /** It is the same object for as long as nothing has changed. */
  of(file: Wanted): Inspection {
    const known = this.known.get(keyOf(file));
    if (known && known.stamp === stampOf(known.inspection.files)) return known.inspection;
    const { path, contractName, forCalls = false } = file;
    const { files, problem } = inspectArtifact(path, { contractName, forCalls });
    const inspection = { files: files.map((it) => normalPath(it)), problem };
    this.known.set(keyOf(file), { stamp: stampOf(inspection.files), inspection });
    return inspection;
  }

  /** A new remapping or an installed compiler is in no list of files, and can only mend a problem. */
  forgetProblems(): void {
    for (const [key, { inspection }] of this.known) {
      if (inspection.problem !== undefined) this.known.delete(key);
    }
  }
}
