// A contract's spec, in the core's terms.
import type { ContractInterface, Form, NamedForm } from "../../contract/interface.js";
import type { Participant } from "../../core/chain/participant.js";
import { specOf } from "./client.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { type Field, isInteger, rangeOf, type Type } from "./spec/entries.js";
import { typeName } from "./spec/type-names.js";
import { wasmConstants } from "./wasm-constants.js";
import { inspectWasm } from "./wasm-file.js";

const namedForms = (fields: readonly Field[], spec: ContractSpec): NamedForm[] =>
  fields.map(({ name, type }) => ({ name, form: formOf(type, spec) }));

function formOf(type: Type, spec: ContractSpec): Form {
  const shape = spec.shapeOf(type);
  const inner = (part: Type): Form => formOf(part, spec);
  if (isInteger(shape.kind)) {
    const [min, max] = rangeOf(shape.kind);
    return { kind: "integer", min, max };
  }
  switch (shape.kind) {
    case "address":
    case "muxed_address":
      return { kind: "address" };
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
      return { kind: "enum", cases: shape.cases.map(({ name }) => name) };
    case "option":
    case "vec":
      return { kind: shape.kind === "vec" ? "list" : "optional", item: inner(shape.item) };
    case "map":
      return { kind: "map", key: inner(shape.key), item: inner(shape.item) };
    case "tuple":
      return {
        kind: "tuple",
        get items() {
          return shape.items.map(inner);
        },
      };
    case "struct":
      return {
        kind: "record",
        name: typeName(type),
        get fields() {
          return namedForms(shape.fields, spec);
        },
      };
    case "union":
      return {
        kind: "union",
        get cases() {
          return new Map([...shape.cases].map(([tag, types]) => [tag, types.map(inner)]));
        },
      };
    default:
      return { kind: "other" };
  }
}

export function interfaceOfSpec(spec: ContractSpec): ContractInterface {
  const exports = spec.code && inspectWasm(spec.code).exports;
  return {
    functions: spec.callable.map(({ name, inputs }) => ({
      name,
      inputs: namedForms(inputs, spec),
      isView: spec.views.includes(name),
      callsOthers: exports?.get(name)?.calls ?? false,
    })),
    records: [...spec.types.keys()].map((name) => formOf({ udt: { name } }, spec)).filter((it) => it.kind === "record"),
    errors: spec.errorNames,
    constants: spec.code ? wasmConstants(spec.code) : { integers: [], texts: [] },
  };
}

/** A contract's functions, types, errors and constants, in terms that know no chain. */
export const interfaceOf = (contract: Participant): ContractInterface =>
  interfaceOfSpec(specOf(contract, "interfaceOf"));
