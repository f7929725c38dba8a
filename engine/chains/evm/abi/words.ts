// Values that fit one word, to and from its 64 hex digits.
import { canonicalAddress } from "../address.js";
import { bytesOf, hexOfBytes, integerOf, WORD_DIGITS, wordOf } from "../hex.js";
import type { WordType } from "./abi-type.js";

const ADDRESS_PADDING = "0".repeat(24);
const FALSE = wordOf(0n);
const TRUE = wordOf(1n);

/** Undefined if the value is not of the type. */
export function encodeWord(value: unknown, type: WordType): string | undefined {
  switch (type.kind) {
    case "integer": {
      const integer = Number.isSafeInteger(value) ? BigInt(value as number) : value;
      if (typeof integer !== "bigint" || integer < type.min || integer > type.max) return undefined;
      return wordOf(integer < 0n ? BigInt.asUintN(256, integer) : integer);
    }
    case "address": {
      const address = canonicalAddress(value);
      return address && ADDRESS_PADDING + address.slice(2);
    }
    case "bool":
      if (typeof value !== "boolean") return undefined;
      return value ? TRUE : FALSE;
    case "fixed bytes": {
      const hex = hexOfBytes(value);
      return hex?.length === type.length * 2 ? hex.padEnd(WORD_DIGITS, "0") : undefined;
    }
  }
}

/** Undefined if the word has bits that no value of the type has, which Solidity's own decoder refuses too. */
export function decodeWord(word: string, type: WordType): unknown {
  switch (type.kind) {
    case "integer": {
      const integer = type.min < 0n ? BigInt.asIntN(256, integerOf(word)) : integerOf(word);
      return integer >= type.min && integer <= type.max ? integer : undefined;
    }
    case "address":
      return word.startsWith(ADDRESS_PADDING) ? `0x${word.slice(ADDRESS_PADDING.length)}` : undefined;
    case "bool":
      return word === TRUE || word === FALSE ? word === TRUE : undefined;
    case "fixed bytes":
      return FALSE.startsWith(word.slice(type.length * 2)) ? bytesOf(word.slice(0, type.length * 2)) : undefined;
  }
}
