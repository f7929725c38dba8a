// `squall-fuzz`: all that a suite, a pack or a program may use.
/// <reference types="node" preserve="true" />
export * from "./chains/soroban/index.js";
export type { BuildEvent, LearningProgress, Progress, RunEvent } from "./protocol/events.js";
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
export { type Exported, exportFinding, type ExportOptions } from "./run/export.js";
export type { Mutant, MutationReport } from "./protocol/mutation.js";
export { mergeMutations } from "./run/mutation/merge-mutations.js";
export { mutate } from "./run/mutation/mutate.js";
export type { MutateEvent, MutateOptions } from "./run/mutation/options.js";
export type { ModelOptions } from "./run/intents/model-options.js";
export { testIntents, type TestIntentsOptions } from "./run/intents/test-intents.js";
export {
  type NetworkDeed,
  type NetworkReplay,
  type NetworkReplayOptions,
  replayOnNetwork,
} from "./services/network-replay.js";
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
export type { RpcOptions, RpcServer, SentTransaction } from "./chains/soroban/rpc/options.js";
export { serveRpc, serveVerification } from "./services/servers.js";
