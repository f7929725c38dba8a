// The arguments that a model gave and that got a call through. They lie beside the bridge, so no later run need ask.
import { existsSync } from "node:fs";
import * as z from "zod";
import { displayPath } from "../../core/location.js";
import type { Hints } from "../../contract/target.js";
import { writeWhole } from "../../io/files.js";
import { stemOf } from "../inputs.js";
import { parseStored, readJson } from "../../io/stored-json.js";

export const hintValues = z.record(
  z.string(),
  z.union([z.string(), z.int(), z.boolean()], "expected text, a whole number, true or false"),
);

const HINTS = {
  format: "squall-hints-v1",
  noun: "file of hints",
  schema: z.object({ functions: z.record(z.string(), hintValues) }),
};

const fileFor = (wasm: string): string => `${stemOf(wasm)}.hints.json`;

export function readHints(wasm: string): Hints {
  const path = fileFor(wasm);
  const shown = displayPath(fileFor(wasm));
  return existsSync(path) ? parseStored(readJson(path, shown), shown, HINTS).functions : {};
}

/** Gives the file's name. */
export function writeHints(wasm: string, functions: Hints): string {
  writeWhole(fileFor(wasm), `${JSON.stringify({ format: HINTS.format, functions }, null, 2)}\n`);
  return displayPath(fileFor(wasm));
}
