// A `Val` as a contract holds it: 64 bits, of which the lowest eight are a tag.

const TAG = { u32: 4, i32: 5, u64: 6, i64: 7, u128: 10, i128: 11, u256: 12, i256: 13, symbol: 14, firstObject: 64 };
const SIGNED = [TAG.i64, TAG.i128, TAG.i256];
const LAST_OBJECT_TAG = 96;
const SYMBOL_LETTERS = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/** For a 32-bit number or a handle, which lie in the upper half, this is the tag alone. */
const lowerHalf = (word: bigint): number => Number(BigInt.asUintN(32, word));

/** The number that a word holds, if it could be a `Val` of one. A tag may have been masked off. */
export function numberInVal(word: bigint): bigint | undefined {
  const low = lowerHalf(word);
  if (low === 0 || low === TAG.u32) return BigInt.asUintN(32, word >> 32n);
  if (low === TAG.i32) return word >> 32n;
  const tag = low & 0xff;
  if (tag < TAG.u64 || tag > TAG.i256) return undefined;
  return (SIGNED.includes(tag) ? word : BigInt.asUintN(64, word)) >> 8n;
}

export function isHandleOrSymbol(word: bigint): boolean {
  const low = lowerHalf(word);
  return (low & 0xff) === TAG.symbol || (low >= TAG.firstObject && low <= LAST_OBJECT_TAG);
}

/** The symbol that a word holds, if it could be a `Val` of one. */
export function symbolInVal(word: bigint): string | undefined {
  if ((lowerHalf(word) & 0xff) !== TAG.symbol || word >> 62n !== 0n) return undefined;
  let text = "";
  for (let rest = word >> 8n; rest > 0n; rest >>= 6n) {
    const letter = SYMBOL_LETTERS[Number(rest & 63n) - 1];
    if (letter === undefined) return undefined;
    text = letter + text;
  }
  return text || undefined;
}

/** The `Val` of a short symbol, from its letters alone. */
export const valOfLetters = (letters: bigint): bigint => (letters << 8n) | BigInt(TAG.symbol);
