// The Solidity project in which a file lies.
import { basename, dirname, join, resolve, sep } from "node:path";
import { foldersAbove } from "../../../io/optional-reads.js";
import { type FoundryConfig, readFoundryConfig } from "./foundry-config.js";
import { isFile } from "./read-text.js";
import { automaticRemappings, type Remapping, statedRemappings } from "./remappings.js";

export interface Project {
  readonly root: string;
  /** Undefined unless it has a foundry.toml. */
  readonly foundry: FoundryConfig | undefined;
  readonly statedRemappings: readonly Remapping[];
  readonly automaticRemappings: readonly Remapping[];
  /** Those that its settings were read from. */
  readonly files: readonly string[];
}

const HARDHAT_CONFIGS = ["js", "ts", "cjs", "cts", "mjs", "mts"].map((extension) => `hardhat.config.${extension}`);
const ROOT_MARKERS = ["foundry.toml", "remappings.txt", ...HARDHAT_CONFIGS];

export const isInPackage = (path: string): boolean => path.split(sep).includes("node_modules");

const libraryFoldersOf = (root: string, foundry: FoundryConfig | undefined): string[] =>
  (foundry?.libs ?? ["lib"]).map((folder) => resolve(root, folder));

/** A library or a package has settings of its own, but is compiled with those of the project that installed it. */
export function rootOf(file: string): string {
  const folders = foldersAbove(dirname(file)).filter((folder) => !isInPackage(folder));
  const [nearest, ...outer] = folders.filter((folder) => ROOT_MARKERS.some((name) => isFile(join(folder, name))));
  if (nearest === undefined) return folders.find((folder) => isFile(join(folder, "package.json"))) ?? dirname(file);
  const installer = outer.findLast((folder) =>
    libraryFoldersOf(folder, readFoundryConfig(folder)?.config).some((libraries) =>
      nearest.startsWith(libraries + sep),
    ),
  );
  return installer ?? nearest;
}

export function projectOf(file: string): Project {
  const root = rootOf(file);
  const { config: foundry, files = [] } = readFoundryConfig(root) ?? {};
  // Packages are found as Node finds them.
  const libraryFolders = libraryFoldersOf(root, foundry).filter((folder) => basename(folder) !== "node_modules");
  return {
    root,
    foundry,
    statedRemappings: statedRemappings(root, foundry),
    automaticRemappings: foundry?.auto_detect_remappings === false ? [] : automaticRemappings(libraryFolders),
    files: [...files, ...[join(root, "remappings.txt")].filter(isFile)],
  };
}
