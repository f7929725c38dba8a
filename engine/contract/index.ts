// The chain-free model of a running contract. It is internal: no public entry point exports it.
export type { ChainCall } from "../core/chain/call.js";
export { describeCall } from "../core/verdict/evidence.js";
export { type ExploitSource, registerExploits, registerImpact } from "../core/verdict/exploits.js";
export { isGreaterImpact } from "../core/verdict/impact.js";
export type {
  CallReport,
  Exploit,
  ExploitAction,
  FlowReport,
  Funding,
  Impact,
  StoredChange,
} from "../protocol/report.js";
export type { CommonContext } from "./declare-suite.js";
export type { Effects, SignedCall, StandInCall, Transfer } from "./effects.js";
export type { ContractInterface, Form, FunctionForm, IntegerForm, NamedForm } from "./interface.js";
export type { InstallableCode, Installer } from "./installer.js";
export { ANY_KEY, type Holding, isHolding, type Law, lawSchema, type Quantity, type StoredPath } from "./laws.js";
export { type Compared, NO_OPERANDS, type Operands, type SignatureCheck } from "./operands.js";
export {
  type AddressRules,
  type CallRequest,
  type Capability,
  type Cryptography,
  type EntryLifetimes,
  EVERY_ENTRY,
  type MockKind,
  type NativeCoin,
  portOf,
  registerPort,
  type WorldPort,
} from "./port.js";
export type { AuthorityGate, FunctionFacts, RecordForm, SourceFacts, TokenMove } from "./source-facts.js";
export type { EntryIdentity, EntryWrite, StoredEntry, StoredItem } from "./storage.js";
