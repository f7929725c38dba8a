// The value of a term on the results that the finding had.
import type { Operator, ReadTerm, Term } from "../../protocol/report.js";
import { isNullish, NotUnderstood } from "./values.js";

type TermValue = bigint | boolean | string;

const BINARY: Partial<Record<Operator, (left: bigint, right: bigint) => TermValue>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

function readFrom({ read, path, as }: ReadTerm, results: readonly unknown[]): TermValue {
  const value = path.reduce((whole: unknown, key) => (whole as Record<string, unknown>)[key], results[read]);
  if (as === "unchanged") return true;
  if (as === "present") return !isNullish(value);
  if (as === "length") return BigInt((value as unknown[]).length);
  return as === "integer" ? BigInt(value as bigint | number) : (value as boolean | string);
}

function valueOf(term: Term, results: readonly unknown[]): TermValue {
  if (term.kind === "integer") return BigInt(term.value);
  if (term.kind === "read") return readFrom(term, results);
  if (term.kind !== "operation") return term.value;
  const { operator, operands } = term;
  const operand = (at: number): TermValue => evaluate(operands[at] as Term, results);
  if (operator === "&&") return operands.every((_, at) => operand(at));
  if (operator === "||") return operands.some((_, at) => operand(at));
  if (operator === "if") return operand(operand(0) ? 1 : 2);
  return BINARY[operator]?.(operand(0) as bigint, operand(1) as bigint) ?? !operand(0);
}

/** An exported test computes in 128 bits, so a term that needs more is of no use to it. */
export function evaluate(term: Term, results: readonly unknown[]): TermValue {
  const value = valueOf(term, results);
  if (typeof value === "bigint" && value !== BigInt.asIntN(128, value)) throw new NotUnderstood("a wide integer");
  return value;
}
