// The JSON files that Squall writes and later reads, each of which names its format.
import { readFileSync } from "node:fs";
import type { z } from "zod";
import { fileFault, messageOf, SuiteError } from "../core/errors.js";
import { isRecord } from "../core/plain-data.js";

export interface StoredKind<T> {
  /** Such as "squall-run-v1". */
  readonly format: string;
  readonly noun: string;
  readonly schema: z.ZodType<T>;
}

export function readJson(path: string, file = path): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const isSyntax = error instanceof SyntaxError;
    throw new SuiteError(
      `${file} ${isSyntax ? `is not valid JSON in UTF-8: ${messageOf(error)}` : `cannot be read: ${fileFault(error)}`}`,
      null,
    );
  }
}

export function parseStored<T>(json: unknown, file: string, { format: known, noun, schema }: StoredKind<T>): T {
  const fail = (fault: string): never => {
    throw new SuiteError(`${file} ${fault}`, null);
  };
  const format = isRecord(json) ? json.format : undefined;
  if (typeof format !== "string" || !format.startsWith(known.replace(/\d+$/, "")))
    return fail(`is JSON but not a Squall ${noun}`);
  if (format !== known) fail(`has the newer format ${format}, and this Squall reads ${known}. Upgrade Squall.`);
  const { data, error } = schema.safeParse(json);
  const issue = error?.issues[0];
  return data ?? fail(`is a damaged ${noun}: at ${issue?.path.join(".") ?? ""}: ${issue?.message ?? ""}`);
}
