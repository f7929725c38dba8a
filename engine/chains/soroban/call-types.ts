// The core's types for calls and steps, with Soroban's resources and kinds of storage.
import type * as core from "../../core/chain/call.js";
import { callsMadeBy as callsOnAnyChain } from "../../core/chain/stage.js";
import type * as declared from "../../core/suite/declarations.js";
import type * as log from "../../core/suite/log.js";

// An interface would not pass for a record of numbers.
export type Resources = {
  readonly instructions: number;
  readonly memoryBytes: number;
  readonly diskReadEntries: number;
  readonly diskReadBytes: number;
  readonly writeEntries: number;
  readonly writeBytes: number;
  readonly footprintEntries: number;
  /** Events and the return value together. */
  readonly eventBytes: number;
  /** The estimated resource fee in stroops, with the rent. */
  readonly fee: number;
  readonly rentFee: number;
};

export const RESOURCE_NAMES: readonly (keyof Resources)[] = [
  "instructions",
  "memoryBytes",
  "diskReadEntries",
  "diskReadBytes",
  "writeEntries",
  "writeBytes",
  "footprintEntries",
  "eventBytes",
  "fee",
  "rentFee",
];

export interface SorobanTypes extends core.ChainTypes {
  readonly resources: Resources;
  readonly entryKind: "persistent" | "temporary" | "instance" | "code" | "account" | "trustline";
  readonly operation: "invoke" | "extend_ttl";
}

export type Call = core.Call<SorobanTypes>;
export type ChainCall = core.ChainCall<SorobanTypes>;
export type EntryKey = core.EntryKey<SorobanTypes>;
export type StorageChange = core.StorageChange<SorobanTypes>;
export type LoggedStep = log.LoggedStep<SorobanTypes>;
export type Observation = declared.Observation<SorobanTypes>;
export type InvariantCheck = declared.InvariantCheck<SorobanTypes>;
export type Reading = declared.Reading<SorobanTypes>;
export type Declarations = declared.Declarations<SorobanTypes>;

/** As `attempt`, but gives the calls that `code` made, each with its auth, events and storage changes. */
export const callsMadeBy = callsOnAnyChain as (code: () => unknown) => Call[];
