// `squall-fuzz/evm`: all that a suite on the EVM may use.
import type { Arbitrary } from "fast-check";
import type { Participant } from "../../core/chain/participant.js";
import { Misuse } from "../../core/errors.js";
import type { Fields } from "../../core/values/plain-data.js";
import { anyOf } from "../../infer/values/index.js";
import { type Address, ZERO_ADDRESS } from "./address.js";
import { argumentsFormOf } from "./port/evm-interface.js";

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
export { type Contract, errorsOf, type FunctionSignature, functionsOf, type UntypedMethods } from "./client.js";
export { ether } from "./ether.js";
export type { EvmLimits } from "./options.js";
export { suite, type SuiteContext, type SuiteOptions } from "./suite.js";
export type {
  AddChainOptions,
  Blockchain,
  BlockTime,
  ContractSource,
  ForkOptions,
  ProbeOptions,
  SendOptions,
  TimeOptions,
  World,
} from "./world.js";
export { type LiveArguments, liveArguments, type LiveOptions } from "../../infer/values/index.js";

/** An arbitrary of any arguments for a method, named as `functionsOf` names it. Addresses are drawn from those given. */
export function anyArguments<Args extends object = Fields>(
  contract: Participant,
  method: string,
  addresses: readonly Address[] = [],
): Arbitrary<Args> {
  const form = argumentsFormOf(contract, method, "anyArguments");
  const arbitrary = anyOf(form, addresses.length > 0 ? addresses : [ZERO_ADDRESS]);
  if (!arbitrary) throw new Misuse(`anyArguments: ${method} has a parameter of a type that Squall cannot draw`);
  return arbitrary as Arbitrary<Args>;
}
