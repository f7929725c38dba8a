// `squall-fuzz`: all that a suite, a pack or a program may use.
/// <reference types="node" preserve="true" />
export * from "./core/index.js";
export type { Progress, RunEvent } from "./protocol/events.js";
export type { Finding, Optimum, Replay, Report, SourceLocation, StepReport, Violation } from "./protocol/report.js";
export { type Exported, exportFinding } from "./run/export.js";
export { replay, type ReplayOptions, type ReplayResult, replayText } from "./run/repro/replay.js";
export { run, type RunOptions } from "./run/run.js";
export type { Asset, AssetMethods, AssetOptions } from "./soroban/asset.js";
export type { Account, Actor } from "./soroban/auth/actor.js";
export type { AccountOptions, SignRequest } from "./soroban/auth/custom-account.js";
export { type AuthEntry, entryToXdr } from "./soroban/auth/entry.js";
export type { Multisig, MultisigOptions } from "./soroban/auth/multisig.js";
export type { SmartAccount, ViaOptions } from "./soroban/auth/smart-account.js";
export type { ContextRule, RuleSigner } from "./soroban/auth/smart-account-rules.js";
export type { AccountActor } from "./soroban/auth/via.js";
export {
  type Address,
  anyValue,
  type Contract,
  encode,
  type FunctionSignature,
  functionsOf,
  type UntypedMethods,
} from "./soroban/client.js";
export type { LedgerEntry } from "./soroban/ledger-entries.js";
export type { AuthMode, Credentials, ResourceLimits, TtlSettings } from "./soroban/network.js";
export type { HostError } from "./soroban/spec/decode.js";
export type { Val } from "./soroban/spec/encode.js";
export { suite, type SuiteContext, type SuiteOptions } from "./soroban/suite.js";
export type { NetworkSettings, ProbeOptions, SignOptions, World } from "./soroban/world.js";
