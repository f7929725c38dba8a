// All that a Soroban suite or pack may use. The package's root adds the runner to it.
import type { Arbitrary } from "fast-check";
import type { Participant } from "../../core/index.js";
import { requireAnyOf } from "../../infer/values/index.js";
import type { Address } from "./client.js";
import { formNamed } from "./interface.js";
import { muxedFormsOf } from "./muxed.js";

export * from "../../core/index.js";
export {
  type Call,
  callsMadeBy,
  type Declarations,
  type EntryKey,
  type InvariantCheck,
  type LoggedStep,
  type Observation,
  type Reading,
  type Resources,
  type StorageChange,
} from "./call-types.js";
export { compareAddresses, isStrkey } from "./address.js";
export { baseAddressOf } from "./muxed.js";
export type { Asset, AssetMethods, AssetOptions } from "./asset.js";
export type { Account, Actor, Secp256k1Key } from "./auth/actor.js";
export type { AccountOptions, SignRequest } from "./auth/custom-account.js";
export { type AuthEntry, entryToXdr } from "./auth/entry.js";
export type { Multisig, MultisigOptions } from "./auth/multisig.js";
export type { SmartAccount, ViaOptions } from "./auth/smart-account.js";
export type { ContextRule, RuleSigner } from "./auth/smart-account-rules.js";
export type { AccountActor } from "./auth/via.js";
export {
  type Address,
  type Contract,
  encode,
  errorsOf,
  fitsFunction,
  type FunctionSignature,
  functionsOf,
  type UntypedMethods,
} from "./client.js";
export { interfaceOf } from "./interface.js";
export type { EntryFilter, LedgerEntry } from "./ledger-entries.js";
export { type LiveArguments, liveArguments, type LiveOptions } from "../../infer/values/index.js";
export { isInitializerName, type Meaning, meaningOf } from "../../infer/words/meaning.js";
export type { MockBody, MockFunction, MockFunctions, MockOptions, MockSelf, MockStorage } from "./mock/custom/types.js";
export type { MockBorrower, MockBorrowerMethods, MockBorrowerOptions } from "./mock/shipped/borrower.js";
export type {
  MockOracle,
  MockOracleMethods,
  MockOracleOptions,
  OracleAsset,
  PriceData,
} from "./mock/shipped/oracle.js";
export type { MockToken, MockTokenMethods, MockTokenOptions } from "./mock/shipped/token.js";
export type { AuthMode, Credentials, ResourceLimits, TtlSettings } from "./network.js";
export type {
  Compared,
  DigestCheck,
  EntryLookup,
  MemberLookup,
  Operands,
  SignatureCheck,
} from "../../contract/operands.js";
export type { ForkOptions } from "./origins/fork.js";
export type { HostError } from "./spec/decode.js";
export type { Val, ValInput } from "./spec/encode.js";
export { toXdr } from "./spec/untyped.js";
export type { Answers, Arities } from "./stand-in/stand-in.js";
export { suite, type SuiteContext, type SuiteOptions } from "./suite.js";
export type { Twin } from "./twin.js";
export type { NetworkSettings, ProbeOptions, SignOptions, World } from "./world.js";

/** An arbitrary of any value of a type, named as for `encode`. Addresses are drawn from those given. */
export function anyValue<T = never>(
  contract: Participant,
  type: string,
  addresses: readonly Address[] = [],
): Arbitrary<T> {
  return requireAnyOf(formNamed(contract, type, "anyValue"), addresses, muxedFormsOf) as Arbitrary<T>;
}
