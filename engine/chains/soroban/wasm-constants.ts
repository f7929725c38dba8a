import { addon } from "./sandbox/addon.js";
import { numberInVal, symbolInVal } from "./sandbox/val.js";

/** The literals in a contract's code. Compiled code has no types, so some are only what a literal could be. */
export interface WasmConstants {
  /** In ascending order. A number past 64 bits is there only as its halves. */
  readonly integers: readonly bigint[];
  /** Symbols, strings and the names of fields and variants, of up to 64 printable ASCII characters. Sorted. */
  readonly texts: readonly string[];
}

export function wasmConstants(code: Uint8Array): WasmConstants {
  const found = JSON.parse(addon().wasmConstants(code)) as { narrow: number[]; wide: string[]; texts: string[] };
  const words = found.wide.map(BigInt);
  const integers = new Set([
    ...found.narrow.flatMap((number) => [BigInt(number), BigInt(number >>> 0)]),
    ...words.flatMap((word) => [word, numberInVal(word) ?? word]),
  ]);
  return {
    integers: [...integers].sort((left, right) => (left < right ? -1 : 1)),
    texts: [...new Set([...found.texts, ...words.flatMap((word) => symbolInVal(word) ?? [])])].sort(),
  };
}
