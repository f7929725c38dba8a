// The few read-only methods that a fork asks of a Stellar RPC server. It can send nothing else.
import * as z from "zod";
import { RpcReader } from "../../../io/rpc-reader.js";
import type { FetchedEntry, ForkHead } from "../../../protocol/fork.js";
import { addon } from "../sandbox/addon.js";
import { XdrWriter } from "../sandbox/xdr.js";

export const MOST_KEYS = 200;

const ledger = z.int().min(0).max(0xffff_ffff);
const network = z.object({ passphrase: z.string() });
const latest = z.object({
  sequence: ledger,
  protocolVersion: ledger,
  closeTime: z.union([
    z.int().min(0),
    z
      .string()
      .regex(/^\d{1,15}$/)
      .transform(Number),
  ]),
});
const entries = z.object({
  latestLedger: ledger,
  entries: z
    .array(
      z.object({
        key: z.base64(),
        xdr: z.base64(),
        lastModifiedLedgerSeq: ledger,
        liveUntilLedgerSeq: ledger.optional(),
      }),
    )
    .nullable(),
});

export class RpcClient extends RpcReader {
  passphrase(): Promise<string> {
    return this.ask("getNetwork", undefined, network, ({ passphrase }) => passphrase);
  }

  latest(): Promise<Omit<ForkHead, "network_passphrase">> {
    return this.ask("getLatestLedger", undefined, latest, (it) => ({
      protocol: it.protocolVersion,
      ledger: it.sequence,
      timestamp: it.closeTime,
    }));
  }

  /** One for each key. @param since The fork's ledger. */
  entries(keys: readonly string[], since: number): Promise<FetchedEntry[]> {
    return this.ask("getLedgerEntries", { keys }, entries, ({ latestLedger: fetched_at, entries: found }) => {
      // What it lacks may only not have reached it yet.
      if (fetched_at < since) throw new Error(`it is at ledger ${fetched_at}, before the fork's ${since}`);
      const all = new Map<string, FetchedEntry>(keys.map((key) => [key, { key, entry: null, fetched_at }]));
      for (const { key, xdr, lastModifiedLedgerSeq, liveUntilLedgerSeq: live_until } of found ?? []) {
        const entry = new XdrWriter().u32(lastModifiedLedgerSeq).raw(Buffer.from(xdr, "base64")).u32(0).finish();
        if (!all.has(key)) throw new Error("it gave an entry that was not asked for");
        addon().checkEntry({ key: Buffer.from(key, "base64"), entry, liveUntil: live_until });
        all.set(key, { key, entry: entry.toString("base64"), live_until, fetched_at });
      }
      return [...all.values()];
    });
  }

  /** For any number of keys. The requests go at once, so that they are likely to meet one ledger. */
  async allEntries(keys: readonly string[], since: number): Promise<FetchedEntry[]> {
    const requests: Promise<FetchedEntry[]>[] = [];
    for (let at = 0; at < keys.length; at += MOST_KEYS)
      requests.push(this.entries(keys.slice(at, at + MOST_KEYS), since));
    return (await Promise.all(requests)).flat();
  }
}
