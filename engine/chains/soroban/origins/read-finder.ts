// Finds the entries that a call depends on, by running it on a ledger that starts empty and asks for each in turn.
import type { SorobanChain } from "../chain.js";
import { questionIn } from "../mock/custom/question.js";
import { addon, type RawEntry } from "../sandbox/addon.js";
import { contractDataEntry, settingKey } from "../sandbox/ledger-key.js";
import { SUCCESS, UNKNOWN_ENTRIES } from "../sandbox/response.js";
import { XdrReader, XdrWriter } from "../sandbox/xdr.js";
import { sliceValue } from "../spec/decode.js";
import { INTEGERS } from "../spec/entries.js";

/** A value of a type that contracts hardly ever store, so that one which loads it traps. */
const POISON = new XdrWriter().u32(INTEGERS.duration.tag).integer(0n, 2).finish();
const LAST_MODIFIED_BYTES = 4;

export interface Reads {
  /** As they are before the call. */
  readonly entries: readonly RawEntry[];
  readonly isRefused: boolean;
  readonly changesState: boolean;
  /** Whether the call stores a value under an absent key, and would do just the same if one were there. */
  overwrites(key: Buffer): boolean;
}

export class ReadFinder {
  private readonly scratch = new (addon().NativeSandbox)(false);
  private readonly empty: number;

  constructor(private readonly chain: SorobanChain) {
    this.scratch.makePartial();
    // A sandbox keeps the code that it parses only once it has been supplied with something.
    this.scratch.supply({ key: settingKey(0) }, false);
    this.empty = this.scratch.save();
  }

  /** For a call that the chain is about to make. What it gives is good until the next one. */
  readsOf(request: Buffer): Reads {
    const entries: RawEntry[] = [];
    let response = this.run(request, entries);
    while (response.readUInt32BE(0) === UNKNOWN_ENTRIES) {
      // The call went on as if the first were absent, so only that one was certainly read.
      const input = new XdrReader(response, 4);
      const [key] = input.list(() => input.bytes());
      // The chain will meet the same question, and ask again with a mock's answer.
      if (questionIn(key as Buffer)) break;
      // A fork may not know it yet. The chain then fetches it, and asks again.
      entries.push(this.chain.sandbox.read(key as Buffer) ?? { key: key as Buffer });
      response = this.run(request, entries);
    }
    const isRefused = response.readUInt32BE(0) !== SUCCESS;
    const effect = this.effectOf(response, entries);
    const overwrites = (key: Buffer): boolean => {
      const poisoned = { key, entry: contractDataEntry(key, POISON), liveUntil: this.chain.now.ledger };
      return effect !== undefined && effect === this.effectOf(this.run(request, [...entries, poisoned]), entries);
    };
    return { entries, isRefused, changesState: !isRefused && response.readUInt32BE(4) === 1, overwrites };
  }

  private run(request: Buffer, entries: readonly RawEntry[]): Buffer {
    const { scratch } = this;
    const { network, ttl, limits, now } = this.chain;
    scratch.restore(this.empty);
    scratch.forgetCalls();
    scratch.configure(network.id, ttl, limits);
    scratch.setTime(now.ledger, Number(now.timestamp));
    for (const entry of entries) scratch.write(entry);
    // With no room after the request, the response comes in a buffer of its own.
    return scratch.invoke(request, 0, request.length) as Buffer;
  }

  /** The result of the call that has just run, and what it left under these keys. Undefined if it failed. */
  private effectOf(response: Buffer, entries: readonly RawEntry[]): string | undefined {
    if (response.readUInt32BE(0) !== SUCCESS) return undefined;
    const stored = entries.map(({ key }) => this.scratch.read(key)?.entry?.subarray(LAST_MODIFIED_BYTES));
    return [sliceValue(new XdrReader(response, 8)), ...stored].map((xdr) => xdr?.toString("base64")).join();
  }
}
