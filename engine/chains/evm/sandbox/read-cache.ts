// The results of reads. The sandbox keeps what each depended on, under the same number.
import type { Receipt } from "./replies.js";

export interface CachedRead {
  /** From 1, since the sandbox takes 0 for a call that is not to be kept. */
  readonly number: number;
  receipt: Receipt | undefined;
}

const MOST_READS = 4096;
const LONGEST_KEPT_DIGITS = 2048;

export class ReadCache {
  readonly counts = { hits: 0, misses: 0 };
  private readonly reads = new Map<string, CachedRead>();

  /** Undefined for a request that is too long to keep. */
  entryFor(request: string): CachedRead | undefined {
    if (request.length > LONGEST_KEPT_DIGITS) return undefined;
    let entry = this.reads.get(request);
    if (!entry) {
      if (this.reads.size === MOST_READS) this.clear();
      entry = { number: this.reads.size + 1, receipt: undefined };
      this.reads.set(request, entry);
    }
    return entry;
  }

  keep(entry: CachedRead, receipt: Receipt): void {
    entry.receipt = receipt.status === "success" && receipt.output.length <= LONGEST_KEPT_DIGITS ? receipt : undefined;
  }

  clear(): void {
    this.reads.clear();
  }
}
