// A contract's storage, decoded. Most entries are as they were at the last step, and are then the very same objects.
import type { StoredEntry } from "../../../contract/index.js";
import { addressToXdr } from "../address.js";
import type { SorobanChain } from "../chain.js";
import { readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";
import { decodeBytes } from "../spec/decode.js";
import { isContractData, storedEntryOf } from "./storage.js";

/** Of keys and values as XDR. It starts again when it is this full. */
const MOST_BYTES = 1 << 19;

interface Decoded {
  /** Undefined for what is no contract's storage. */
  readonly entry: StoredEntry | undefined;
  readonly isTemporary: boolean;
}

export class DecodedStorage {
  private readonly byBytes = new Map<string, Decoded>();
  private readonly lastLists = new Map<string, readonly StoredEntry[]>();
  private bytes = 0;

  constructor(private readonly chain: SorobanChain) {}

  /** Without those that have lapsed. While nothing has changed it gives the same list, so what is made of one can be kept. */
  entriesOf(address: string, sample: number): readonly StoredEntry[] {
    const { sandbox, now } = this.chain;
    if (this.bytes > MOST_BYTES) this.clear();
    const input = new XdrReader(sandbox.lifetimes(addressToXdr(address), sample));
    const entries: StoredEntry[] = [];
    for (let left = input.u32(); left > 0; left--) {
      const key = input.bytes();
      const liveUntil = input.u32();
      const { entry, isTemporary } = this.decode(key, input.bytes());
      if (entry && !(isTemporary && liveUntil < now.ledger)) entries.push(entry);
    }
    const last = this.lastLists.get(address);
    if (last?.length === entries.length && last.every((entry, at) => entry === entries[at])) return last;
    this.lastLists.set(address, entries);
    return entries;
  }

  private decode(key: Buffer, content: Buffer): Decoded {
    const bytes = key.toString("latin1") + content.toString("latin1");
    let decoded = this.byBytes.get(bytes);
    if (!decoded) {
      // Decoded bytes are views, which would keep the whole list alive.
      const parts = readEntryKey(new XdrReader(Buffer.from(key)));
      const entry = isContractData(parts)
        ? storedEntryOf({ ...parts, value: decodeBytes(Buffer.from(content)) })
        : undefined;
      decoded = { entry, isTemporary: parts.kind === "temporary" };
      this.byBytes.set(bytes, decoded);
      this.bytes += bytes.length;
    }
    return decoded;
  }

  private clear(): void {
    this.byBytes.clear();
    this.lastLists.clear();
    this.bytes = 0;
  }
}
