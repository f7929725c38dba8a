// An ABI in the port's terms.
import type { ContractInterface, Form, NamedForm } from "../../../contract/index.js";
import type { Participant } from "../../../core/chain/participant.js";
import { Misuse } from "../../../core/errors.js";
import { suggest } from "../../../core/validate.js";
import type { AbiField, AbiType } from "../abi/abi-type.js";
import type { AbiFunction, ContractAbi } from "../abi/contract-abi.js";
import { abiOf, methodsOf } from "../client.js";
import { bytesOf, integerOf } from "../hex.js";
import { instructionsOf, OPCODES } from "../instructions.js";

export type StructType = Extract<AbiType, { kind: "struct" }>;

/** A longer array would make every drawn call too large to read. */
const LONGEST_FIXED_ARRAY = 256;

const interfaces = new WeakMap<ContractAbi, ContractInterface>();

export const namedFormsOf = (fields: readonly AbiField[]): NamedForm[] =>
  fields.map(({ name, type, typeName }) => ({
    name,
    form: typeName === undefined ? formOf(type) : { ...formOf(type), typeName },
  }));

const recordFormOf = ({ name, fields }: StructType): Extract<Form, { kind: "record" }> => ({
  kind: "record",
  name,
  fields: namedFormsOf(fields),
});

function formOf(type: AbiType): Form {
  const unknown: Form = { kind: "other", sample: undefined, isUntyped: true };
  switch (type.kind) {
    case "integer":
      return { kind: "integer", min: type.min, max: type.max, isNarrow: false };
    case "address":
      return { kind: "address" };
    case "bool":
      return { kind: "flag" };
    case "string":
      return { kind: "text" };
    case "bytes":
      return { kind: "bytes", length: undefined };
    case "fixed bytes":
      return { kind: "bytes", length: type.length };
    case "struct":
      return recordFormOf(type);
    case "array":
      if (type.length === undefined) return { kind: "list", item: formOf(type.item) };
      if (type.length > LONGEST_FIXED_ARRAY) return unknown;
      return { kind: "tuple", items: new Array<Form>(type.length).fill(formOf(type.item)) };
    case "unsupported":
      return unknown;
  }
}

function outputFormOf({ outputs: { fields }, namesOutputs }: AbiFunction): Form | undefined {
  if (fields.length <= 1) return fields[0] && formOf(fields[0].type);
  if (namesOutputs) return { kind: "record", name: "", fields: namedFormsOf(fields) };
  return { kind: "tuple", items: fields.map(({ type }) => formOf(type)) };
}

function structsIn(type: AbiType): StructType[] {
  if (type.kind === "array") return structsIn(type.item);
  return type.kind === "struct" ? [type, ...type.fields.flatMap((field) => structsIn(field.type))] : [];
}

/** Those that its functions take or return, by name. */
export function structsOf({ functions, constructorFunction }: ContractAbi): Map<string, StructType> {
  const fields = [constructorFunction, ...functions].flatMap(({ inputs, outputs }) => [
    ...inputs.fields,
    ...outputs.fields,
  ]);
  return new Map(fields.flatMap(({ type }) => structsIn(type)).map((struct) => [struct.name, struct]));
}

/** The numbers that the code pushes, but for the places that it jumps to. Short text is pushed as a word. */
function constantsIn(code: Buffer): ContractInterface["constants"] {
  const integers = new Set<bigint>();
  const texts = new Set<string>();
  const instructions = instructionsOf(code);
  for (const [at, { operand }] of instructions.entries()) {
    const next = instructions[at + 1]?.opcode;
    if (operand === "" || next === OPCODES.JUMP || next === OPCODES.JUMPI) continue;
    integers.add(integerOf(operand));
    const text = bytesOf(operand).toString("latin1").replace(/\0+$/, "");
    if (/^[ -~]{5,}$/.test(text)) texts.add(text);
  }
  return { integers: [...integers], texts: [...texts] };
}

/** A method's arguments as one record. It is named as `functionsOf` names it. */
export function argumentsFormOf(contract: Participant, method: string, caller: string): Form {
  const methods = methodsOf(abiOf(contract, caller));
  const called = methods.get(method);
  if (!called) throw new Misuse(`${caller}: there is no method "${method}". ${suggest(method, [...methods.keys()])}`);
  return { kind: "record", name: method, fields: namedFormsOf(called.inputs.fields) };
}

export function interfaceOfAbi(abi: ContractAbi): ContractInterface {
  const described = interfaces.get(abi) ?? {
    functions: [...methodsOf(abi)].map(([name, called]) => ({
      name,
      inputs: namedFormsOf(called.inputs.fields),
      output: outputFormOf(called),
      isPayable: called.isPayable,
      isView: called.isView,
      callsOthers: !called.isView,
    })),
    constructorInputs: namedFormsOf(abi.constructorFunction.inputs.fields),
    records: [...structsOf(abi).values()].map(recordFormOf),
    errors: abi.errors.map(({ name }) => name),
    constants: constantsIn(bytesOf(abi.compiled.deployedCode.slice(2))),
  };
  interfaces.set(abi, described);
  return described;
}
