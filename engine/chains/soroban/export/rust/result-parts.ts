// Finds a part of a call's result in its XDR. A condition names the part as a suite sees it.
import type { CallReport, ReadTerm } from "../../../../protocol/report.js";
import type { ContractSpec, Shape } from "../../spec/contract-spec.js";
import type { Type } from "../../spec/entries.js";
import { fieldOf, type TypedValue } from "../../spec/typed-value.js";
import { resultOf } from "../operations.js";
import { rustString } from "./values.js";

export interface ResultPart {
  /** The calls that lead to it from a `Reading`. */
  readonly access: string;
  /** What is there in the finding. It is undefined past the end of a list. */
  readonly value: TypedValue | undefined;
}

/** Undefined if the XDR has no such part. A union's case is a list there, which begins with its tag. */
export function resultPart(call: CallReport, path: ReadTerm["path"]): ResultPart | undefined {
  let value = resultOf(call);
  let access = "";
  for (const key of path) {
    if (value?.kind === "map" && typeof key === "string") {
      value = fieldOf(value, key);
      access += `.field(${rustString(key)})`;
      continue;
    }
    const index = key === "tag" ? 0 : key;
    if (value?.kind !== "vec" || typeof index !== "number") return undefined;
    value = value.items[index];
    access += `.item(${index})`;
  }
  return { access, value };
}

function typeOfPart(shape: Shape, key: string | number): Type | undefined {
  if (shape.kind === "struct") return shape.fields.find(({ name }) => name === key)?.type;
  if (shape.kind === "union") return key === "tag" ? "symbol" : undefined;
  if (typeof key !== "number") return undefined;
  return shape.kind === "tuple" ? shape.items[key] : shape.kind === "vec" ? shape.item : undefined;
}

/** Whether the function's type says that the part is there, if what holds it is. */
export function isAlwaysPresent(spec: ContractSpec | undefined, call: CallReport, path: ReadTerm["path"]): boolean {
  const visit = (type: Type | undefined, [key, ...rest]: ReadTerm["path"]): boolean => {
    const shape = type && spec?.shapeOf(type);
    if (!shape) return false;
    if (shape.kind === "result") return visit(shape.ok, key === undefined ? [] : [key, ...rest]);
    if (key === undefined) return !["option", "val", "void"].includes(shape.kind);
    if (shape.kind === "option") return visit(shape.item, [key, ...rest]);
    // A list may be shorter than it was.
    if (shape.kind === "vec" && rest.length === 0) return false;
    return visit(typeOfPart(shape, key), rest);
  };
  return visit(spec?.functions.get(call.function)?.outputs[0], path);
}
