import { SuiteError } from "../../../core/errors.js";
import { addressToXdr, isContract } from "../address.js";
import type { NativeSandbox, RawEntry } from "./addon.js";

/** Gives the first key's entry. The rest are likely to be asked for next. */
export type EntrySource = (keys: readonly Buffer[]) => RawEntry;

/** Brings in the entries that a forked ledger does not know yet. */
export class Fetcher {
  /** What is fetched after set-up differs from worker to worker, so it must stay out of every listing. */
  isListing = true;
  /** The entries that the fork gave, as they then were, by their ids and in the order of arrival. */
  readonly fetched = new Map<string, RawEntry>();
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
    const given = this.source(keys);
    this.sandbox.supply(given, this.isListing);
    // The key lies in the tape, which is about to be written over.
    if (given.entry) this.fetched.set(given.key.toString("base64"), { ...given, key: Buffer.from(given.key) });
  }

  read(key: Buffer, ...likely: readonly Buffer[]): RawEntry {
    if (!this.sandbox.read(key)) this.fetch([key, ...likely]);
    return this.sandbox.read(key) as RawEntry;
  }

  readAll(keys: readonly Buffer[]): void {
    for (const key of keys) this.read(key, ...keys);
  }

  /** The hash of a contract's Wasm, which is then at hand if it exists. A Stellar Asset Contract's is empty. */
  executable(address: string): Buffer | null {
    const xdr = addressToXdr(address);
    while (this.isFork && isContract(address)) {
      const key = this.sandbox.unknownOfContract(xdr);
      if (!key) break;
      this.fetch([key]);
    }
    return this.sandbox.executable(xdr);
  }
}
