// The file that keeps what a fork of an EVM network has read.
import { existsSync } from "node:fs";
import * as z from "zod";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { parseStored, readJson } from "../../../io/stored-json.js";

const ACCOUNT_KEY = /^0x[\da-f]{40}$/;
const SLOT_KEY = /^0x[\da-f]{40} [\da-f]{64}$/;

/** An account is its balance and its nonce, as words, and then its code. */
function fits(key: string, value: string): boolean {
  if (value.length % 2 !== 0 || /[^\da-f]/.test(value)) return false;
  return ACCOUNT_KEY.test(key) ? value.length >= 128 : SLOT_KEY.test(key) && value.length === 64;
}

const CACHE = {
  format: "squall-evm-fork-v1",
  noun: "fork cache",
  schema: z.object({
    chain_id: z.int().min(1),
    block: z.int().min(0),
    block_hash: z.string(),
    timestamp: z.int().min(0),
    entries: z.record(z.string(), z.string()).superRefine((entries, context) => {
      const [key] = Object.entries(entries).find((entry) => !fits(...entry)) ?? [];
      if (key !== undefined)
        context.addIssue({ code: "custom", path: [key], message: "expected an account or a slot, in hex" });
    }),
  }),
};

export type EvmForkCache = z.output<typeof CACHE.schema>;

export const parseCache = (json: unknown, file: string): EvmForkCache => parseStored(json, file, CACHE);

export function readCache(path: string): EvmForkCache | undefined {
  if (!existsSync(path)) return undefined;
  const file = displayPath(path);
  try {
    return parseCache(readJson(path, file), file);
  } catch (error) {
    throw new SuiteError(`${messageOf(error).replace(/\.$/, "")}. To fork afresh, delete it.`, null);
  }
}

/** In the order of the keys, so that it does not matter which worker read what first. */
export function printCache({ entries, ...head }: EvmForkCache): string {
  const sorted = Object.entries(entries).sort(([left], [right]) => (left < right ? -1 : 1));
  return `${JSON.stringify({ format: CACHE.format, ...head, entries: Object.fromEntries(sorted) }, null, 1)}\n`;
}
