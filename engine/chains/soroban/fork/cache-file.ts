// The file that keeps what a fork has read.
import { existsSync } from "node:fs";
import * as z from "zod";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { FetchedEntry, ForkHead } from "../../../protocol/fork.js";
import { addon } from "../sandbox/addon.js";
import { parseStored, readJson } from "../../../io/stored-json.js";

const FORMAT = "squall-fork-v1";

const ledger = z.int().min(0).max(0xffff_ffff);
const fetched = z
  .object({
    key: z.base64(),
    entry: z.base64().nullable(),
    live_until: ledger.optional(),
    fetched_at: ledger,
    may_be_removed: z.boolean().optional(),
  })
  .superRefine(({ key, entry, live_until: liveUntil }, context) => {
    try {
      const bytes = entry === null ? undefined : Buffer.from(entry, "base64");
      addon().checkEntry({ key: Buffer.from(key, "base64"), entry: bytes, liveUntil });
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });
const schema = z.object({
  network_passphrase: z.string(),
  protocol: ledger,
  ledger,
  timestamp: z.int().min(0),
  entries: z.array(fetched),
});

export interface ForkCache {
  readonly head: ForkHead;
  readonly entries: Map<string, FetchedEntry>;
}

export function readCache(path: string): ForkCache | undefined {
  if (!existsSync(path)) return undefined;
  const file = displayPath(path);
  try {
    const { entries, ...head } = parseStored(readJson(path, file), file, {
      format: FORMAT,
      noun: "fork cache",
      schema,
    });
    return { head, entries: new Map(entries.map((entry) => [entry.key, entry])) };
  } catch (error) {
    throw new SuiteError(`${messageOf(error).replace(/\.$/, "")}. To fork afresh, delete it.`, null);
  }
}

/** In the order of the keys, so that it does not matter which worker read what first. */
export function printCache({ head, entries }: ForkCache): string {
  const { network_passphrase, protocol, ledger, timestamp } = head;
  const start = JSON.stringify({ format: FORMAT, network_passphrase, protocol, ledger, timestamp }).slice(0, -1);
  const lines = [...entries.values()].map(({ key, entry, live_until, fetched_at, may_be_removed }) =>
    JSON.stringify({ key, entry, live_until, fetched_at, may_be_removed }),
  );
  return `${start},"entries":[\n${lines.sort().join(",\n")}\n]}\n`;
}
