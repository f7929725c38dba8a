// Whether a path on the command line stands for contracts in Rust. Cargo is not run to tell.
import { basename, resolve } from "node:path";
import { hasContractCrates, manifestAbove, manifestIn, rootOf } from "../contract-crates.js";
import { statsOf } from "../../../../io/optional-reads.js";
import { crateAt } from "../crates.js";

export const isSourceFile = (path: string): boolean => /\.rs$/i.test(path) || basename(path) === "Cargo.toml";

/**
 * "project": it is a crate or a workspace, with contracts. "part": it has such crates below it, or is in a crate of such a workspace.
 * "around": it only lies in such a workspace.
 */
export function sourceIn(folder: string): "project" | "part" | "around" | undefined {
  const path = resolve(folder);
  if (hasContractCrates(path)) return statsOf(manifestIn(path)) ? "project" : "part";
  const manifest = manifestAbove(path);
  if (manifest === undefined || !hasContractCrates(rootOf(manifest))) return undefined;
  return crateAt(manifest) ? "part" : "around";
}

/** That of the workspace that a folder is in. */
export function sourceRootOf(folder: string): string | undefined {
  const manifest = manifestAbove(resolve(folder));
  return manifest && rootOf(manifest);
}
