// What one call did, across all the contracts that it reached. Addresses are strings.
import type { ContractEvent } from "../core/chain/call.js";
import type { CallError } from "../core/errors.js";
import type { Fields } from "../core/values/plain-data.js";
import type { EntryWrite } from "./storage.js";

/** Tokens that moved. What is minted has no `from`, and what is burned no `to`. */
export interface Transfer {
  readonly token: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly amount: bigint;
}

/** A call that someone's signature is for, with all that it calls in turn. */
export interface SignedCall {
  readonly signer: string;
  /** Undefined for a deployment. */
  readonly contract: string | undefined;
  readonly function: string;
  readonly args: readonly unknown[];
}

export interface StandInCall {
  /** As `contract.function`. */
  readonly name: string;
  /** The scalars among its arguments, each as the number that its bytes spell. Those inside a message are left out. */
  readonly words: readonly bigint[];
}

/** A chain may work out each part only when it is read. The lists of a refused call are empty. */
export interface Effects {
  readonly contract: string;
  readonly function: string;
  /** Under the names that the contract's interface has. */
  readonly args: Fields;
  /** The chain's own coin that was sent with it, on a chain where a call can carry some. */
  readonly attached?: bigint;
  readonly returned: unknown;
  readonly error: CallError | undefined;
  /** Whose signature it was refused for want of, where the chain can tell. */
  readonly missingSigner?: string;
  /** Whether it changed a stored value or emitted an event. */
  readonly changedState: boolean;
  /** For a refused call, a figure that grows the further it got, such as instructions or gas. Otherwise zero. */
  readonly progress: number;
  /** How many entries of storage it read or wrote. It may be slow to work out. */
  readonly entriesUsed: number;
  /** Those whose authority it used, each once. On a chain where a call has one sender, that is the sender. */
  readonly authorizers: readonly string[];
  /** On a chain where a signature may be for an inner call alone. */
  readonly signedCalls?: readonly SignedCall[];
  /** The contracts that ran. */
  readonly reached: readonly string[];
  /** The contracts that it made, and those whose code it replaced. */
  readonly created: readonly string[];
  readonly upgraded: readonly string[];
  readonly events: readonly ContractEvent[];
  /** As tokens announced them. A token may lie or keep silent, unless `WorldPort.reportsTransfers` says otherwise. */
  readonly transfers: readonly Transfer[];
  /** What it moved of the chain's own coin, where that is no token. Coin that came back to its sender is left out. */
  readonly coinTransfers?: readonly Transfer[];
  /** What it asked of stand-ins, where the chain can tell. */
  readonly standInCalls?: readonly StandInCall[];
  readonly writes: readonly EntryWrite[];
}
