// `stellar snapshot create` reads no archived entry and no TTL, and lately no account or trustline. So an entry that
// its file lacks may exist, and a temporary one that it has may have expired.
import { type Assumption, assumptionLists } from "../../../core/chain/assumptions.js";
import type { EntryKey } from "../call-types.js";
import { spell } from "../../../core/values/spell.js";
import { isAccount } from "../address.js";
import type { SorobanChain } from "../chain.js";
import { addressFor } from "../create.js";
import { labelOf } from "../ledger-entries.js";
import { addon, type NativeSnapshot, type RawEntry } from "../sandbox/addon.js";
import { accountKey, instanceKey, nonceOwner, readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";
import { UNKNOWN_TTL } from "../unknown-ttl.js";
import { ReadFinder, type Reads } from "./read-finder.js";

const ADVICE = "A suite that begins with world.fork can tell.";

/** Notes what each call assumes about such entries, in set-up and while assumptions are being listed. */
export class SnapshotGaps {
  /** The files as they were loaded, which tells an entry that they lack from one that a call removed. */
  private readonly loaded = new (addon().NativeSandbox)(false);
  private readonly finder: ReadFinder;
  /** Every later call runs on the state that set-up made under these. */
  private readonly ofSetUp: Assumption[] = [];

  constructor(private readonly chain: SorobanChain) {
    this.finder = new ReadFinder(chain);
  }

  add(snapshot: NativeSnapshot): void {
    this.loaded.load(snapshot);
  }

  /** To be told before a call. What it returns is to be called after, when any contract that the call made exists. */
  beforeCall(request: Buffer): (() => void) | undefined {
    const list = assumptionLists.getStore();
    const isSetUp = this.chain.scope?.access === "set-up";
    if (!list && !isSetUp) return undefined;
    const reads = this.finder.readsOf(request);
    const isOfRead = !reads.isRefused && !reads.changesState;
    return () => {
      const texts = reads.entries.flatMap((entry) => this.guessAbout(entry, reads) ?? []);
      const made = texts.map((text): Assumption => ({ text: `${text}. ${ADVICE}`, isOfRead }));
      if (isSetUp && reads.changesState) this.ofSetUp.push(...made);
      list?.push(...made, ...this.ofSetUp);
    };
  }

  private guessAbout({ key, entry, liveUntil }: RawEntry, reads: Reads): string | undefined {
    if (nonceOwner(key) !== undefined) return undefined;
    const parts = readEntryKey(new XdrReader(key));
    const { kind, owner = "" } = parts;
    if (kind === "temporary") {
      if (liveUntil !== UNKNOWN_TTL) return undefined;
      return `${labelOf(parts, this.chain)} has not expired, though the snapshot does not know its TTL`;
    }
    if (entry || kind === "code" || this.wasLoaded(key) || this.namesNewAddress(parts)) return undefined;
    if (kind === "account" || kind === "trustline") {
      const holder = this.chain.nameOf(owner) ?? owner;
      // Recording a signature also looks for the signer's account, and goes on without one.
      return reads.isRefused ? `${holder} has no ${kind}, though the snapshot may have left it out` : undefined;
    }
    if (kind === "persistent" && reads.overwrites(key)) return undefined;
    return `${labelOf(parts, this.chain)} does not exist, though the snapshot would also lack it if it were archived`;
  }

  private wasLoaded(key: Buffer): boolean {
    return Boolean(this.loaded.read(key)?.entry);
  }

  private namesNewAddress({ owner = "", key }: EntryKey): boolean {
    const named = spell(key).match(/\b[GC][A-Z2-7]{55}\b/g) ?? [];
    return [owner, ...named].some((address) => this.isNew(address));
  }

  /** Whether the suite made it up, so that the network has no entry about it. */
  private isNew(address: string): boolean {
    const { chain } = this;
    if (isAccount(address))
      return (chain.keyring.has(address) || address === chain.setUpAccount) && !this.wasLoaded(accountKey(address));
    if (this.wasLoaded(instanceKey(address))) return false;
    return chain.fetcher.executable(address) !== null || address === addressFor(chain, chain.nameOf(address) ?? "");
  }
}
