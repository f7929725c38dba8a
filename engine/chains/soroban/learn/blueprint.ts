// What Squall has learned of some contracts by trying them: enough to write their suite.
import type { Fields } from "../../../core/values/plain-data.js";
import type { Answers, Arities } from "../stand-in/stand-in.js";
import type { Wasm } from "../wasm-file.js";

export interface Given {
  /** As a suite names the contract. */
  readonly name: string;
  readonly path: string;
  readonly wasm: Wasm;
}

/** Stands in a value for something that a suite has a name for. A hash is a contract's, and a key an actor's. */
export class Named {
  constructor(
    readonly kind: "actor" | "token" | "contract" | "stand-in" | "hash" | "key" | "blank",
    readonly name: string,
  ) {}
}

export interface Opening {
  /** The constructor's, or an initialiser's. */
  readonly function: string;
  readonly args: Fields;
  /** Why the best arguments that were found still fail. */
  readonly refusal?: string;
  /** With a refusal: which argument is probably at fault, and what to supply. */
  readonly advice?: string;
}

export interface Deployment extends Given {
  /** The constructor comes first. */
  readonly openings: readonly Opening[];
}

/** Who must sign a function's calls. */
export interface Signing {
  /** The parameters whose addresses must. */
  readonly parameters: readonly string[];
  /** The actors from set-up who must. */
  readonly roles: readonly string[];
}

export interface Usage extends Signing {
  /** The parameters that take tokens, although their names do not say so. */
  readonly tokenParameters: readonly string[];
}

export interface Blueprint {
  readonly target: Given;
  /** The actors that set-up gave a part, `admin` first. */
  readonly roles: readonly string[];
  /** Each with the contract that must be its admin, in order to mint it. */
  readonly tokens: readonly { readonly name: string; readonly minter: string | undefined }[];
  readonly standIns: ReadonlyMap<string, Answers>;
  /** The functions of each code that stands in for what a contract deploys, by the parameter that takes its hash. */
  readonly blank: Readonly<Record<string, Arities>>;
  /** In order. */
  readonly deployments: readonly Deployment[];
  /** By the contract's name and then the function's. */
  readonly usage: ReadonlyMap<string, ReadonlyMap<string, Usage>>;
  /** Whether the target can take tokens through an allowance. */
  readonly needsAllowances: boolean;
}

export const USERS = ["alice", "bob"] as const;
/** A billion tokens of seven decimals. A trustline holds nearly a thousand times that. */
export const FUNDS = 10n ** 16n;
export const ALLOWANCE = 100n * FUNDS;
export const ALLOWANCE_LEDGERS = 3_000_000;

export const isDeployed = ({ openings }: Deployment): boolean => openings[0]?.refusal === undefined;

/** The constructors and initialisers that no arguments got past. */
export const stuckOpenings = ({ deployments }: Pick<Blueprint, "deployments">): Opening[] =>
  deployments.flatMap(({ openings }) => openings.filter(({ refusal }) => refusal !== undefined));
