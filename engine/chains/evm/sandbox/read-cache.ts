// The results of reads. The sandbox keeps what each depended on, under the same number.
import type { EvmTransaction } from "./evm-sandbox.js";
import type { EvmReceipt } from "./replies.js";

export interface CachedRead {
  /** From 1, since the sandbox takes 0 for a call that is not to be kept. */
  readonly number: number;
  receipt: EvmReceipt | undefined;
}

const MOST_READS = 4096;
const LONGEST_KEPT_DIGITS = 2048;

function innerMap<T>(maps: Map<string, Map<string, T>>, key: string): Map<string, T> {
  let inner = maps.get(key);
  if (!inner) maps.set(key, (inner = new Map<string, T>()));
  return inner;
}

export class ReadCache {
  readonly counts = { hits: 0, misses: 0 };
  /** By contract, sender and data. Joining them into one key would cost more than a hit does. */
  private readonly reads = new Map<string, Map<string, Map<string, CachedRead>>>();
  private size = 0;

  /** Undefined for a transaction that is not to be kept. */
  entryFor({ mode, commit, to, from, value, data }: EvmTransaction): CachedRead | undefined {
    if (commit || mode !== "invoke" || value !== 0n || data.length > LONGEST_KEPT_DIGITS) return undefined;
    if (this.size === MOST_READS) this.clear();
    const byData = innerMap(innerMap(this.reads, to), from);
    let entry = byData.get(data);
    if (!entry) byData.set(data, (entry = { number: ++this.size, receipt: undefined }));
    return entry;
  }

  keep(entry: CachedRead, receipt: EvmReceipt): void {
    this.counts.misses++;
    entry.receipt = receipt.status === "success" && receipt.output.length <= LONGEST_KEPT_DIGITS ? receipt : undefined;
  }

  clear(): void {
    this.reads.clear();
    this.size = 0;
  }
}
