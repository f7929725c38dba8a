// Where a build puts its Wasm.
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { isBuildFolder } from "../../../../io/build-folder.js";
import { tomlOf } from "../../../../io/optional-reads.js";
import { manifestIn } from "../contract-crates.js";

const profiles = z.object({ profile: z.record(z.string(), z.unknown()) });

export interface BuildOutput {
  readonly targetFolder: string;
  readonly triple: string;
  /** The name of the profile's folder. */
  readonly profile: string;
}

export const folderOf = ({ targetFolder, triple, profile }: BuildOutput): string => join(targetFolder, triple, profile);

export const wasmIn = (output: BuildOutput, library: string): string => join(folderOf(output), `${library}.wasm`);

/**
 * The build that would put a file at this path. Nothing, for one that another tool makes there, such as an optimiser.
 * @param crate The one of the file's name.
 */
export function outputAt(
  wasm: string,
  crate: { readonly library: string; readonly root: string },
): BuildOutput | undefined {
  const folder = dirname(wasm);
  if (!isBuildFolder(folder) || basename(wasm) !== `${crate.library}.wasm`) return undefined;
  const profile = basename(folder);
  const declared = profiles.safeParse(tomlOf(manifestIn(crate.root))).data?.profile ?? {};
  if (!["release", "debug", ...Object.keys(declared)].includes(profile)) return undefined;
  return { targetFolder: dirname(dirname(folder)), triple: basename(dirname(folder)), profile };
}
