import { appendFileSync, readFileSync } from "node:fs";
import type { Exported, ExportedFile } from "../contract/chain-tools.js";
import { fileFault, SuiteError } from "../core/errors.js";
import { writeWhole } from "../io/files.js";

/** In the file's own line endings. Gives a note for the user. */
function append({ file, text }: ExportedFile): string {
  const lines = text.trim().replaceAll("\n", " ");
  try {
    const present = readFileSync(file, "utf8");
    const ending = present.includes("\r\n") ? "\r\n" : "\n";
    appendFileSync(file, `${present.endsWith("\n") ? "" : "\n"}\n${text}`.replaceAll("\n", ending));
    return `Added to the end of ${file}: ${lines}`;
  } catch (error) {
    throw new SuiteError(
      `the test is written, but will not run until ${file} ends with: ${lines} (${fileFault(error)})`,
      null,
    );
  }
}

/** Writes an export and all that goes with it. Gives the notes for the user. */
export function writeExport(out: string, { text, notes, companions = [], addition }: Exported): string[] {
  for (const companion of companions) writeWhole(companion.file, companion.text);
  writeWhole(out, text, /\.sh$/i.test(out) ? 0o755 : undefined);
  const written = companions.map(({ file }) => `Wrote ${file} too. Commit it with the test.`);
  return [...written, ...(addition ? [append(addition)] : []), ...notes];
}
