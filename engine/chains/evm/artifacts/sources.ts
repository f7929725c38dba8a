// A Solidity file and all that it imports, as the compiler is given them.
import { realpathSync } from "node:fs";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { Project } from "./project.js";
import { isFile, readText } from "./read-text.js";
import { importCandidates } from "./resolve-import.js";
import { outlineOfSource, type SourceImport, type SourceOutline } from "./source-outline.js";

export interface Source extends Pick<SourceOutline, "contracts"> {
  readonly pragmas: readonly { readonly range: string; readonly line: number }[];
  readonly path: string;
  /** What the compiler calls it. It goes by the order of imports, so that the code is the same wherever the files lie. */
  readonly unit: string;
  /** Its imports name units, and so the compiler reads no file itself. Lines keep their numbers. */
  readonly text: string;
}

export const UNIT_NAME = /source-\d+\.sol/g;
const MOST_SOURCES = 2000;

export const lineAt = (text: string, index: number): number => text.slice(0, index).split("\n").length;

/** Why an import was not found. `candidates` are where it might yet appear. */
export class MissingImport extends SuiteError {
  constructor(
    importer: string,
    text: string,
    { path, start }: SourceImport,
    readonly candidates: readonly string[],
  ) {
    const file = displayPath(importer);
    const isExact = candidates.length === 1 || path.startsWith(".");
    const cause = isExact
      ? `there is no file ${displayPath(candidates[0] ?? path)}`
      : "it is not in the project, its lib or node_modules. Install it, or say where it is in remappings.txt.";
    super(`${file} imports ${JSON.stringify(path)}, but ${cause}`, { file, line: lineAt(text, start) });
  }
}

/** @param onFile Is told of each file before it is read. The first sources are the entries'. */
export function collectSources(
  project: Project,
  entries: readonly string[],
  onFile?: (path: string) => void,
): Source[] {
  const paths: string[] = [];
  // One file that is reached by two paths must be one unit, or what it declares would be declared twice.
  const units = new Map<string, string>();
  const unitOf = (path: string): string => {
    const real = realpathSync(path);
    if (!units.has(real)) {
      paths.push(path);
      units.set(real, `source-${units.size}.sol`);
    }
    return units.get(real) as string;
  };

  // An entry that is missing is refused when it is read, once `onFile` knows to watch for it.
  for (const entry of entries) {
    if (isFile(entry)) unitOf(entry);
    else paths.push(entry);
  }
  const sources: Source[] = [];
  for (const path of paths) {
    if (paths.length > MOST_SOURCES)
      throw new SuiteError(`${displayPath(paths[0] as string)} imports more than ${MOST_SOURCES} files`, null);
    onFile?.(path);
    const original = readText(path);
    const unit = unitOf(path);
    const { imports, pragmas, contracts } = outlineOfSource(original);
    let text = "";
    let copied = 0;
    for (const imported of imports) {
      const candidates = importCandidates(project, imported.path, path);
      const found = candidates.find(isFile);
      if (found === undefined) throw new MissingImport(path, original, imported, candidates);
      text += `${original.slice(copied, imported.start)}"${unitOf(found)}"`;
      copied = imported.end;
    }
    const placed = pragmas.map(({ range, start }) => ({ range, line: lineAt(original, start) }));
    sources.push({ path, unit, text: text + original.slice(copied), pragmas: placed, contracts });
  }
  return sources;
}
