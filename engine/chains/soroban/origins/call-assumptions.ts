// What each call assumes about the entries that a snapshot or a fork is not sure of.
import { AssumptionWatch } from "../../../core/chain/assumption-watch.js";
import { type Assumption, assumptionLists, firstMaterial } from "../../../core/chain/assumptions.js";
import { isCalledByUser } from "../../../core/location.js";
import { addressToXdr } from "../address.js";
import type { SorobanChain } from "../chain.js";
import type { RawEntry } from "../sandbox/addon.js";
import { nonceOwner, readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";
import { holdersIn } from "./key-addresses.js";
import { ReadFinder, type Reads } from "./read-finder.js";

export interface UnsureEntries {
  /** While there are none, no call is looked into. */
  readonly isEmpty: boolean;
  /** Whether a wrong guess about one holder still gives a state that the contract could be in. */
  readonly hasFairGuesses: boolean;
  /** The text of an `Assumption`, if a call that reads this entry makes one. */
  guessAbout(entry: RawEntry, reads: Reads): string | undefined;
}

/** Whether an entry is about an address that Squall itself put in the call. */
function isOfChosenHolder({ key }: RawEntry, request: Buffer): boolean {
  const holders = holdersIn(readEntryKey(new XdrReader(key)));
  return holders.some((holder) => request.includes(addressToXdr(holder))) && !isCalledByUser();
}

/** Looks into calls in set-up, in a search until its first guess, and while assumptions are being listed. */
class CallAssumptions {
  readonly watch = new AssumptionWatch();
  private readonly finder: ReadFinder;
  /** Every later call runs on the state that set-up made under these. */
  private readonly ofSetUp: Assumption[] = [];

  constructor(
    private readonly chain: SorobanChain,
    private readonly unsure: UnsureEntries,
  ) {
    this.finder = new ReadFinder(chain);
  }

  /** To be told before a call. What it returns is to be called after, when any contract that the call made exists. */
  beforeCall(request: Buffer): (() => void) | undefined {
    if (this.unsure.isEmpty) return undefined;
    const list = assumptionLists.getStore();
    const isSetUp = this.chain.scope?.access === "set-up";
    if (!list && !isSetUp && !this.watch.isLooking) return undefined;
    const reads = this.finder.readsOf(request);
    const isOfRead = !reads.isRefused && !reads.changesState;
    return () => {
      const made = reads.entries.flatMap((entry): Assumption | [] => {
        const text = nonceOwner(entry.key) === undefined ? this.unsure.guessAbout(entry, reads) : undefined;
        return text === undefined
          ? []
          : { text, isOfRead, isIncidental: this.unsure.hasFairGuesses && isOfChosenHolder(entry, request) };
      });
      if (isSetUp && reads.changesState) this.ofSetUp.push(...made);
      list?.push(...made, ...this.ofSetUp);
      this.watch.note((firstMaterial(made) ?? firstMaterial(this.ofSetUp))?.text);
    };
  }
}

export function watchAssumptions(chain: SorobanChain, unsure: UnsureEntries): void {
  const assumptions = new CallAssumptions(chain, unsure);
  chain.tape.observer = assumptions;
  chain.assumptionWatch = assumptions.watch;
}
