// JavaScript's operators, on values that may be symbolic.
import { and, FALSE, integer, not, operation, TRUE } from "../../core/values/terms.js";
import type { Operator, Term } from "../../protocol/report.js";
import type { Interpretation } from "./interpretation.js";
import { pin } from "./pin.js";
import { booleanOf, isNullish, isSymbolic, NotUnderstood, ResultPart, Scalar, scalarOf } from "./values.js";

const ARITHMETIC = new Set(["+", "-", "*", "/", "%"]);
const ORDERINGS = new Set(["<", "<=", ">", ">="]);
const TAKEN_AS = { bigint: "integer", number: "integer", boolean: "boolean", string: "text" } as const;

/** The operands may be of any type. */
const CONCRETE: Readonly<Record<string, (left: bigint, right: bigint) => unknown>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "**": (left, right) => left ** right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

const isInteger = ({ type }: Scalar): boolean => type === "bigint" || type === "number";
const termOf = (value: unknown): Term => (scalarOf(value) as Scalar).term;

function scalarPart(part: ResultPart): Scalar | undefined {
  const type = scalarOf(part.sample)?.type;
  return type && new Scalar(part.as(TAKEN_AS[type]), type);
}

/** As one scalar, if all that it may be are scalars of one type. */
export function settle({ branches }: Interpretation, value: unknown): unknown {
  return branches.split(value, (each) => {
    if (!(each instanceof ResultPart)) return each;
    // What was absent in the finding has no known type.
    const isAbsent = isNullish(each.sample);
    branches.provide(isAbsent ? not(each.as("present")) : each.as("present"));
    return isAbsent ? each.sample : (scalarPart(each) ?? each);
  });
}

export function isPresent({ branches }: Interpretation, value: unknown): Term {
  return termOf(
    branches.split(value, (each) => (each instanceof ResultPart ? booleanOf(each.as("present")) : !isNullish(each))),
  );
}

function isTruthyScalar({ term, type }: Scalar): Term {
  if (type === "boolean") return term;
  return operation("!=", term, type === "string" ? { kind: "text", value: "" } : integer(0));
}

export function isTruthy(run: Interpretation, value: unknown): Term {
  const test = (each: unknown): Term => {
    if (each instanceof Scalar) return isTruthyScalar(each);
    if (!(each instanceof ResultPart)) return each ? TRUE : FALSE;
    if (isNullish(each.sample) || typeof each.sample === "boolean") return isTruthy(run, settle(run, each));
    const scalar = scalarPart(each);
    return and(each.as("present"), scalar ? isTruthyScalar(scalar) : TRUE);
  };
  return termOf(run.branches.split(value, (each) => booleanOf(test(each))));
}

/** A `number` is exact only up to 2^53, and a term is exact. */
export function safeNumber({ branches }: Interpretation, term: Term): Scalar {
  const most = Number.MAX_SAFE_INTEGER;
  branches.provide(and(operation(">=", term, integer(-most)), operation("<=", term, integer(most))));
  return new Scalar(term, "number");
}

function onEach(
  run: Interpretation,
  left: unknown,
  right: unknown,
  use: (left: unknown, right: unknown) => unknown,
): unknown {
  const first = settle(run, left);
  const second = settle(run, right);
  return run.branches.split(first, (one) => run.branches.split(second, (other) => use(one, other)));
}

function equalSettled(run: Interpretation, left: unknown, right: unknown, isStrict: boolean): unknown {
  const first = scalarOf(left);
  const second = scalarOf(right);
  if (first && second && (isSymbolic(left) || isSymbolic(right))) {
    if (first.type === second.type || (!isStrict && isInteger(first) && isInteger(second)))
      return booleanOf(operation("==", first.term, second.term));
  }
  const [one, other] = [left, right].map((value) => (isStrict && !isSymbolic(value) ? value : pin(run, value)));
  return isStrict ? one === other : one == other;
}

export function isEqual(run: Interpretation, left: unknown, right: unknown, isStrict: boolean): Term {
  const equal = (one: unknown, other: unknown): unknown => {
    const [absent, rest] = isNullish(one) ? [one, other] : [other, one];
    if (!isNullish(absent) || !isSymbolic(rest)) return undefined;
    // A contract's absent value is undefined, and never null.
    const isAbsent = (each: unknown): unknown =>
      isSymbolic(each) && !(isStrict && absent === null)
        ? booleanOf(not(isPresent(run, each)))
        : isNullish(each) && (!isStrict || each === absent);
    return run.branches.split(rest, isAbsent);
  };
  return termOf(
    equal(left, right) ?? onEach(run, left, right, (one, other) => equalSettled(run, one, other, isStrict)),
  );
}

function arithmetic(run: Interpretation, operator: Operator, left: Scalar, right: Scalar): Scalar | undefined {
  const isDivision = operator === "/" || operator === "%";
  if (left.type !== right.type || (isDivision && left.type === "number")) return undefined;
  if (operator === "+" && left.term.kind === "integer" && left.term.value === "0") return right;
  // It throws even if nothing uses the quotient.
  if (isDivision && (right.term.kind !== "integer" || right.term.value === "0"))
    run.branches.provide(operation("!=", right.term, integer(0)));
  const term = operation(operator, left.term, right.term);
  return operator === "*" && left.type === "number" ? safeNumber(run, term) : new Scalar(term, left.type);
}

export function binary(run: Interpretation, operator: string, left: unknown, right: unknown): unknown {
  if (/^[=!]==?$/.test(operator)) {
    const equal = isEqual(run, left, right, operator.length === 3);
    return booleanOf(operator.startsWith("!") ? not(equal) : equal);
  }
  const concrete = CONCRETE[operator];
  if (!concrete) throw new NotUnderstood(operator);
  return onEach(run, left, right, (one, other) => {
    const first = scalarOf(one);
    const second = scalarOf(other);
    if (first && second && isInteger(first) && isInteger(second) && (isSymbolic(one) || isSymbolic(other))) {
      if (ORDERINGS.has(operator)) return booleanOf(operation(operator as Operator, first.term, second.term));
      const result = ARITHMETIC.has(operator) && arithmetic(run, operator as Operator, first, second);
      if (result) return result;
    }
    return concrete(pin(run, one) as bigint, pin(run, other) as bigint);
  });
}

export function unary(run: Interpretation, operator: string, operand: unknown): unknown {
  if (operator === "void") return undefined;
  if (operator === "!") return booleanOf(not(isTruthy(run, operand)));
  if (operator === "typeof") return typeof pin(run, operand);
  if (operator !== "-") throw new NotUnderstood(operator);
  return run.branches.split(settle(run, operand), (each) =>
    each instanceof Scalar && isInteger(each)
      ? new Scalar(operation("-", integer(0), each.term), each.type)
      : -(pin(run, each) as bigint),
  );
}
