import { realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { foldersAbove } from "../../../io/optional-reads.js";
import type { Project } from "./project.js";
import { remap } from "./remappings.js";

/** The files that an import may mean, in the order in which to try them. */
export function importCandidates(project: Project, path: string, importer: string): string[] {
  const { root, statedRemappings, automaticRemappings } = project;
  if (/^\.\.?\//.test(path)) {
    // As for solc, a remapping can put a patched file in the place of one that a library imports by a relative path.
    const plain = resolve(dirname(importer), path);
    const [remapped] = remap(statedRemappings, relative(root, plain).split(sep).join("/"), importer);
    return remapped === undefined ? [plain, resolve(dirname(realpathSync(importer)), path)] : [remapped];
  }
  // What the user stated is never passed over, or another version of a library could be compiled in its place.
  const [stated] = remap(statedRemappings, path, importer);
  if (stated !== undefined) return [stated];
  // pnpm keeps a package's dependencies beside its real folder.
  const packageFolders = [...foldersAbove(dirname(realpathSync(importer))), ...foldersAbove(root)];
  return [
    ...remap(automaticRemappings, path, importer),
    resolve(root, path),
    ...packageFolders.map((folder) => join(folder, "node_modules", path)),
  ];
}
