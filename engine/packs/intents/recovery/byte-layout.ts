// Works out which bytes of an encoded order hold which of its values, from two orders whose values are known.
import type { Form, NamedForm } from "../../../contract/index.js";
import { WORD_BYTES } from "../interface/abi-payloads.js";
import type { FieldRole } from "../taxonomy.js";

/** One thing in each of two orders, by which a count is told from a constant. */
export type Pair<T> = readonly [first: T, second: T];

export interface KnownValue {
  readonly role: FieldRole;
  readonly words: Pair<bigint>;
  readonly isNumber: boolean;
}

export interface ByteLayout {
  /** To be packed. */
  readonly fields: readonly NamedForm[];
  readonly constants: ReadonlyMap<string, unknown>;
  readonly found: readonly KnownValue[];
}

interface Span {
  readonly start: number;
  readonly end: number;
  /** A constant has none. */
  readonly role?: FieldRole;
  readonly isNumber: boolean;
}

const ADDRESS_BYTES = 20;
/** A single byte matches by chance, so a smaller value is found only as a whole word. */
const FEWEST_TELLING_BYTES = 2;
const LONGEST_COUNT_BYTES = 8;

const bytesNeeded = (word: bigint): number => Math.ceil(word.toString(16).length / 2);

function widthOf({ words, isNumber }: KnownValue): number {
  const needed = Math.max(...words.map(bytesNeeded));
  if (needed < FEWEST_TELLING_BYTES) return WORD_BYTES;
  if (isNumber) return needed;
  return needed > ADDRESS_BYTES ? WORD_BYTES : Math.max(needed, ADDRESS_BYTES);
}

/** A field is named after its class, in a way that the rules read as that class. */
function nameOf({ start, role }: Span): string {
  if (role === undefined) return `byte${start}`;
  return `byte${start}_${role === "uniqueness" ? "nonce" : role.replace(" ", "_")}`;
}

function formOf({ start, end, isNumber }: Span): Form {
  const length = end - start;
  return isNumber
    ? { kind: "integer", min: 0n, max: 256n ** BigInt(length) - 1n, isNarrow: false }
    : { kind: "bytes", length };
}

class Spans {
  readonly all: Span[] = [];
  readonly found: KnownValue[] = [];

  constructor(private readonly encoded: Pair<Buffer>) {}

  /** Where values are equal, as an order's two amounts may be, each takes a place in turn. */
  placeKnown(known: readonly KnownValue[]): void {
    const widths = [...new Set(known.map(widthOf))].sort((left, right) => right - left);
    for (const width of widths) {
      for (let start = 0; start + width <= this.encoded[0].length; start++) {
        const end = start + width;
        const isWord = start % WORD_BYTES === 0;
        const matches = known.filter(
          (it) =>
            widthOf(it) === width && (isWord || it.words.some((word) => word > 0xffn)) && this.holds(it, start, end),
        );
        const match = matches.find((it) => !this.found.includes(it)) ?? matches[0];
        if (!match || !this.isFree(start, end)) continue;
        this.found.push(match);
        this.all.push({ start, end, role: match.role, isNumber: match.isNumber });
      }
    }
  }

  /** What else differs between the two orders is an id. Two hashes may agree on a byte, so one that is alone is passed over. */
  placeIds(): void {
    const [one, other] = this.encoded;
    const differs = (at: number): boolean => one[at] !== other[at] && this.isFree(at, at + 1);
    for (let start = 0; start < one.length; start++) {
      if (!differs(start)) continue;
      let end = start + 1;
      const goesOn = (): boolean => differs(end) || (this.isFree(end, end + 1) && differs(end + 1));
      while (end - start < WORD_BYTES && goesOn()) end++;
      this.all.push({ start, end, role: "uniqueness", isNumber: end - start <= LONGEST_COUNT_BYTES });
    }
  }

  /** A number has the zeros before it, as room for a greater one. */
  widenNumbers(): void {
    const isSpare = (at: number): boolean => this.encoded.every((bytes) => bytes[at] === 0) && this.isFree(at, at + 1);
    for (const [index, span] of this.all.entries()) {
      let { start } = span;
      while (span.isNumber && span.end - start < WORD_BYTES && isSpare(start - 1)) start--;
      this.all[index] = { ...span, start };
    }
  }

  placeConstants(): void {
    const { length } = this.encoded[0];
    for (let start = 0; start < length; start++) {
      let end = start;
      while (end < length && end - start < WORD_BYTES && this.isFree(end, end + 1)) end++;
      if (end > start) this.all.push({ start, end, isNumber: false });
    }
  }

  private isFree(start: number, end: number): boolean {
    return this.all.every((span) => span.end <= start || span.start >= end);
  }

  private holds({ words }: KnownValue, start: number, end: number): boolean {
    return this.encoded.every((bytes, order) => BigInt(`0x${bytes.toString("hex", start, end)}`) === words[order]);
  }
}

/** @param encoded Of one length. */
export function byteLayoutOf(encoded: Pair<Buffer>, known: readonly KnownValue[]): ByteLayout {
  const spans = new Spans(encoded);
  spans.placeKnown(known);
  spans.placeIds();
  spans.widenNumbers();
  spans.placeConstants();
  const ordered = spans.all.toSorted((left, right) => left.start - right.start);
  const constants = ordered.filter(({ role }) => role === undefined);
  return {
    fields: ordered.map((span) => ({ name: nameOf(span), form: formOf(span) })),
    constants: new Map(constants.map((span) => [nameOf(span), encoded[0].subarray(span.start, span.end)])),
    found: spans.found,
  };
}
