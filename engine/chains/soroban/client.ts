import { Misuse } from "../../core/errors.js";
import { asParticipant, type Identity, type Participant } from "../../core/chain/participant.js";
import { type Fields, setField } from "../../core/values/plain-data.js";
import { unrecorded } from "../../core/verdict/activity.js";
import { brief } from "../../core/validate.js";
import type { SorobanChain } from "./chain.js";
import { addon } from "./sandbox/addon.js";
import { invocationHead } from "./sandbox/request.js";
import { XdrWriter } from "./sandbox/xdr.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { encodeArguments, encodeValue, Val } from "./spec/encode.js";
import { parseTypeName, typeName } from "./spec/type-names.js";

/** The methods of a contract that has no declarations. `squall init` writes them. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the Wasm knows what a method returns
export type UntypedMethods = Readonly<Record<string, (args?: object) => any>>;

/** A contract's functions as synchronous methods that take named arguments. It has no other properties. */
export type Contract<Methods extends object = UntypedMethods> = Methods & Participant;

/** An actor, a contract or a strkey. */
export type Address = Participant | string;

export interface FunctionSignature {
  readonly name: string;
  /** Whether its code can reach no write, no other contract and no `require_auth`. */
  readonly isView: boolean;
  readonly inputs: readonly { readonly name: string; readonly type: string }[];
}

const specs = new WeakMap<object, ContractSpec>();
const NO_ARGS: Fields = Object.freeze({});

export function createClient(chain: SorobanChain, identity: Identity, spec: ContractSpec, extras?: object): Contract {
  const client = Object.assign(Object.create(null) as UntypedMethods, extras);
  for (const entry of spec.callable) {
    const target = { ...identity, spec, entry };
    const place = `${identity.name}.${entry.name}`;
    const head = invocationHead(identity.address, entry.name);
    setField(client, entry.name, (args: unknown = NO_ARGS, ...positional: unknown[]) =>
      chain.call(target, args as Fields, (out) => {
        encodeArguments(out.raw(head), positional.length > 0 ? [args, ...positional] : args, entry.inputs, spec, place);
      }),
    );
  }
  specs.set(client, spec);
  return asParticipant(client, identity);
}

/** Undefined for anything but a client. */
export const clientSpecOf = (value: unknown): ContractSpec | undefined => specs.get(value as object);

export function specOf(contract: Participant, caller: string): ContractSpec {
  const spec = specs.get(contract);
  if (!spec) throw new TypeError(`${caller} takes a contract first, and got ${brief(contract)}`);
  return spec;
}

/** A value for a `Val` parameter. The type is one of the contract's own, or is spelled as in Rust: `Vec<i128>`. */
export function encode(contract: Participant, type: string, value: unknown): Val {
  const spec = specOf(contract, "encode");
  const out = new XdrWriter();
  encodeValue(out, value, parseTypeName(type, spec), spec, `encode(${type})`);
  return new Val(addon().canonicalValue(out.finish()));
}

const signatures = new WeakMap<ContractSpec, readonly FunctionSignature[]>();

/** The functions that a transaction may call, with their types named as for `encode`. */
export function functionsOf(contract: Participant): readonly FunctionSignature[] {
  const spec = specOf(contract, "functionsOf");
  const known =
    signatures.get(spec) ??
    spec.callable.map(({ name, inputs }) => ({
      name,
      isView: spec.views.includes(name),
      inputs: inputs.map((input) => ({ name: input.name, type: typeName(input.type) })),
    }));
  signatures.set(spec, known);
  return known;
}

/** The names of the errors that its spec declares. */
export const errorsOf = (contract: Participant): string[] => specOf(contract, "errorsOf").errorNames;

/** Whether a function could be called with these arguments. Calling it with others is a mistake in the suite. */
export function fitsFunction(contract: Participant, name: string, args: object): boolean {
  const spec = specOf(contract, "fitsFunction");
  const entry = spec.functions.get(name);
  try {
    if (entry) unrecorded(() => encodeArguments(new XdrWriter(), args, entry.inputs, spec, name));
    return entry !== undefined;
  } catch (error) {
    if (!(error instanceof Misuse)) throw error;
    return false;
  }
}
