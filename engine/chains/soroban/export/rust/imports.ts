import type { ContractSpec } from "../../spec/contract-spec.js";
import type { FunctionEntry, Type } from "../../spec/entries.js";
import { typeName } from "../../spec/type-names.js";
import { FIRST_SDK_WITH } from "./sdk.js";
import { isIdentifier } from "./values.js";

function namesIn(type: Type): string[] {
  return typeof type === "string"
    ? []
    : [...JSON.stringify(type).matchAll(/"udt":\{"name":("(?:[^"\\]|\\.)*")/g)].map(
        ([, name = ""]) => JSON.parse(name) as string,
      );
}

/** Whether `contractimport!` can make a client from this spec. It fails on a type that is missing or is there twice. */
export function isImportable({ functions, types, events, typeNames }: ContractSpec): boolean {
  const shapes = [...types.values()];
  const fields = [
    ...[...functions.values()].flatMap(({ inputs }) => inputs),
    ...events.flatMap(({ params }) => params),
    ...shapes.flatMap((shape) => (shape.kind === "struct" ? shape.fields : [])),
  ];
  const used = [
    ...fields.map(({ type }) => type),
    ...[...functions.values()].flatMap(({ outputs }) => outputs),
    ...shapes.flatMap((shape) =>
      shape.kind === "tuple" ? shape.items : shape.kind === "union" ? [...shape.cases.values()].flat() : [],
    ),
  ].flatMap(namesIn);
  const declared = [...typeNames, ...events.map(({ name }) => name)];
  const cases = shapes.flatMap((shape) =>
    shape.kind === "union" ? [...shape.cases.keys()] : "cases" in shape ? shape.cases.map(({ name }) => name) : [],
  );
  return (
    used.every((name) => types.has(name)) &&
    new Set([...declared, "Client", "Contract", "Args"]).size === declared.length + 3 &&
    [...declared, ...cases, ...functions.keys(), ...fields.map(({ name }) => name)].every(isIdentifier) &&
    !functions.has("new")
  );
}

/** For a spec that cannot be imported whole: one function as a trait declares it, unless it needs a named type. */
export function declarationOf(
  { name, inputs, outputs: [output = "void"] }: FunctionEntry,
  sdk: number,
): string | undefined {
  const result = typeof output === "object" && "result" in output ? output.result.ok_type : output;
  const types = [result, ...inputs.map(({ type }) => type)];
  if (!isIdentifier(name) || name === "new" || /"udt"|"result"|"value_types":\[[^,\]]*\]/.test(JSON.stringify(types)))
    return undefined;
  if (sdk < FIRST_SDK_WITH.muxedAddresses && JSON.stringify(types).includes("muxed_address")) return undefined;
  const parameters = inputs.map(
    (input, at) =>
      `${isIdentifier(input.name) && input.name !== "env" ? input.name : `argument_${at}`}: ${typeName(input.type)}`,
  );
  return `fn ${name}(${parameters.join(", ")})${result === "void" ? "" : ` -> ${typeName(result)}`};`;
}
