import { noteBlindSpot } from "../../core/verdict/activity.js";
import type { EntryKey } from "./call-types.js";
import { addressOf } from "../../core/chain/participant.js";
import { addressToXdr } from "./address.js";
import type { SorobanChain } from "./chain.js";
import type { Address } from "./client.js";
import { readEntryKey } from "./sandbox/ledger-key.js";
import { XdrReader } from "./sandbox/xdr.js";
import { decodeBytes } from "./spec/decode.js";
import { noteUnknownTtl, UNKNOWN_TTL } from "./unknown-ttl.js";
import { spell } from "../../core/values/spell.js";

/** An entry that has a TTL, as it stood when it was listed. */
export interface LedgerEntry extends EntryKey {
  /** Such as `stream ["Stream", 0]`, `stream instance` or `stream code`. */
  readonly label: string;
  /** No spec describes storage, so a struct is a Map and an enum a list. Code gives its size in bytes. */
  readonly value: unknown;
  /** The last ledger in which it is live. */
  readonly liveUntil: number;
  /** After that a temporary entry has lapsed for good, and any other is archived until a call restores it. */
  readonly status: "live" | "archived" | "lapsed";
  /** A snapshot may leave it out. An invariant that then reads `liveUntil` or `status` is inconclusive. */
  readonly isTtlKnown: boolean;
}

export interface EntryFilter {
  /** Lists only this contract's. */
  readonly contract?: Address;
  /**
   * Lists a sample of the entries that are still as a snapshot or a fork gave them: for each contract, up to this many
   * whose key is only a name and this many others.
   */
  readonly loaded?: number;
}

/** Enough to draw values from, and few enough to list at every step. */
export const SAMPLE = 24;

export function labelOf({ kind, owner = "", key }: EntryKey, chain: SorobanChain): string {
  if (kind === "code") return `${chain.directory.codeOf(key as Buffer)?.label ?? spell(key)} code`;
  const named = (text: string): string =>
    text.replace(/"([GC][A-Z2-7]{55})"/g, (quoted, strkey: string) => chain.nameOf(strkey) ?? quoted);
  return `${chain.nameOf(owner) ?? owner} ${kind === "instance" ? kind : `${kind === "temporary" ? "temporary " : ""}${named(spell(key))}`}`;
}

/** Invariants list every entry at every step, and look into few. */
class ListedEntry implements LedgerEntry {
  readonly id: string;
  readonly kind: EntryKey["kind"];
  readonly owner: string | undefined;
  readonly key: unknown;
  readonly isTtlKnown: boolean;
  readonly #status: LedgerEntry["status"];
  readonly #liveUntil: number;
  readonly #witness: ReturnType<NonNullable<SorobanChain["readWitness"]>> | undefined;
  readonly #content: Buffer;
  readonly #chain: SorobanChain;

  constructor(input: XdrReader, chain: SorobanChain) {
    ({ id: this.id, kind: this.kind, owner: this.owner, key: this.key } = readEntryKey(new XdrReader(input.bytes())));
    this.#liveUntil = input.u32();
    this.isTtlKnown = this.#liveUntil !== UNKNOWN_TTL;
    this.#status = this.#liveUntil >= chain.now.ledger ? "live" : this.kind === "temporary" ? "lapsed" : "archived";
    this.#content = input.bytes();
    this.#chain = chain;
    // What a probe sees is not the ledger.
    this.#witness = chain.scope?.access === "read" ? chain.readWitness?.() : undefined;
    Object.freeze(this);
  }

  get status(): LedgerEntry["status"] {
    if (!this.isTtlKnown) noteUnknownTtl(this.label);
    return this.#status;
  }

  get liveUntil(): number {
    if (!this.isTtlKnown) noteUnknownTtl(this.label);
    this.#witness?.({ text: `the last ledger of ${this.label}`, value: this.#liveUntil, entry: this.id });
    return this.#liveUntil;
  }

  get label(): string {
    return labelOf(this, this.#chain);
  }

  get value(): unknown {
    return decodeBytes(this.#content);
  }
}

export function listEntries(chain: SorobanChain, { contract, loaded }: EntryFilter): LedgerEntry[] {
  if (chain.fetcher.isFork && loaded === undefined)
    noteBlindSpot({ reason: "a fork can list only the entries that set-up read or a call changed", misleads: false });
  const owner = contract === undefined ? undefined : addressToXdr(addressOf(contract));
  const input = new XdrReader(chain.sandbox.lifetimes(owner, loaded));
  return input.list(() => new ListedEntry(input, chain));
}
