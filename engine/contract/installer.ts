// How a pack sets contracts up by itself, on a chain whose suites deploy them from their source.
import type { Participant } from "../core/chain/participant.js";
import type { Fields } from "../core/values/plain-data.js";
import type { Effects } from "./effects.js";
import type { ContractInterface } from "./interface.js";
import type { CallRequest } from "./port.js";
import type { SourceFacts } from "./source-facts.js";

export interface InstallableCode {
  readonly source: string;
  /** As its source names it. */
  readonly name: string;
  readonly shape: ContractInterface;
  readonly facts: SourceFacts | undefined;
}

/** All but `read` may be used in a probe, which undoes them. Only set-up's own deployments get a name. */
export interface Installer {
  /** Compiles a source if need be. */
  read(source: string, use: "deploy" | "call"): InstallableCode;
  /** An account with a key and plenty of the chain's coin. Asking again gives the same one. */
  actor(name: string): Participant;
  /** Any address as an actor, with plenty of the coin and no key. */
  impersonate(name: string, address: string): Participant;
  /** Makes the deployment, and gives its effects whether or not it is refused. */
  deploy(name: string, code: InstallableCode, args: Fields, sender: Participant): Effects;
  /** Deploys a proxy for code that lies at an address. Its deployment makes one call, which is to an initialiser. */
  deployProxy(name: string, code: InstallableCode, address: string, first: Omit<CallRequest, "contract">): Effects;
  /** A client for whatever is at an address, which may be nothing. */
  adopt(name: string, address: string, code: InstallableCode): Participant;
  /** A token that anyone may mint, and that wraps the chain's coin. By default its address follows from its name. */
  placeToken(name: string, address?: string): Participant;
  /** A contract that moves tokens for whoever has their holder's signature, at its usual address. */
  placeSignatureTransfer(name: string, address?: string): Participant;
  /**
   * An actor that is also a contract, and that consents to whatever these codes ask of it. At an address that is given,
   * it has no key.
   */
  placeStandIn(name: string, callers: readonly InstallableCode[], token: Participant, address?: string): Participant;
  /** Gives a holder so much of a token whose code is not known. Undefined unless the address is a token's. */
  deal(token: string, name: string, holders: readonly Participant[], amount: bigint): Participant | undefined;
}
