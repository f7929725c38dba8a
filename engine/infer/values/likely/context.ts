// What the likely values of a leaf may depend on.
import type { Random } from "fast-check";
import type { Now } from "../../../core/chain/chain.js";
import type { Participant } from "../../../core/chain/participant.js";
import type { Cell, StateIndex } from "../../state/index.js";

/** For the ranked candidates of one call. */
export interface RankingContext {
  readonly now: Now;
  /** Counts from 1 through the call, so that each time or span that it takes is later than the one before. */
  readonly nextMoment: () => number;
}

/** For the random draws of one call. Each part that takes work is a function, since few draws need it. */
export interface DrawContext {
  readonly now: Now;
  readonly stored: () => StateIndex;
  /** What is stored, or was in an earlier call, under a name like this one. */
  readonly cellsNamed: (name: string) => readonly Cell[];
  /** In one of the tokens. */
  readonly balance: (random: Random, whose: "actor" | "contract") => bigint | undefined;
  /** The literals in the contract's code. */
  readonly constants: readonly bigint[];
  readonly texts: readonly string[];
  readonly actor: Participant | string;
  readonly actors: readonly (Participant | string)[];
  readonly tokens: readonly (Participant | string)[];
  /** The one that is called comes first. */
  readonly contracts: readonly (Participant | string)[];
  /** The addresses that are stored and have no name, such as a factory's pools. */
  readonly strangers: () => readonly string[];
  /** The mocks that take the called contract's loans. */
  readonly borrowers: () => readonly (Participant | string)[];
  /** Of code that is uploaded. */
  readonly hashes: () => readonly Uint8Array[];
  /** Those that were drawn for this call so far. */
  readonly drawnNumbers: bigint[];
  readonly drawnAddresses: (Participant | string)[];
  /** Lists that are passed together mostly have one length, which the first of them draws. */
  listLength: number | undefined;
}

export function rankingContext(now: Now): RankingContext {
  let moments = 0;
  return { now, nextMoment: () => ++moments };
}
