// The core's types for calls and steps, with the EVM's resources and kinds of storage.
import type * as core from "../../../core/chain/call.js";
import { callsMadeBy as callsOnAnyChain } from "../../../core/chain/stage.js";
import type * as declared from "../../../core/suite/declarations.js";
import type * as log from "../../../core/suite/log.js";

export interface EvmTypes extends core.ChainTypes {
  readonly resources: { readonly gas: number };
  readonly entryKind: "storage" | "balance" | "code";
  readonly operation: "invoke";
}

export type Call = core.Call<EvmTypes>;
export type StorageChange = core.StorageChange<EvmTypes>;
export type LoggedStep = log.LoggedStep<EvmTypes>;
export type Observation = declared.Observation<EvmTypes>;
export type InvariantCheck = declared.InvariantCheck<EvmTypes>;
export type Reading = declared.Reading<EvmTypes>;
export type Declarations = declared.Declarations<EvmTypes>;

/** As `attempt`, but gives the calls that `code` made, each with its events and storage changes. */
export const callsMadeBy = callsOnAnyChain as (code: () => unknown) => Call[];
