// `squall-fuzz`: all that a suite, a pack or a program may use.
/// <reference types="node" preserve="true" />
export * from "./core/index.js";
export type { Progress, RunEvent } from "./protocol/events.js";
export type {
  Evidence,
  Finding,
  Note,
  Optimum,
  Origin,
  Replay,
  Report,
  SourceLocation,
  StepReport,
  Violation,
  WasmCoverage,
} from "./protocol/report.js";
export { type Exported, exportFinding } from "./run/export.js";
export type { ModelOptions } from "./run/intents/model-options.js";
export { testIntents, type TestIntentsOptions } from "./run/intents/test-intents.js";
export {
  type NetworkDeed,
  type NetworkReplay,
  type NetworkReplayOptions,
  replayOnNetwork,
} from "./run/repro/on-network.js";
export {
  replay,
  type ReplayFileOptions,
  type ReplayOptions,
  type ReplayResult,
  replayText,
} from "./run/repro/replay.js";
export { run, type RunOptions } from "./run/run.js";
export { merge, type MergeOptions } from "./run/shards/merge.js";
export type { ServiceOptions, VerificationService } from "./services/facilitator/options.js";
export { testFacilitator, type TestFacilitatorOptions } from "./services/facilitator/test-facilitator.js";
export type { RpcOptions, RpcServer, SentTransaction } from "./services/rpc/options.js";
export { serveRpc, serveVerification } from "./services/servers.js";
export { isStrkey } from "./chains/soroban/address.js";
export { baseAddressOf } from "./chains/soroban/muxed.js";
export type { Asset, AssetMethods, AssetOptions } from "./chains/soroban/asset.js";
export type { Account, Actor } from "./chains/soroban/auth/actor.js";
export type { AccountOptions, SignRequest } from "./chains/soroban/auth/custom-account.js";
export { type AuthEntry, entryToXdr } from "./chains/soroban/auth/entry.js";
export type { Multisig, MultisigOptions } from "./chains/soroban/auth/multisig.js";
export type { SmartAccount, ViaOptions } from "./chains/soroban/auth/smart-account.js";
export type { ContextRule, RuleSigner } from "./chains/soroban/auth/smart-account-rules.js";
export type { AccountActor } from "./chains/soroban/auth/via.js";
export {
  type Address,
  anyValue,
  type Contract,
  encode,
  errorsOf,
  fitsFunction,
  type FunctionSignature,
  functionsOf,
  type UntypedMethods,
} from "./chains/soroban/client.js";
export { interfaceOf } from "./chains/soroban/interface.js";
export type { EntryFilter, LedgerEntry } from "./chains/soroban/ledger-entries.js";
export { type LiveArguments, liveArguments, type LiveOptions } from "./chains/soroban/live/live-arguments.js";
export { isInitializerName, type Meaning, meaningOf } from "./chains/soroban/meaning.js";
export type { AuthMode, Credentials, ResourceLimits, TtlSettings } from "./chains/soroban/network.js";
export type { Compared, Operands, SignatureCheck } from "./chains/soroban/operands.js";
export type { ForkOptions } from "./chains/soroban/origins/fork.js";
export type { HostError } from "./chains/soroban/spec/decode.js";
export type { Val } from "./chains/soroban/spec/encode.js";
export type { Answers, Arities } from "./chains/soroban/stand-in/stand-in.js";
export { suite, type SuiteContext, type SuiteOptions } from "./chains/soroban/suite.js";
export type { Twin } from "./chains/soroban/twin.js";
export type { NetworkSettings, ProbeOptions, SignOptions, World } from "./chains/soroban/world.js";
