// The port through which set-up is run and learned: a ledger that belongs to no suite, and can be started again.
import type { Frame } from "../core/chain/call.js";
import type { Participant } from "../core/chain/participant.js";
import type { CallError } from "../core/errors.js";
import type { Fields } from "../core/values/plain-data.js";
import type { Effects } from "./effects.js";
import type { ContractInterface } from "./interface.js";
import type { WorldPort } from "./port.js";
import type { StoredEntry } from "./storage.js";
import type {
  AdoptAction,
  ApproveAction,
  CallAction,
  FundAction,
  PlannedActor,
  PlannedBlank,
  PlannedMock,
  PlannedStandIn,
  PlannedToken,
} from "./set-up-plan.js";

/** A contract's code, under the name that a plan has for it. */
export interface NamedCode {
  readonly name: string;
  readonly interface: ContractInterface;
  readonly hasConstructor: boolean;
  /** Whether its constructor or any function can deploy a contract. */
  readonly canCreate: boolean;
  /** Whether it is a fungible token of the chain's standard. */
  readonly isToken: boolean;
  /** These two name functions, going by the code's call graph. */
  readonly writers: ReadonlySet<string>;
  readonly signatureCheckers: ReadonlySet<string>;
}

export interface TracedCall {
  readonly effects: Effects;
  /** The call itself and all that it led to, each before those that it made. A refused call has them too. */
  readonly frames: readonly Frame[];
  /** As the progress of a refused call, for one that succeeded too. */
  readonly work: number;
  /** Each signer, with the outermost contract that asked for its authority. A refused call has none. */
  readonly authorized: readonly { readonly signer: string; readonly contract: string | undefined }[];
}

/** What the chain's tokens do in their own way. */
export interface TokenConventions {
  /** The functions of its token standard. */
  readonly standardFunctions: readonly string[];
  /** Whether only a token would be asked for this function. */
  revealsToken(name: string): boolean;
  lacksAllowance(error: CallError): boolean;
  /** Who alone may mint a token that the plan made, at first. */
  issuerOf(token: string): string | undefined;
  /** The call that gives that right to another. */
  handOver(token: string, minter: string): CallAction;
}

/** What the chain's stand-ins and blank code can do. */
export interface StandInConventions {
  canAnswer(name: string): boolean;
  canBeBlank(name: string): boolean;
  /** Whether a frame of this function is a deployment's. */
  isConstructor(name: string): boolean;
  /** Whether it failed since its contract has no such function, or one with other parameters. */
  isUnanswered(frame: Frame): boolean;
  /** How many arguments a function that is missing was called with, the likeliest first. */
  aritiesOf(frame: Frame): number[];
  /** Whether a deployment was refused since no code has the hash that it was given. */
  lacksCode(error: CallError): boolean;
  /** Whether a call was refused since it called an actor as if that were a contract. */
  calledAnActor(error: CallError): boolean;
}

/** A call of a mock. Its arguments may hold references, and are also those of the mock's handler for that function. */
export interface MockMove {
  readonly function: string;
  readonly args: Fields;
}

/** What the chain's shipped mocks can do. */
export interface MockConventions {
  /** Whether only a price feed would be asked for this function. */
  revealsOracle(name: string): boolean;
  /** Whether the oracle has this function. A feed of another standard may use the same name. */
  oracleAnswers(name: string, arity: number): boolean;
  /** Whether the borrower can be called back so. */
  canBeCallback(name: string, arity: number): boolean;
  /** The few calls that may open a way: a price far down or far up, or another way for a borrower to behave. */
  movesOf(mock: PlannedMock): MockMove[];
  /** The call that tells a borrower whom to repay. */
  lendTo(borrower: string, lender: string): CallAction;
}

/** It takes the names of a plan, and arguments whose references are already replaced by values. */
export interface ScratchLedger {
  /** As a suite would have it, for the functions that take one. */
  readonly world: object;
  readonly port: WorldPort;
  /** All are uploaded. The one that names the suite comes first. */
  readonly codes: readonly NamedCode[];
  readonly tokens: TokenConventions;
  readonly standIns: StandInConventions;
  readonly mocks: MockConventions;

  /** Goes back to before any action. An actor or a token that an earlier call of it added stays. */
  reset(actors: readonly PlannedActor[], tokens: readonly PlannedToken[]): void;
  addStandIn(standIn: PlannedStandIn): void;
  /** The references in what a borrower `returns` must be replaced already. */
  addMock(mock: PlannedMock): void;

  /** An actor, or the client of a token or a contract. */
  participant(name: string): Participant | undefined;
  /** The address that has this name, or that a deployment will give it. */
  addressOf(name: string): string;
  publicKeyOf(actor: string): unknown;
  hashOf(code: string): Uint8Array;
  /** Undefined unless the contract there runs the code of one of the files. */
  codeAt(address: string): NamedCode | undefined;
  uploadBlank(arities: PlannedBlank["arities"]): Uint8Array;

  /** These two return a refusal, and do not throw it. With no signers, everyone signs. */
  deploy(name: string, code: string, args: Fields): TracedCall;
  call(contract: string, name: string, args: Fields, signers?: readonly string[]): TracedCall;
  adopt(action: AdoptAction): void;
  fund(action: FundAction): void;
  approve(action: ApproveAction): void;
  /** The blocks of code that these calls reach, as features of guidance. */
  blocksReachedBy(calls: () => void): number[];
}

/** A contract that a snapshot holds. */
export interface StoredContract {
  /** It is named as a plan should name the contract, if that name is free. */
  readonly code: NamedCode;
  /** A name that follows from its address. */
  readonly shortName: string;
  /** Whether it is a token of the chain's own, which has no code to test. */
  readonly isBuiltIn: boolean;
}

/** A scratch ledger that begins from a snapshot or a fork. */
export interface SnapshotLedger extends ScratchLedger {
  /** Undefined if there is no contract there, or if the snapshot lacks its code. */
  contractAt(address: string): StoredContract | undefined;
  /** Whether it is an account, or a contract that can act as one. */
  canSign(address: string): boolean;
  /** The chain's own tokens in which it has a balance. */
  tokensHeldBy(address: string): string[];
  /** On a fork: the entries that have been read, as the network has them, the earliest first. */
  fetchedEntries(): StoredEntry[];
  /** On a fork: reads these, so that they are listed. */
  fetch(ids: readonly string[]): void;
}
