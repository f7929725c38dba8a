import { SuiteError } from "../../../core/errors.js";
import { addressToXdr } from "../address.js";
import type { NativeSandbox, RawEntry } from "./addon.js";

/** Gives the first key's entry. The rest are likely to be asked for next. */
export type EntrySource = (keys: readonly Buffer[]) => RawEntry;

/** Brings in the entries that a forked ledger does not know yet. */
export class Fetcher {
  /** What is fetched after set-up differs from worker to worker, so it must stay out of every listing. */
  isListing = true;
  private source: EntrySource | undefined;

  constructor(private readonly sandbox: NativeSandbox) {}

  get isFork(): boolean {
    return this.source !== undefined;
  }

  fork(source: EntrySource): void {
    this.source = source;
    this.sandbox.makePartial();
  }

  fetch(keys: readonly Buffer[]): void {
    // Only a mock's question is ever unknown on any other ledger.
    if (!this.source) throw new SuiteError("a contract that runs the code of a mock was called, and is not that mock");
    this.sandbox.supply(this.source(keys), this.isListing);
  }

  read(key: Buffer, ...likely: readonly Buffer[]): RawEntry {
    if (!this.sandbox.read(key)) this.fetch([key, ...likely]);
    return this.sandbox.read(key) as RawEntry;
  }

  /** The hash of a contract's Wasm, which is then at hand if it exists. A Stellar Asset Contract's is empty. */
  executable(address: string): Buffer | null {
    const xdr = addressToXdr(address);
    while (this.isFork) {
      const key = this.sandbox.unknownOfContract(xdr);
      if (!key) break;
      this.fetch([key]);
    }
    return this.sandbox.executable(xdr);
  }
}
