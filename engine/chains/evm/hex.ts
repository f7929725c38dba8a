// Inside the adapter, data is hex text with no 0x. Node turns that into bigints and bytes faster than it slices buffers.
import * as Hash from "ox/Hash";

/** The digits in one of the EVM's words. */
export const WORD_DIGITS = 64;
export const SELECTOR_DIGITS = 8;
export const MAX_WORD = 2n ** 256n - 1n;

export const wordOf = (value: bigint): string => value.toString(16).padStart(WORD_DIGITS, "0");

export const integerOf = (hex: string): bigint => BigInt(`0x${hex}`);

export const bytesOf = (hex: string): Buffer => Buffer.from(hex, "hex");

export const keccakOf = (bytes: Uint8Array): string => Hash.keccak256(bytes, { as: "Hex" }).slice(2);

/** Takes bytes, or 0x and two digits for each byte. It gives undefined for anything else. */
export function hexOfBytes(value: unknown): string | undefined {
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length).toString("hex");
  const isHex = typeof value === "string" && value.length % 2 === 0 && /^0x[\da-fA-F]*$/.test(value);
  return isHex ? value.slice(2).toLowerCase() : undefined;
}
