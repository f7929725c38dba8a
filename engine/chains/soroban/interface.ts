// A contract's spec, in terms that know no chain.
import type { ContractInterface, Form, IntegerForm, NamedForm } from "../../contract/interface.js";
import type { Participant } from "../../core/chain/participant.js";
import { specOf } from "./client.js";
import { CONSTRUCTOR, type ContractSpec } from "./spec/contract-spec.js";
import { type Field, INTEGERS, type IntegerType, isInteger, rangeOf, type Type } from "./spec/entries.js";
import { parseTypeName, typeName } from "./spec/type-names.js";
import { wasmConstants } from "./wasm-constants.js";
import { inspectWasm } from "./wasm-file.js";

/** What a `Val` or an alias most often stands for, besides the contract's own types. */
const COMMON_TYPES = "u32 i128 Address u64 Symbol String bool BytesN<32> Bytes u128 U256 Vec<Address> Vec<i128>".split(
  " ",
);
const CONTRACT_ERRORS = Array.from({ length: 10 }, (_, code) => ({ type: "Contract", code }));
const MEASURES: Partial<Record<IntegerType, IntegerForm["measures"]>> = { timepoint: "time", duration: "duration" };

export const namedForms = (fields: readonly Field[], spec: ContractSpec): NamedForm[] =>
  fields.map(({ name, type, alias }) => ({ name, form: formOf(type, spec), ...(alias !== undefined && { alias }) }));

function integerForm(type: IntegerType): IntegerForm {
  const [min, max] = rangeOf(type);
  const measures = MEASURES[type];
  return { kind: "integer", min, max, isNarrow: INTEGERS[type].bits === 32, ...(measures && { measures }) };
}

function typesOfVal(spec: ContractSpec): NamedForm[] {
  const own = [...spec.types].flatMap(([name, { kind }]) => (kind === "error_enum" ? [] : name));
  return [...new Set([...COMMON_TYPES, ...own])].map((name) => ({
    name,
    form: formOf(parseTypeName(name, spec), spec),
  }));
}

function structureOf(type: Type, spec: ContractSpec): Form {
  const shape = spec.shapeOf(type);
  const inner = (part: Type): Form => formOf(part, spec);
  if (isInteger(shape.kind)) return integerForm(shape.kind);
  switch (shape.kind) {
    case "address":
      return { kind: "address" };
    case "muxed_address":
      return { kind: "address", takesAliases: true };
    case "bool":
      return { kind: "flag" };
    case "string":
      return { kind: "text" };
    case "symbol":
      return { kind: "text", pattern: /^\w{0,32}$/ };
    case "bytes":
    case "bytes_n":
      return { kind: "bytes", length: shape.kind === "bytes_n" ? shape.length : undefined };
    case "enum":
    case "error_enum": {
      const cases = shape.cases.map(({ name }) => name);
      return { kind: "enum", cases, values: shape.kind === "enum" ? shape.cases.map(({ value }) => value) : cases };
    }
    case "result":
      return inner(shape.ok);
    case "error":
      return { kind: "other", sample: CONTRACT_ERRORS[1], isUntyped: false, variants: CONTRACT_ERRORS };
    case "val":
      return {
        kind: "other",
        sample: undefined,
        isUntyped: true,
        get types() {
          return typesOfVal(spec);
        },
      };
    case "option":
    case "vec":
      return { kind: shape.kind === "vec" ? "list" : "optional", item: inner(shape.item) };
    case "map":
      return { kind: "map", key: inner(shape.key), item: inner(shape.item) };
    case "tuple": {
      let items: Form[] | undefined;
      return {
        kind: "tuple",
        get items() {
          return (items ??= shape.items.map(inner));
        },
      };
    }
    case "struct": {
      let fields: NamedForm[] | undefined;
      return {
        kind: "record",
        name: typeName(type),
        get fields() {
          return (fields ??= namedForms(shape.fields, spec));
        },
      };
    }
    case "union": {
      let cases: Map<string, Form[]> | undefined;
      return {
        kind: "union",
        get cases() {
          return (cases ??= new Map([...shape.cases].map(([tag, types]) => [tag, types.map(inner)])));
        },
      };
    }
    default:
      return { kind: "other", sample: undefined, isUntyped: false };
  }
}

// Spreading would read the parts of a type that contains itself.
export const formOf = (type: Type, spec: ContractSpec): Form =>
  Object.assign(structureOf(type, spec), { typeName: typeName(type) });

/** For a type that is named as for `encode`. */
export function formNamed(contract: Participant, type: string, caller: string): Form {
  const spec = specOf(contract, caller);
  return formOf(parseTypeName(type, spec), spec);
}

function outputOf([type]: readonly Type[], spec: ContractSpec): Form | undefined {
  const form = type && formOf(type, spec);
  const isVoid = form?.kind === "other" && form.sample === undefined && !form.isUntyped;
  return isVoid ? undefined : form;
}

function describe(spec: ContractSpec): ContractInterface {
  let constants: ContractInterface["constants"] | undefined;
  const exports = spec.code && inspectWasm(spec.code).exports;
  return {
    functions: spec.callable.map(({ name, inputs, outputs }) => ({
      name,
      inputs: namedForms(inputs, spec),
      output: outputOf(outputs, spec),
      isView: spec.views.includes(name),
      callsOthers: exports?.get(name)?.calls ?? false,
      creates: exports?.get(name)?.creates ?? false,
      verifies: exports?.get(name)?.verifies ?? false,
    })),
    constructorInputs: namedForms(spec.functions.get(CONSTRUCTOR)?.inputs ?? [], spec),
    records: [...spec.types.keys()].map((name) => formOf({ udt: { name } }, spec)).filter((it) => it.kind === "record"),
    errors: spec.errorNames,
    get constants() {
      return (constants ??= spec.code ? wasmConstants(spec.code) : { integers: [], texts: [] });
    },
  };
}

const interfaces = new WeakMap<ContractSpec, ContractInterface>();

export function interfaceOfSpec(spec: ContractSpec): ContractInterface {
  const known = interfaces.get(spec) ?? describe(spec);
  interfaces.set(spec, known);
  return known;
}

/** A contract's functions, types, errors and constants, in terms that know no chain. */
export const interfaceOf = (contract: Participant): ContractInterface => describe(specOf(contract, "interfaceOf"));
