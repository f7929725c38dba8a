// What a chain tells of one contract call. Addresses are strings, and `nameOf` gives their names.
import type { CallReport, SourceLocation, Trap } from "../../protocol/report.js";
import type { Now, Scope } from "./chain.js";
import type { CallError } from "../errors.js";
import type { Fields } from "../values/plain-data.js";

/** The parts of a call that each chain describes in its own terms. */
export interface ChainTypes {
  /** What a call used, by name. */
  readonly resources: Readonly<Record<string, number>>;
  /** The kinds of storage. */
  readonly entryKind: string;
  /** "invoke", and any operation of the network's own, in which no contract runs. */
  readonly operation: string;
}

export interface ContractEvent {
  readonly contract: string;
  /** The name in the contract's spec, or else the first topic. */
  readonly name: string;
  /** Topics and data by name. It is empty when the spec does not declare the event. */
  readonly fields: Fields;
  readonly topics: readonly unknown[];
  readonly data: unknown;
}

export interface AuthorizedCall {
  /** Undefined when what was authorised is a deployment. */
  readonly contract: string | undefined;
  readonly function: string;
  readonly args: readonly unknown[];
  readonly calls: readonly AuthorizedCall[];
}

/** Who had to sign for what. */
export interface Authorization {
  readonly signer: string;
  readonly invocation: AuthorizedCall;
}

export interface StoredValue {
  readonly value: unknown;
  /** The last ledger in which it is live. It is undefined for what never expires. */
  readonly liveUntil: number | undefined;
  /** A snapshot may leave it out. An invariant that then reads `liveUntil` is inconclusive. */
  readonly isTtlKnown: boolean;
}

export interface EntryKey<Types extends ChainTypes = ChainTypes> {
  /** The same text for the same entry, wherever it is met. */
  readonly id: string;
  readonly kind: Types["entryKind"];
  readonly owner: string | undefined;
  readonly key: unknown;
}

export interface StorageChange<Types extends ChainTypes = ChainTypes> extends EntryKey<Types> {
  /** False when only the TTL changed. Both sides then leave the value out. */
  readonly valueChanged: boolean;
  /** Whether the entry was archived until this call. */
  readonly restored: boolean;
  readonly before: StoredValue | undefined;
  readonly after: StoredValue | undefined;
}

export interface Frame {
  readonly contract: string;
  readonly function: string;
  readonly args: Fields;
  readonly value: unknown;
  readonly error: string | undefined;
  /** Only an explanation has it. */
  readonly trap?: Trap;
  readonly logs: readonly unknown[];
  /** How many of its caller's logs came before it. */
  readonly logsBefore?: number;
  readonly calls: readonly Frame[];
}

/** A call's tree with all that its contracts' source can add, and where its failure began. */
export interface Explanation {
  readonly tree: readonly Frame[];
  readonly trap?: Trap;
}

export interface Call<Types extends ChainTypes = ChainTypes> {
  readonly operation: Types["operation"];
  readonly contract: string;
  readonly function: string;
  readonly args: Fields;
  readonly value: unknown;
  readonly error: CallError | undefined;
  /** Whether it changed a stored value or emitted an event. */
  readonly changedState: boolean;
  /** Whether it succeeded and a later refusal undid it. */
  readonly rolledBack: boolean;
  /** The contracts that it reached. A read that succeeded lists none. */
  readonly touched: readonly string[];
  /** The same call on the suite's twin, if it has one. */
  readonly twin?: Call<Types>;
  readonly events: readonly ContractEvent[];
  readonly auth: readonly Authorization[];
  readonly storage: readonly StorageChange<Types>[];
  /** A read has none. Asking for them may run the call again, through the chain's simulation. */
  readonly resources: Types["resources"] | undefined;
}

/** The rest, which only the engine sees. The tree and the location exist only while the chain is tracing. */
export interface ChainCall<Types extends ChainTypes = ChainTypes> extends Call<Types> {
  rolledBack: boolean;
  readonly contractName: string;
  /** Of the code whose spec the caller went by. A contract that is built in has none. */
  readonly codeHash: string | undefined;
  readonly now: Now;
  readonly probes: Scope["probes"];
  /** Whether it wrote anything, even a value that was already there. */
  readonly didWork: boolean;
  readonly tree: readonly Frame[];
  readonly location: SourceLocation | undefined;
  /** What was sent, exactly. */
  readonly request: Uint8Array;
  /** The fields of a report that hold its exact bytes, for exporters. */
  reportBytes(): Partial<CallReport>;
  /** Whose signature it was refused for want of. */
  readonly missingSigner?: string;
  /** Stands for the place in its code at which it trapped. Like `explain`, it runs the call again. */
  trapSite?(): string | undefined;
  explain?(): Explanation;
  /** Lets it be explained after its sequence has ended. */
  keep?(): void;
  /** Lets a later sequence that has it in its log ask what it cost, until `Chain.dropHeldCalls`. */
  hold?(): void;
}
