// What a mock's Wasm asks, by reading an entry that no ledger has. sandbox/src/mock_answers.rs is the other end.
import { readAddress } from "../../address.js";
import { sliceValue } from "../../spec/decode.js";
import { TAG } from "../../spec/entries.js";
import { XdrReader } from "../../sandbox/xdr.js";

const CONTRACT_DATA = 6;

/** What begins the key of such an entry. */
export const MARK = Buffer.from("squall mock asks");

/** All that one call of a mock has seen so far. Its values are XDR. */
export interface MockQuestion {
  readonly mock: string;
  /** The function's place among the mock's. */
  readonly index: number;
  readonly args: readonly Buffer[];
  /** As it was when the function began. */
  readonly storage: Buffer;
  /** Of each call that the function has made. That of one which failed is an error. */
  readonly results: readonly Buffer[];
}

/** The items of a Vec, or the keys and values of a Map by turns. */
export function partsOf(xdr: Buffer): Buffer[] {
  const input = new XdrReader(xdr);
  const partsEach = input.u32() === TAG.map ? 2 : 1;
  input.bool();
  return Array.from({ length: input.u32() * partsEach }, () => sliceValue(input));
}

/** Undefined for the key of any other entry. */
export function questionIn(ledgerKey: Buffer): MockQuestion | undefined {
  const input = new XdrReader(ledgerKey);
  if (input.u32() !== CONTRACT_DATA) return undefined;
  const mock = readAddress(input);
  const key = input.u32() === TAG.bytes ? input.bytes() : undefined;
  if (!key?.subarray(0, MARK.length).equals(MARK)) return undefined;
  const [index, args, storage, ...results] = partsOf(key.subarray(MARK.length)) as [Buffer, Buffer, Buffer];
  return { mock, index: index.readUInt32BE(4), args: partsOf(args), storage, results };
}
