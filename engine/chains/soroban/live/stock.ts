// The values that a contract has stored, as raw material for its arguments.
import { isRecord } from "../../../core/values/plain-data.js";
import { isStrkey } from "../address.js";
import type { LedgerEntry } from "../ledger-entries.js";

/** A list that has grown long gives enough from its ends. */
const MOST_ITEMS = 12;

export class Stock {
  readonly numbers: bigint[] = [];
  /** Those that are part of a key, and so name something. */
  readonly ids: bigint[] = [];
  /** Those that lie beside the actor's address, or under it. */
  readonly own: bigint[] = [];
  readonly texts: string[] = [];
  readonly bytes: Uint8Array[] = [];
  readonly addresses: string[] = [];
  /** The addresses that share a key or a record with the actor's, such as those who gave it an allowance. */
  readonly partners: string[] = [];

  constructor(
    entries: readonly LedgerEntry[],
    private readonly actor: string,
  ) {
    for (const { kind, key, value } of entries.filter((it) => !it.isTtlKnown || it.status !== "lapsed")) {
      this.takePairs(
        kind === "instance" ? (value as { storage: Map<unknown, unknown> }).storage : [[key, value]],
        false,
      );
    }
  }

  private takePairs(pairs: Iterable<readonly [unknown, unknown]>, isOwn: boolean): void {
    for (const [key, value] of pairs) {
      // A symbol that is a key, or that heads one, is only the name of a field or a variant.
      const parts = Array.isArray(key) && !isStrkey(key[0]) && typeof key[0] === "string" ? key.slice(1) : [key];
      const isUnderActor = isOwn || this.holdsActor(key) || parts.some((part) => this.holdsActor(part));
      if (typeof key !== "string" || isStrkey(key)) this.take(parts, isUnderActor, true);
      this.take(value, isUnderActor, false);
    }
  }

  private holdsActor(value: unknown): boolean {
    const parts = value instanceof Map ? [...(value as Map<unknown, unknown>).values()] : [value].flat();
    return parts.includes(this.actor);
  }

  private take(value: unknown, isOwn: boolean, isKey: boolean): void {
    if (typeof value === "bigint" || typeof value === "number") {
      (isKey ? this.ids : this.numbers).push(BigInt(value));
      if (isOwn && !isKey && value > 0) this.own.push(BigInt(value));
    } else if (isStrkey(value)) {
      this.addresses.push(value);
      if (isOwn && value !== this.actor) this.partners.push(value);
    } else if (typeof value === "string") this.texts.push(value);
    else if (value instanceof Uint8Array) this.bytes.push(value);
    else if (value instanceof Map && !isKey)
      this.takePairs(value as Map<unknown, unknown>, isOwn || this.holdsActor(value));
    else if (value instanceof Map || Array.isArray(value) || isRecord(value)) {
      const all: unknown[] = value instanceof Map ? [...value.values()] : Object.values(value);
      const items = all.length > MOST_ITEMS ? all.toSpliced(MOST_ITEMS / 2, all.length - MOST_ITEMS) : all;
      for (const item of items) this.take(item, isOwn || (!isKey && this.holdsActor(items)), isKey);
    }
  }
}
