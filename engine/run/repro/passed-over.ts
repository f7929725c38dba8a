// What a run's search for suites and repros left out.
import { basename } from "node:path";
import { displayPath } from "../../core/location.js";
import { isSuiteFile, isUnloadableSuite } from "../../protocol/file-names.js";
import type { Doubt, Note } from "../../protocol/report.js";
import { unreadableText } from "../inputs.js";
import { isWithin } from "../../io/is-within.js";
import { isListedIn, type Listing } from "../walk.js";

export interface PassedOver {
  /** For what the run was asked to take in, and could not. */
  readonly doubts: Doubt[];
  /** For what lies outside that. */
  readonly notes: Note[];
}

/** Editors and macOS leave these beside a file, under its name. */
const isLitter = (path: string): boolean => /^\.[#_]/.test(basename(path));

/**
 * @param folders Those that the run was given.
 * @param inputs The files that it runs.
 */
export function passedOverIn(
  { files, unreadable }: Listing,
  folders: readonly string[],
  inputs: readonly string[],
): PassedOver {
  const isAskedFor = (path: string): boolean => folders.some((folder) => isListedIn(folder, path));
  const doubt = (path: string, message: string): Doubt => ({ kind: "passed_over", source: displayPath(path), message });
  const doubts = [
    ...unreadable
      .filter(({ path }) => isAskedFor(path))
      .map((it) => doubt(it.path, `${unreadableText(it)}. Allow it to be read, or name the suites to run.`)),
    ...files
      .filter((path) => isUnloadableSuite(path) && isAskedFor(path))
      .map((path) => doubt(path, `${displayPath(path)} was not run. Rename it to end in .squall.ts.`)),
  ];
  const hidden = files
    .filter((path) => isSuiteFile(path) && !isLitter(path) && !isAskedFor(path) && !inputs.includes(path))
    .filter((path) => folders.some((folder) => isWithin(folder, path)));
  const rows = [
    ...hidden.map((path) => [displayPath(path), "it is hidden, or under target/. Name it to run it."]),
    ...unreadable
      .filter(({ path }) => !isAskedFor(path))
      .map(({ path, reason }) => [displayPath(path), `it cannot be searched for repros: ${reason}`]),
  ];
  return { doubts, notes: rows.length > 0 ? [{ title: "Passed over", columns: ["path", "why"], rows }] : [] };
}
