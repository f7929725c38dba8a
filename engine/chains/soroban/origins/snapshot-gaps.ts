// `stellar snapshot create` reads no archived entry and no TTL, and lately no account or trustline. So an entry that
// its file lacks may exist, and a temporary one that it has may have expired.
import type { SorobanChain } from "../chain.js";
import { labelOf } from "../ledger-entries.js";
import { addon, type NativeSnapshot, type RawEntry } from "../sandbox/addon.js";
import { readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";
import { UNKNOWN_TTL } from "../unknown-ttl.js";
import type { UnsureEntries } from "./call-assumptions.js";
import { namesNewAddress } from "./key-addresses.js";
import type { Reads } from "./read-finder.js";

const ADVICE = "A suite that begins with world.fork can tell.";

export class SnapshotGaps implements UnsureEntries {
  readonly isEmpty = false;
  readonly hasFairGuesses = true;
  /** The files as they were loaded, which tells an entry that they lack from one that a call removed. */
  private readonly loaded = new (addon().NativeSandbox)(false);

  constructor(private readonly chain: SorobanChain) {}

  add(snapshot: NativeSnapshot): void {
    this.loaded.load(snapshot);
  }

  guessAbout(entry: RawEntry, reads: Reads): string | undefined {
    const gap = this.gapAt(entry, reads);
    return gap && `${gap}. ${ADVICE}`;
  }

  private gapAt({ key, entry, liveUntil }: RawEntry, reads: Reads): string | undefined {
    const { chain, wasLoaded } = this;
    const parts = readEntryKey(new XdrReader(key));
    const { kind, owner = "" } = parts;
    if (kind === "temporary") {
      if (liveUntil !== UNKNOWN_TTL) return undefined;
      return `${labelOf(parts, chain)} has not expired, though the snapshot does not know its TTL`;
    }
    if (entry || kind === "code" || wasLoaded(key) || namesNewAddress(parts, chain, wasLoaded)) return undefined;
    if (kind === "account" || kind === "trustline") {
      const holder = chain.nameOf(owner) ?? owner;
      // Recording a signature also looks for the signer's account, and goes on without one.
      return reads.isRefused ? `${holder} has no ${kind}, though the snapshot may have left it out` : undefined;
    }
    if (kind === "persistent" && reads.overwrites(key)) return undefined;
    return `${labelOf(parts, chain)} does not exist, though the snapshot would also lack it if it were archived`;
  }

  private readonly wasLoaded = (key: Buffer): boolean => Boolean(this.loaded.read(key)?.entry);
}
