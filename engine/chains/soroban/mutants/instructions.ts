// The few instructions that mutants are written in, as bytes.
import { leb } from "../stand-in/module.js";
import type { ValueType } from "./listing.js";

export type Bytes = readonly number[];

export const TYPES: Record<ValueType, number> = { i32: 0x7f, i64: 0x7e };
const NO_RESULT = 0x40;

export const NOP = 0x01;
export const BLOCK = [0x02, NO_RESULT];
export const ELSE = 0x05;
export const END = 0x0b;
export const DROP = 0x1a;
export const SELECT = 0x1b;
export const I32 = { isZero: 0x45, equal: 0x46, below: 0x49, add: 0x6a, subtract: 0x6b, and: 0x71, xor: 0x73 };
export const I64 = { isZero: 0x50, equal: 0x51, below: 0x54, add: 0x7c, subtract: 0x7d, ofI32: 0xad };
export const OF_TYPE = { i32: I32, i64: I64 };

export const ifThen = (result?: ValueType): Bytes => [0x04, result ? TYPES[result] : NO_RESULT];
export const call = (index: number): Bytes => [0x10, ...leb(index)];
export const get = (local: number): Bytes => [0x20, ...leb(local)];
export const set = (local: number): Bytes => [0x21, ...leb(local)];
export const tee = (local: number): Bytes => [0x22, ...leb(local)];
export const getGlobal = (global: number): Bytes => [0x23, ...leb(global)];
export const setGlobal = (global: number): Bytes => [0x24, ...leb(global)];

function signedLeb(value: bigint): number[] {
  const low = Number(value & 0x7fn);
  return value >= -64n && value < 64n ? [low] : [low | 0x80, ...signedLeb(value >> 7n)];
}

export const constant = (type: ValueType, value: bigint | number): Bytes =>
  type === "i32"
    ? [0x41, ...signedLeb(BigInt.asIntN(32, BigInt(value)))]
    : [0x42, ...signedLeb(BigInt.asIntN(64, BigInt(value)))];

export const sequence = (...parts: readonly (Bytes | number)[]): Bytes => parts.flat();
