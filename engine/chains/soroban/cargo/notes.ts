// What Squall has seen of a build, kept in its build folder. Cargo keeps no earlier text of a manifest to compare with.
import { dirname, join } from "node:path";
import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { prepareToWrite, writeWhole } from "../../../io/files.js";
import type { Build } from "./build.js";
import { jsonOf } from "../../../io/optional-reads.js";

const notesSchema = z.object({
  /** The `startedAt` of the build that `manifests` is of. */
  build: z.number().optional(),
  /** The digest of each, by its path, from when Cargo had last seen them all. */
  manifests: z.record(z.string(), z.string()).optional(),
  /** The time of each copy that was seen of this build or an earlier one, by its path. */
  copies: z.record(z.string(), z.number()).optional(),
});

export type Notes = z.infer<typeof notesSchema>;

const fileOf = ({ wasm, name }: Build): string => join(dirname(wasm), ".squall", `${name}.json`);

export const readNotes = (build: Build): Notes => notesSchema.safeParse(jsonOf(fileOf(build))).data ?? {};

export function addNotes(build: Build, more: Notes): void {
  const before = readNotes(build);
  const text = JSON.stringify({ ...before, ...more });
  if (text === JSON.stringify(before)) return;
  try {
    prepareToWrite(fileOf(build));
    writeWhole(fileOf(build), text);
  } catch (error) {
    // A build folder may be read-only. Files are then judged by their times alone.
    if (!(error instanceof SuiteError)) throw error;
  }
}
