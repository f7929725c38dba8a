import type { StepReport } from "../../protocol/report.js";
import type { AssumptionWatch } from "./assumption-watch.js";
import type { ChainCall } from "./call.js";
import type { Gap } from "../time/gap.js";
import type { Identity, Participant } from "./participant.js";

export interface Now {
  readonly ledger: number;
  /** Seconds since 1970. It is a bigint, as it is to a contract. */
  readonly timestamp: bigint;
}

/** The terms on which the suite's code may call contracts for now. */
export interface Scope {
  /** A read leaves no trace. */
  readonly access: "set-up" | "read" | "write";
  /** Who signs, the sender first. When it is undefined, everyone does. */
  readonly signers: readonly (Participant | string)[] | undefined;
  /** The chain adds each call here. */
  readonly calls: ChainCall[] | undefined;
  /** And here, those whose signatures were made earlier and are handed in. */
  readonly handedIn?: (Participant | string)[];
  /** The probes that enclose it, outermost first. Each is known by a number. */
  readonly probes?: readonly number[];
}

/** Something that a suite read from the chain itself, such as a balance or an entry's last ledger. */
export interface DirectRead {
  readonly text: string;
  readonly value: unknown;
  /** The id of the entry that it is about. */
  readonly entry?: string;
}

/** The parts of a report that each chain words in its own way. */
export interface ChainReporting {
  /** The resources that its calls use. A step reports each, even if it made no call. */
  readonly resources: readonly string[];
  /** Matches a secret key, so that none that a suite prints is kept. */
  readonly secretKeys?: RegExp;
  actor(identity: Identity): StepReport["actor"];
}

/** The last ledger of each entry that can expire, and the values that contracts have stored. An id is a `StorageChange`'s. */
export type Holdings = readonly {
  readonly id: string;
  readonly liveUntil: number;
  readonly key: unknown;
  readonly value: unknown;
}[];

/** All that the search knows of a chain. */
export interface Chain {
  readonly reporting: ChainReporting;
  readonly now: Now;
  /** While it is undefined, no call may be made. */
  scope: Scope | undefined;
  /** Whether calls keep the detail that only a finding needs. */
  tracing: boolean;
  /** Only a chain that has to guess at part of its state has one. */
  readonly assumptionWatch?: AssumptionWatch | undefined;
  /** Checkpoints form a stack. Restoring one keeps those above it. */
  save(): number;
  restore(checkpoint: number): void;
  /** Drops this checkpoint and those above it. */
  release(checkpoint: number): void;
  advance(gap: Gap): void;
  /** Runs code whose calls are neither traced nor counted as coverage. */
  unobserved<T>(code: () => T): T;
  /** A new sequence begins, so nothing more will be asked about the calls so far. */
  forgetCalls(): void;
  dropHeldCalls?(): void;
  holdings(): Holdings;
  /** Whether a bigint that is stored or passed under this name may be a ledger's number. */
  countsLedgers(name: string): boolean;
  /** The actors and contracts that set-up named. */
  readonly cast: ReadonlyMap<string, Participant>;
  /** A client for a contract that a step made, if it is there now. */
  contractAt(address: string, name: string): Participant | undefined;
  /**
   * While it is set, a chain tells of what a suite reads without a call. It asks for the function when it takes the
   * value from its state, and calls that when the suite sees the value.
   */
  readWitness: (() => (read: DirectRead) => void) | undefined;
  /** The name that the suite gave an address. */
  nameOf(address: string): string | undefined;
}
