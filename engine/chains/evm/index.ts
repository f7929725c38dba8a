// `squall-fuzz/evm`: all that a suite on the EVM may use.
export * from "../../core/index.js";
export type { Account, Actor, EcdsaSignature } from "./actor.js";
export { type Address, ZERO_ADDRESS } from "./address.js";
export type { CallOptions } from "./calls/call-options.js";
export {
  type Call,
  callsMadeBy,
  type Declarations,
  type InvariantCheck,
  type LoggedStep,
  type Observation,
  type Reading,
  type StorageChange,
} from "./calls/call-types.js";
export {
  anyArguments,
  type Contract,
  errorsOf,
  type FunctionSignature,
  functionsOf,
  type UntypedMethods,
} from "./client.js";
export { ether } from "./ether.js";
export type { EvmLimits } from "./options.js";
export { suite, type SuiteContext, type SuiteOptions } from "./suite.js";
export type {
  AddChainOptions,
  Blockchain,
  BlockTime,
  ContractSource,
  ProbeOptions,
  SendOptions,
  TimeOptions,
  World,
} from "./world.js";
