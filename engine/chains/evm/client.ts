// A contract's functions as methods.
import { asParticipant, type Identity, type Participant } from "../../core/chain/participant.js";
import { Misuse } from "../../core/errors.js";
import { brief } from "../../core/validate.js";
import { type Fields, isRecord, setField } from "../../core/values/plain-data.js";
import type { AbiFunction, ContractAbi } from "./abi/contract-abi.js";

import type { CallOptions } from "./calls/call-options.js";
import type { CallTarget, ChainSlot } from "./calls/call-target.js";

/** The methods of a contract that has no declarations. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the ABI knows what a method returns
export type UntypedMethods = Readonly<Record<string, (args?: object, options?: CallOptions) => any>>;

/**
 * A contract's functions as synchronous methods, as in `vault.deposit({ to: alice }, { value: 5n })`. Arguments go by
 * name, and one with no name is `arg0`, `arg1` and so on. An overloaded name goes by the arguments' names, and each
 * overload is also there under its signature. A revert is thrown as a `Refusal`. It has no other properties.
 */
export type Contract<Methods extends object = UntypedMethods> = Methods & Participant;

export interface FunctionSignature {
  /** The name of its method. For an overload that is the whole signature, as in `mint(address,uint256)`. */
  readonly name: string;
  readonly isView: boolean;
  readonly isPayable: boolean;
  readonly inputs: readonly { readonly name: string; readonly type: string }[];
}

export type FunctionTarget = CallTarget & { readonly function: AbiFunction; readonly place: string };
export type Invoke = (target: FunctionTarget, args: unknown, options: unknown) => unknown;

interface ClientParts {
  readonly chain: ChainSlot;
  readonly abi: ContractAbi;
}

const NO_ARGS: Fields = Object.freeze({});
const methodsByAbi = new WeakMap<ContractAbi, ReadonlyMap<string, AbiFunction>>();
const clients = new WeakMap<object, ClientParts>();

/** Each function under the name that means only it. */
export function methodsOf(abi: ContractAbi): ReadonlyMap<string, AbiFunction> {
  const { functions } = abi;
  const isOverloaded = (own: AbiFunction): boolean => functions.some((it) => it !== own && it.name === own.name);
  const methods =
    methodsByAbi.get(abi) ?? new Map(functions.map((it) => [isOverloaded(it) ? it.signature : it.name, it]));
  methodsByAbi.set(abi, methods);
  return methods;
}

function chooseOverload(overloads: readonly FunctionTarget[], args: unknown): FunctionTarget {
  const given = isRecord(args) ? Object.keys(args) : undefined;
  const fitting = overloads.filter(({ function: { inputs } }) => {
    return inputs.fields.length === given?.length && inputs.fields.every(({ name }) => given.includes(name));
  });
  if (fitting.length === 1) return fitting[0] as FunctionTarget;
  const [{ name, place, function: first }] = overloads as [FunctionTarget];
  if (fitting.length > 1) {
    const choices = fitting.map((it) => `${name}["${it.function.signature}"]`).join(" or ");
    throw new Misuse(`${place} has several overloads with these names of arguments. Call ${choices}.`);
  }
  const forms = overloads.map(
    (it) => `${first.name}({ ${it.function.inputs.fields.map((field) => field.name).join(", ")} })`,
  );
  throw new Misuse(`${place} has no overload that takes ${brief(args)}. It has ${forms.join(" and ")}.`);
}

export function createClient(identity: Identity, chain: ChainSlot, abi: ContractAbi, invoke: Invoke): Contract {
  const client = Object.create(null) as UntypedMethods;
  const overloadsByName = new Map<string, FunctionTarget[]>();
  for (const [method, called] of methodsOf(abi)) {
    const target = { ...identity, chain, abi, function: called, place: `${identity.name}.${called.name}` };
    setField(client, method, (args: unknown = NO_ARGS, options?: unknown) => invoke(target, args, options));
    if (method !== called.name) overloadsByName.set(called.name, [...(overloadsByName.get(called.name) ?? []), target]);
  }
  for (const [name, overloads] of overloadsByName) {
    setField(client, name, (args: unknown = NO_ARGS, options?: unknown) =>
      invoke(chooseOverload(overloads, args), args, options),
    );
  }
  clients.set(client, { chain, abi });
  return asParticipant(client, identity);
}

/** Undefined for anything but a contract's client. */
export const clientPartsOf = (value: unknown): ClientParts | undefined => clients.get(value as object);

export function abiOf(contract: Participant, caller: string): ContractAbi {
  const parts = clients.get(contract);
  if (!parts) throw new Misuse(`${caller} takes a contract first, and got ${brief(contract)}`);
  return parts.abi;
}

/** The functions in a contract's ABI, with their types as Solidity spells them. */
export function functionsOf(contract: Participant): FunctionSignature[] {
  return [...methodsOf(abiOf(contract, "functionsOf"))].map(([name, { isView, isPayable, inputs }]) => ({
    name,
    isView,
    isPayable,
    inputs: inputs.fields.map((field) => ({ name: field.name, type: field.type.text })),
  }));
}

/** The names of the custom errors in a contract's ABI. */
export const errorsOf = (contract: Participant): string[] => abiOf(contract, "errorsOf").errors.map(({ name }) => name);
