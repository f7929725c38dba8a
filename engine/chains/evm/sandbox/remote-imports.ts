// What sandbox/evm/src/remote.rs imports, to read a forked network.
import { bytesOf, wordOf } from "../hex.js";

/** Slots, values and code are hex with no 0x. */
export interface RemoteReader {
  account(address: string): { readonly balance: bigint; readonly nonce: bigint; readonly code: string };
  slot(address: string, slot: string): string;
}

const ADDRESS_BYTES = 20;
const WORD_BYTES = 32;

export function remoteImports(memory: () => Buffer, reader: () => RemoteReader): WebAssembly.Imports {
  const hexAt = (at: number, length: number): string => memory().toString("hex", at >>> 0, (at >>> 0) + length);
  const write = (hex: string, at: number): void => void memory().write(hex, at >>> 0, "hex");
  let lastCode = "";
  const fork = {
    fetch_account(address: number, words: number): number {
      const { balance, nonce, code } = reader().account(`0x${hexAt(address, ADDRESS_BYTES)}`);
      write(wordOf(balance) + wordOf(nonce), words);
      lastCode = code;
      return bytesOf(code).length;
    },
    copy_code: (code: number): void => write(lastCode, code),
    fetch_slot(address: number, slot: number, value: number): void {
      write(reader().slot(`0x${hexAt(address, ADDRESS_BYTES)}`, hexAt(slot, WORD_BYTES)), value);
    },
  };
  return { fork };
}
