// `squall-fuzz/core`: the part of the suite API that knows no chain.
export * as fc from "fast-check";
export { type Advance, advance, type Phase, type Position, type Scene } from "./advance.js";
export type { Moment } from "./aimed.js";
export { amount } from "./amount.js";
export { greatest, least, sum } from "./arithmetic.js";
export { assert } from "./assert.js";
export type {
  Authorization,
  AuthorizedCall,
  Call,
  ContractEvent,
  EntryKey,
  Resources,
  StorageChange,
  StoredValue,
} from "./call.js";
export {
  type CheckContext,
  type CheckDeclaration,
  type CheckStatus,
  type HttpReply,
  type HttpRequest,
  Inconclusive,
  type Launched,
  type LaunchOptions,
  type Ruling,
  type Send,
} from "./checks/declarations.js";
export { Concern } from "./concern.js";
export type { Now } from "./chain.js";
export type {
  Declarations,
  Expectation,
  HandlerOptions,
  InvariantCheck,
  InvariantOptions,
  NoteContents,
  Observation,
  Reading,
  SequenceStep,
  WatchedValue,
  WatchOptions,
} from "./declarations.js";
export { type CallError, Refusal, type RefusalKind, SuiteError } from "./errors.js";
export { days, type Gap, type GapLike, hours, minutes, SECONDS_PER_LEDGER } from "./gap.js";
export type { Ghost } from "./ghosts.js";
export type { ContractInterface, Form, FunctionForm, NamedForm } from "./interface.js";
export type { LoggedStep, Outcome } from "./log.js";
export { oneOf } from "./one-of.js";
export { addressOf, isParticipant, type Participant } from "./participant.js";
export type { CoreOptions, Duration, PanicPolicy, SearchOptions } from "./settings.js";
export { spell } from "./spell.js";
export { type Attempt, attempt, callsMadeBy, nameOf } from "./stage.js";
export { suggest, validate as checkOptions } from "./validate.js";
