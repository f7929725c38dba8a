// The JSON files that Squall writes and later reads, each of which names its format.
import type { z } from "zod";
import { messageOf, SuiteError } from "../core/errors.js";
import { isRecord } from "../core/values/plain-data.js";
import { clipped } from "../wording/text.js";
import { readUpTo } from "./read-up-to.js";

export interface StoredKind<T> {
  /** Such as "squall-run-v1". */
  readonly format: string;
  readonly noun: string;
  readonly schema: z.ZodType<T>;
}

export const LARGEST_JSON = 256 << 20;
export const DEEPEST_JSON = 1000;

/** Level by level, as what reads the value next would run out of stack. */
function isTooDeep(json: unknown): boolean {
  let level = [json];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > DEEPEST_JSON) return true;
    level = level.flatMap((it): unknown[] =>
      typeof it === "object" && it !== null ? Object.values(it).filter((part) => typeof part === "object") : [],
    );
  }
  return false;
}

export function parseJson(bytes: Uint8Array, file: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new SuiteError(`${file} is not valid JSON in UTF-8: ${messageOf(error)}`, null);
  }
  if (isTooDeep(json)) throw new SuiteError(`${file} is nested more than ${DEEPEST_JSON} deep`, null);
  return json;
}

export const readJson = (path: string, file = path): unknown => parseJson(readUpTo(LARGEST_JSON, path, file), file);

export function parseStored<T>(json: unknown, file: string, { format: known, noun, schema }: StoredKind<T>): T {
  const fail = (fault: string): never => {
    throw new SuiteError(`${file} ${clipped(fault, 1000)}`, null);
  };
  const format = isRecord(json) ? json.format : undefined;
  if (typeof format !== "string" || !format.startsWith(known.replace(/\d+$/, "")))
    return fail(`is JSON but not a Squall ${noun}`);
  if (format !== known) fail(`has the newer format ${format}, and this Squall reads ${known}. Upgrade Squall.`);
  const { data, error } = schema.safeParse(json);
  const issue = error?.issues[0];
  return data ?? fail(`is a damaged ${noun}: at ${issue?.path.join(".") ?? ""}: ${issue?.message ?? ""}`);
}
