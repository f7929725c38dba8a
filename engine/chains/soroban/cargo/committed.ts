// Whether a Wasm in Git is older than its sources. A checkout gives them all one time, so only the history can say.
import { spawnSync } from "node:child_process";
import { dirname, join, relative, resolve, sep } from "node:path";
import { foldersAbove, statsOf } from "../../../io/optional-reads.js";
import { contractNameOf } from "../../../protocol/file-names.js";
import { Crates, underscored } from "./crates.js";
import { digestOf, manifestsOf } from "./manifests.js";

const LONGEST_OUTPUT = 256 << 20;

/** Undefined if it fails, or there is no Git. */
function git(root: string, ...args: string[]): string | undefined {
  const options = { cwd: root, maxBuffer: LONGEST_OUTPUT, windowsHide: true };
  const { status, stdout } = spawnSync("git", ["--literal-pathspecs", "--no-optional-locks", ...args], options);
  return status === 0 ? new TextDecoder().decode(stdout) : undefined;
}

/** A file that the crate of the Wasm's name is built from, and that is no longer as it was in the Wasm's last commit. */
export function changedSinceCommit(wasm: string): string | undefined {
  const root = foldersAbove(dirname(wasm)).find((folder) => statsOf(join(folder, ".git")));
  if (root === undefined) return undefined;
  const inGit = (path: string): string => relative(root, path).split(sep).join("/");
  const commit = git(root, "rev-list", "-1", "HEAD", "--", inGit(wasm))?.trim();
  const sources = commit && new Crates().sourcesWithDependencies(wasm, [root]);
  if (!commit || !sources) return undefined;
  const listed = git(root, "diff", "--name-only", "--no-renames", "-z", commit, "--") ?? "";
  const changed = new Set(listed.split("\0").map((path) => resolve(root, path)));
  if (changed.has(wasm)) return undefined;
  const manifests = manifestsOf({ sources, name: underscored(contractNameOf(wasm)) });
  const meansOtherwise = (file: string): boolean => {
    const earlier = git(root, "cat-file", "blob", `${commit}:${inGit(file)}`);
    return earlier !== undefined && digestOf(file, manifests, earlier) !== digestOf(file, manifests);
  };
  return sources.find((it) => changed.has(it)) ?? manifests.files.find((it) => changed.has(it) && meansOtherwise(it));
}
