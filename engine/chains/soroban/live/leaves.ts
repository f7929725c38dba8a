// The addresses, texts and bytes of a call.
import { createHash } from "node:crypto";
import { Arbitrary, type Random, Stream, Value } from "fast-check";
import { addressOf, isParticipant } from "../../../core/chain/participant.js";
import { coin, pick } from "../../../core/values/random.js";
import { isAccount, isStrkey } from "../address.js";
import type { Address } from "../client.js";
import type { Meaning } from "../../../infer/words/meaning.js";
import { MUXED_IDS, muxedStrkey, parseMuxed } from "../muxed.js";
import type { Known } from "./numbers.js";
import { says } from "../../../infer/words/says.js";

export interface Scene extends Known {
  readonly actor: Address;
  readonly actors: readonly Address[];
  readonly tokens: readonly Address[];
  /** The one that is called comes first. */
  readonly contracts: readonly Address[];
  /** Those that are stored and have no name, such as a factory's pools. */
  readonly strangers: () => readonly string[];
  readonly hashes: readonly Uint8Array[];
  readonly texts: readonly string[];
  /** Those of the same call so far. */
  readonly numbers: bigint[];
  readonly addresses: Address[];
  /** Lists that are passed together mostly have one length. */
  length: number | undefined;
}

/** It picks what is likely, and accepts whatever its type allows, so that a step still fits once the state has changed. */
export class Picked<T> extends Arbitrary<T> {
  constructor(
    private readonly choose: (random: Random) => T,
    private readonly fits: (value: unknown) => boolean,
    private readonly simpler: (value: T) => readonly T[] = () => [],
  ) {
    super();
  }

  generate(random: Random): Value<T> {
    return new Value(this.choose(random), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is T {
    return this.fits(value);
  }

  shrink(value: T): Stream<Value<T>> {
    return Stream.of(...this.simpler(value).map((it) => new Value(it, undefined)));
  }
}

export const isAddress = (value: unknown): boolean => isParticipant(value) || isStrkey(value);

/** In a hundred draws: the actor, any actor, one that the call already has, a new token, a contract, a stranger and a partner. */
const ADDRESS_ODDS: Partial<Record<Meaning | "unknown" | "person", readonly number[]>> = {
  asset: [1, 0, 10, 86, 2, 1, 0],
  contract: [12, 22, 6, 4, 46, 10, 0],
  unknown: [25, 20, 8, 30, 5, 2, 10],
  person: [25, 30, 10, 1, 5, 1, 28],
};

export function pickAddress(name: string, meaning: Meaning | undefined, scene: Scene, random: Random): Address {
  const { actor, actors, addresses, tokens, contracts, strangers } = scene;
  const odds = ADDRESS_ODDS[meaning ?? (says(name, "any address") ? "unknown" : "person")] ?? ADDRESS_ODDS.person ?? [];
  const newTokens = (): readonly Address[] => {
    const unused = tokens.filter((token) => !addresses.includes(token));
    return unused.length > 0 ? unused : tokens;
  };
  const earlier = (): Address[] => addresses.filter((it) => tokens.includes(it) === (meaning === "asset"));
  const partners = (): Address[] => actors.filter((it) => scene.stock().partners.includes(addressOf(it)));
  const groups = [
    (): Address[] => [actor],
    (): readonly Address[] => actors,
    earlier,
    newTokens,
    (): readonly Address[] => contracts,
    strangers,
    partners,
  ];
  let roll = random.nextInt(0, 99);
  const group = groups[odds.findIndex((weight) => (roll -= weight) < 0)]?.() ?? [];
  const chosen = pick(
    group.length > 0 ? group : meaning === "asset" && tokens.length > 0 ? newTokens() : actors,
    random,
  );
  addresses.push(chosen);
  return chosen;
}

/** For a `MuxedAddress`. One account in three is given an id. Networks before protocol 30 know no muxed contracts. */
export function sometimesMuxed(address: Address, random: Random): Address {
  const base = addressOf(address);
  return isAccount(base) && random.nextInt(0, 2) === 0 ? muxedStrkey({ base, id: pick(MUXED_IDS, random) }) : address;
}

/** The plain address, and then the least id, so that a finding has an id only if it needs one. */
export function simplerThanMuxed(address: Address, actors: readonly Address[]): Address[] {
  const muxed = parseMuxed(address);
  if (!muxed) return [];
  const plain = actors.find((actor) => addressOf(actor) === muxed.base) ?? muxed.base;
  return muxed.id > 0n ? [plain, muxedStrkey({ ...muxed, id: 0n })] : [plain];
}

const PLAIN_TEXTS = ["a", "b", "abc", "alpha", "beta", "gamma"];

export function pickText({ stock, texts }: Scene, random: Random): string {
  const style = random.nextInt(0, 19);
  if (style === 0) return coin(random) ? "" : "x".repeat(32);
  const group = style < 8 ? stock().texts : style < 11 ? texts : [];
  return pick(group.length > 0 ? group : PLAIN_TEXTS, random);
}

const secret = (length: number, which: number): Buffer => Buffer.alloc(length, which);
/** So that a lock can be given the hash of what is later given as its secret. */
const DIGESTS = [1, 2].map((which) => createHash("sha256").update(secret(32, which)).digest());

/** @param length Undefined when any will do. */
export function pickBytes(
  name: string,
  length: number | undefined,
  { stock, hashes }: Scene,
  random: Random,
): Uint8Array {
  const style = random.nextInt(0, 9);
  const isHash = says(name, "hash");
  const named = says(name, "code") ? hashes : isHash ? [...DIGESTS, ...hashes] : [];
  const group = (style < 7 && named.length > 0 ? named : style < 4 || style === 7 ? stock().bytes : []).filter(
    (bytes) => bytes.length === (length ?? bytes.length),
  );
  if (group.length > 0) return pick(group, random);
  return secret(length ?? pick([32, 32, 32, 0, 1, 64], random), pick([1, 1, 1, 2, 2, 3, 0], random));
}
