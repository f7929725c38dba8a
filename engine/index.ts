// `squall-fuzz`: all that a suite, a pack or a program may use.
/// <reference types="node" preserve="true" />
export * from "./core/index.js";
export type { Progress, RunEvent } from "./protocol/events.js";
export type { Finding, Report, SourceLocation, StepReport, Violation } from "./protocol/report.js";
export { run, type RunOptions } from "./run/run.js";
export type { Asset, AssetMethods, AssetOptions } from "./soroban/asset.js";
export { type Address, anyValue, type Contract, encode, type UntypedMethods } from "./soroban/client.js";
export type { AuthMode, ResourceLimits, TtlSettings } from "./soroban/network.js";
export type { HostError } from "./soroban/spec/decode.js";
export type { Val } from "./soroban/spec/encode.js";
export { suite, type SuiteContext, type SuiteOptions } from "./soroban/suite.js";
export type { Actor, ProbeOptions, World } from "./soroban/world.js";
