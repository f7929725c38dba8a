// A server has only its latest ledger. An entry that it gives later may not belong with those that it gave before.
import type { FetchedEntry } from "../../../protocol/fork.js";
import { grouped } from "../../../wording/text.js";
import type { SorobanChain } from "../chain.js";
import { labelOf } from "../ledger-entries.js";
import type { RawEntry } from "../sandbox/addon.js";
import { isSetting, lastModified, readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";
import type { UnsureEntries } from "./call-assumptions.js";
import { namesNewAddress } from "./key-addresses.js";
import type { Reads } from "./read-finder.js";

const ADVICE =
  "To fetch all the entries from one ledger, run once with `refresh: true` in world.fork, or with no suite add --refresh.";

export class ForkDrift implements UnsureEntries {
  /** A later balance beside an earlier total is no state of the contract's. */
  readonly hasFairGuesses = false;
  /** The keys, in base64, under which the network gave an entry. */
  private readonly given = new Set<string>();
  /** By its key, each entry that may have been otherwise at the fork's ledger. */
  private readonly unsure = new Map<string, FetchedEntry>();

  /** @param ledger The fork's. */
  constructor(
    private readonly chain: SorobanChain,
    private readonly ledger: number,
  ) {}

  get isEmpty(): boolean {
    return this.unsure.size === 0;
  }

  add(fetched: FetchedEntry): void {
    const { key, entry, may_be_removed } = fetched;
    if (entry !== null) this.given.add(key);
    const isUnsure = entry === null ? may_be_removed : lastModified(entry) > this.ledger;
    if (isUnsure && !isSetting(Buffer.from(key, "base64"))) this.unsure.set(key, fetched);
  }

  guessAbout({ key, entry }: RawEntry, reads: Reads): string | undefined {
    const fetched = this.unsure.get(key.toString("base64"));
    if (!fetched) return undefined;
    const parts = readEntryKey(new XdrReader(key));
    // Code goes by its hash, and is never removed.
    if (parts.kind === "code") return undefined;
    const label = labelOf(parts, this.chain);
    const ledger = `ledger ${grouped(this.ledger)}`;
    if (fetched.entry !== null) {
      const changed = grouped(lastModified(fetched.entry));
      return `${label} was at ${ledger} as it was when fetched, though it changed in ledger ${changed}. ${ADVICE}`;
    }
    const wasGiven = (it: Buffer): boolean => this.given.has(it.toString("base64"));
    if (entry || namesNewAddress(parts, this.chain, wasGiven)) return undefined;
    const isContractData = parts.kind === "persistent" || parts.kind === "temporary";
    if (isContractData && reads.overwrites(key)) return undefined;
    const fetchedAt = grouped(fetched.fetched_at);
    return `${label} did not exist at ${ledger}, though it may have been removed by ledger ${fetchedAt}. ${ADVICE}`;
  }
}
