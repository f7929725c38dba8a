import type { ContractSpec } from "../spec/contract-spec.js";
import type { Type } from "../spec/entries.js";
import { isIdentifier } from "./rust-values.js";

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
