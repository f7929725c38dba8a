// What the interpreter has in place of a value that a fix may change. Any other value stands for itself.
import { ifElse, integer } from "../../core/values/terms.js";
import type { ReadTerm, Term } from "../../protocol/report.js";

export type ScalarType = "bigint" | "number" | "boolean" | "string";

/** An integer, a boolean or a text. */
export class Scalar {
  constructor(
    readonly term: Term,
    readonly type: ScalarType,
  ) {}
}

/** A call's result, or a part of it. */
export class ResultPart {
  /** @param sample What is there in the finding, which tells its type. */
  constructor(
    readonly read: number,
    readonly path: ReadTerm["path"],
    readonly sample: unknown,
  ) {}

  as(taken: ReadTerm["as"]): Term {
    return { kind: "read", read: this.read, path: this.path, as: taken };
  }
}

/** One of two values that no single term can stand for. */
export class Alternatives {
  constructor(
    readonly test: Term,
    readonly yes: unknown,
    readonly no: unknown,
  ) {}
}

export interface ListEntry {
  /** Whether the item is in the list. */
  readonly when: Term;
  readonly item: unknown;
}

/** What `filter` gives. */
export class FilteredList {
  constructor(readonly entries: readonly ListEntry[]) {}
}

/** Ends the interpretation of one branch. The condition is then undecided wherever that branch is taken. */
export class NotUnderstood extends Error {}

export const isSymbolic = (value: unknown): boolean =>
  value instanceof Scalar ||
  value instanceof ResultPart ||
  value instanceof Alternatives ||
  value instanceof FilteredList;

export const isNullish = (value: unknown): value is null | undefined => value === undefined || value === null;

/** Undefined for a value that no term can hold, such as a fraction. */
export function scalarOf(value: unknown): Scalar | undefined {
  if (value instanceof Scalar) return value;
  if (typeof value === "bigint") return new Scalar(integer(value), "bigint");
  if (typeof value === "number") return Number.isSafeInteger(value) ? new Scalar(integer(value), "number") : undefined;
  if (typeof value === "boolean") return new Scalar({ kind: "boolean", value }, "boolean");
  return typeof value === "string" ? new Scalar({ kind: "text", value }, "string") : undefined;
}

export const booleanOf = (term: Term): unknown => (term.kind === "boolean" ? term.value : new Scalar(term, "boolean"));

export function either(test: Term, yes: unknown, no: unknown): unknown {
  if (test.kind === "boolean") return test.value ? yes : no;
  if (Object.is(yes, no)) return yes;
  const left = scalarOf(yes);
  const right = scalarOf(no);
  if (!left || left.type !== right?.type) return new Alternatives(test, yes, no);
  return new Scalar(ifElse(test, left.term, right.term), left.type);
}
