// Those who may sign one call, and which of them its contract knows.
import type { CallRequest, WorldPort } from "../../contract/index.js";
import { type Curve, KEY_FORMATS, KEY_KINDS, type KeyKind, type NamedKeys } from "../../contract/keys.js";
import { addressOf } from "../../core/chain/participant.js";
import { isRecord } from "../../core/values/plain-data.js";
import { inKeyOrder } from "./key-candidates.js";
import { kindsOfLength } from "./roles.js";
import type { CallTrace } from "./trace.js";

/** A snapshot may give a contract a million entries. */
const ENTRIES_READ = 64;

export interface HeldKey {
  readonly holder: string;
  readonly kind: KeyKind;
}

function bytesIn(value: unknown): Uint8Array[] {
  if (value instanceof Uint8Array) return [value];
  if (Array.isArray(value) || value instanceof Map) return [...(value as Iterable<unknown>)].flatMap(bytesIn);
  return isRecord(value) ? Object.values(value).flatMap(bytesIn) : [];
}

const holdersOf = (keys: readonly HeldKey[], kind: KeyKind): string[] => [
  ...new Set(keys.filter((key) => key.kind === kind).map(({ holder }) => holder)),
];

export class Signers {
  constructor(
    private readonly port: WorldPort,
    readonly keys: NamedKeys,
    readonly holders: readonly string[],
  ) {}

  /** Undefined unless the value is a key of one of the holders. */
  ownerOf(value: unknown, curve?: Curve): HeldKey | undefined {
    if (!(value instanceof Uint8Array)) return undefined;
    for (const kind of kindsOfLength(value.length)) {
      if (curve && KEY_FORMATS[kind].curve !== curve) continue;
      const holder = this.holders.find((name) => this.keys.publicKey(name, kind).equals(value));
      if (holder !== undefined) return { holder, kind };
    }
    return undefined;
  }

  /** Their keys that lie anywhere in the value, in order. */
  keysIn(value: unknown, curve?: Curve): HeldKey[] {
    return bytesIn(value).flatMap((bytes) => this.ownerOf(bytes, curve) ?? []);
  }

  /**
   * The sets of their keys that the call may be checked against, the likeliest first: those that it was seen to search
   * or compare, and then those that the contracts which it read from have stored, together and item by item.
   */
  registered({ contract }: CallRequest, { args, operands }: CallTrace, curve?: Curve): HeldKey[][] {
    const { port } = this;
    const others = [...new Set(operands.entries.map((entry) => entry.contract))]
      .filter((address) => address !== addressOf(contract))
      .flatMap((address) => port.contractAt(address) ?? []);
    const stored = [contract, ...others]
      .flatMap((it) => port.entriesOf(it, ENTRIES_READ))
      .flatMap(({ items }) => items);
    const given = bytesIn(args);
    const compared = bytesIn(operands.comparisons).filter(
      (bytes) => !given.some((it) => Buffer.compare(it, bytes) === 0),
    );
    const searched = operands.members.map(({ collection }) => collection);
    return [searched, compared, stored, ...stored]
      .map((place) => this.keysIn(place, curve))
      .flatMap((found) => KEY_KINDS.map((kind) => this.ascending(holdersOf(found, kind), kind)))
      .filter((keys) => keys.length > 0);
  }

  /** For a contract that keeps only a hash of its keys, which set-up took from the first holders. */
  first(count: number, kind: KeyKind): HeldKey[] {
    return this.ascending(this.holders.slice(0, count), kind);
  }

  private ascending(holders: readonly string[], kind: KeyKind): HeldKey[] {
    return inKeyOrder(this.keys, holders, kind).map((holder) => ({ holder, kind }));
  }
}
