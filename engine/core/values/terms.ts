// Builds the terms of a finding's condition, in their simplest form. Operands keep their order, as one may guard the next.
import type { Operator, Term } from "../../protocol/report.js";

export const TRUE: Term = { kind: "boolean", value: true };
export const FALSE: Term = { kind: "boolean", value: false };

/** A longer condition could not be read, and sharing can make one grow exponentially. */
const MOST_NODES = 1500;
const OPPOSITES: Partial<Record<Operator, Operator>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};

const sizes = new WeakMap<Term, number>();
const keys = new WeakMap<Term, string>();

export const isTrue = (term: Term): boolean => term.kind === "boolean" && term.value;
export const isFalse = (term: Term): boolean => term.kind === "boolean" && !term.value;
export const integer = (value: bigint | number): Term => ({ kind: "integer", value: BigInt(value).toString() });

/** The same text for the same term. */
export function keyOf(term: Term): string {
  const key = keys.get(term) ?? JSON.stringify(term);
  keys.set(term, key);
  return key;
}

/** The operands of that operator, or else the term alone. */
export const partsOf = (term: Term, operator: Operator): Term[] =>
  term.kind === "operation" && term.operator === operator ? term.operands : [term];

export function operation(operator: Operator, ...operands: Term[]): Term {
  const size = operands.reduce((total, operand) => total + (sizes.get(operand) ?? 1), 1);
  if (size > MOST_NODES) throw new RangeError("the condition is too long");
  const term: Term = { kind: "operation", operator, operands };
  sizes.set(term, size);
  return term;
}

function joined(operator: "&&" | "||", terms: readonly Term[]): Term {
  const deciding = operator === "||";
  const parts = terms.flatMap((term) => partsOf(term, operator));
  if (parts.some(deciding ? isTrue : isFalse)) return deciding ? TRUE : FALSE;
  const open = parts.filter(({ kind }) => kind !== "boolean");
  const distinct = [...new Map(open.map((term) => [keyOf(term), term])).values()];
  if (distinct.length > 1) return operation(operator, ...distinct);
  return distinct[0] ?? (deciding ? FALSE : TRUE);
}

export const and = (...terms: Term[]): Term => joined("&&", terms);
export const or = (...terms: Term[]): Term => joined("||", terms);

export function not(term: Term): Term {
  if (term.kind === "boolean") return term.value ? FALSE : TRUE;
  if (term.kind !== "operation") return operation("!", term);
  const { operator, operands } = term;
  if (operator === "!") return operands[0] as Term;
  if (operator === "&&") return or(...operands.map(not));
  if (operator === "||") return and(...operands.map(not));
  const opposite = OPPOSITES[operator];
  return opposite ? operation(opposite, ...operands) : operation("!", term);
}

/** What a sum adds to that term, if it begins with it. */
function addedTo(start: Term, sum: Term): Term | undefined {
  const [first, added] = partsOf(sum, "+");
  return first && keyOf(first) === keyOf(start) ? added : undefined;
}

export function ifElse(test: Term, yes: Term, no: Term): Term {
  if (test.kind === "boolean") return test.value ? yes : no;
  if (keyOf(yes) === keyOf(no)) return yes;
  if (yes.kind === "boolean") return yes.value ? or(test, no) : and(not(test), no);
  if (no.kind === "boolean") return no.value ? or(not(test), yes) : and(test, yes);
  if (keyOf(test) === keyOf(yes)) return or(test, no);
  // Or a running total would double in length with each item that it may skip.
  const added = addedTo(no, yes);
  if (added) return operation("+", no, ifElse(test, added, integer(0)));
  return operation("if", test, yes, no);
}
