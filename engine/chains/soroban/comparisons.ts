// The integers behind the words that a contract's Wasm compared.
import type { Comparison } from "../../core/chain/tracer.js";
import type { RawTrace } from "./sandbox/addon.js";
import { isHandleOrSymbol, numberInVal } from "./sandbox/val.js";

/** As `Record` in sandbox/src/coverage/probes.rs numbers them. */
const EQUALITY_32 = 2;
const ORDER_64 = 3;
const EQUALITY_64 = 4;

export interface Words {
  readonly site: number;
  readonly left: bigint;
  readonly right: bigint;
  readonly isEquality: boolean;
  readonly bits: 32 | 64;
}

export function wordsOf(site: number, kind: number, left: bigint, right: bigint): Words {
  const isEquality = kind === EQUALITY_32 || kind === EQUALITY_64;
  return { site, left, right, isEquality, bits: kind >= ORDER_64 ? 64 : 32 };
}

const joined = (high: bigint, low: bigint): bigint => (high << 64n) | BigInt.asUintN(64, low);

/** Flags, tags and the empty upper halves of wide numbers. They are most of a trace. */
const isTiny = (word: bigint): boolean => word >= -1n && word < 16n;

/** A word may be signed or not, a small number inside a tagged `Val`, or half of a 128-bit number. */
export function addReadings(words: Words, neighbours: readonly (Words | undefined)[], into: Comparison[]): void {
  const { site, left, right, isEquality, bits } = words;
  const guess = (nth: number, left: bigint, right: bigint): void => {
    into.push({ site: site + nth, left, right, isEquality, isGuess: true });
  };
  // Words of 32 bits are mostly addresses in memory.
  const isGuess = bits === 32 || (isHandleOrSymbol(left) && isHandleOrSymbol(right));
  into.push({ site, left, right, isEquality, isGuess });
  if (left < 0n || right < 0n) guess(1, BigInt.asUintN(bits, left), BigInt.asUintN(bits, right));
  if (bits === 32) return;
  const first = numberInVal(left);
  const second = first === undefined ? undefined : numberInVal(right);
  if (first !== undefined && second !== undefined) guess(2, first, second);
  neighbours.forEach((high, side) => {
    if (high?.bits !== 64 || (high.left === 0n && high.right === 0n)) return;
    guess(3 + side, joined(high.left, left), joined(high.right, right));
  });
}

export function comparisonsIn({ comparisons, operands, objects }: RawTrace): Comparison[] {
  const wordsAt = (at: number): Words | undefined => {
    const site = comparisons[at];
    const kind = comparisons[at + 1];
    const left = operands[at];
    const right = operands[at + 1];
    if (site === undefined || kind === undefined || left === undefined || right === undefined) return undefined;
    return wordsOf(site, kind, left, right);
  };
  const readings: Comparison[] = [];
  for (let at = 0; at < operands.length; at += 2) {
    if (isTiny(operands[at] as bigint) && isTiny(operands[at + 1] as bigint)) continue;
    addReadings(wordsAt(at) as Words, [wordsAt(at - 2), wordsAt(at + 2)], readings);
  }
  for (let site = 0; site < objects.length; site += 2) {
    const [left, right] = objects.slice(site, site + 2).map(BigInt) as [bigint, bigint];
    // The host gives an order, and what the contract makes of it is not known.
    readings.push({ site, left, right, isEquality: left === right, isGuess: true });
  }
  return readings;
}
