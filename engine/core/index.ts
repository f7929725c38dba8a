// `squall-fuzz/core`: the part of the suite API that knows no chain.
export * as fc from "fast-check";
export { type Advance, advance, type Phase, type Position, type Scene } from "./time/advance.js";
export type { Moment } from "./time/aimed.js";
export { amount } from "./values/amount.js";
export { greatest, least, sum } from "./values/arithmetic.js";
export { assert } from "./suite/assert.js";
export type {
  Authorization,
  AuthorizedCall,
  Call,
  ChainTypes,
  ContractEvent,
  EntryKey,
  StorageChange,
  StoredValue,
} from "./chain/call.js";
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
export { Concern } from "./suite/concern.js";
export type { Now } from "./chain/chain.js";
export type {
  Declarations,
  Expectation,
  HandlerOptions,
  IndirectCall,
  InvariantCheck,
  InvariantOptions,
  NoteContents,
  Observation,
  Reading,
  SequenceStep,
  WatchedValue,
  WatchOptions,
} from "./suite/declarations.js";
export { type CallError, Refusal, type RefusalKind, SuiteError } from "./errors.js";
export { days, type Gap, type GapLike, hours, minutes, SECONDS_PER_LEDGER } from "./time/gap.js";
export type { Ghost } from "./suite/ghosts.js";
export type { ContractInterface, Form, FunctionForm, NamedForm } from "../contract/interface.js";
export type { LoggedStep, Outcome } from "./suite/log.js";
export { oneOf } from "./values/one-of.js";
export { addressOf, isParticipant, type Participant } from "./chain/participant.js";
export type { CoreOptions, Duration, PanicPolicy, SearchOptions } from "./suite/settings.js";
export { spell } from "./values/spell.js";
export { type Attempt, attempt, callsMadeBy, nameOf } from "./chain/stage.js";
export { suggest, validate as checkOptions } from "./validate.js";
