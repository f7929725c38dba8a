// The functions that are not the suite's own: those that are understood, and those that only compute.
import { addressOf, isParticipant } from "../../core/chain/participant.js";
import { nameOf } from "../../core/chain/stage.js";
import { assert } from "../../core/suite/assert.js";
import { days, hours, minutes } from "../../core/time/gap.js";
import { greatest, least, sum } from "../../core/values/arithmetic.js";
import { isRecord } from "../../core/values/plain-data.js";
import { not } from "../../core/values/terms.js";
import type { Term } from "../../protocol/report.js";
import type { AnyFunction, Interpretation } from "./interpretation.js";
import { folded, type Intrinsic, itemsOf, LIST_INTRINSICS, mapped } from "./lists.js";
import { binary, isEqual, isTruthy, safeNumber, settle } from "./operators.js";
import { pin } from "./pin.js";
import { either, NotUnderstood, Scalar } from "./values.js";

interface Assertion {
  /** How many arguments come before its message. That is not interpreted, as it would pin the values that it quotes. */
  readonly operands: number;
  readonly test: (run: Interpretation, args: unknown[]) => Term;
}

const equality = (isStrict: boolean): Assertion => ({
  operands: 2,
  test: (run, [left, right]) => isEqual(run, left, right, isStrict),
});

const opposite = ({ operands, test }: Assertion): Assertion => ({
  operands,
  test: (run, args) => not(test(run, args)),
});

const TRUTH: Assertion = { operands: 1, test: (run, [value]) => isTruthy(run, value) };

export const ASSERTIONS = new Map<unknown, Assertion>(
  [assert, assert.strict].flatMap((it): [unknown, Assertion][] => [
    [it, TRUTH],
    [it.fail, { operands: 0, test: ({ branches }) => branches.fail() }],
    [it.equal, equality(it !== assert)],
    [it.notEqual, opposite(equality(it !== assert))],
    [it.strictEqual, equality(true)],
    [it.notStrictEqual, opposite(equality(true))],
  ]),
);

const extreme =
  (operator: "<" | ">"): Intrinsic =>
  (run, args) =>
    args
      .map((arg) => settle(run, arg))
      .reduce((best, next) => either(isTruthy(run, binary(run, operator, next, best)), next, best));

const conversion =
  (type: "bigint" | "number"): Intrinsic =>
  (run, [value]) =>
    run.branches.split(settle(run, value), (each) => {
      if (!(each instanceof Scalar) || (each.type !== "bigint" && each.type !== "number"))
        return (type === "bigint" ? BigInt : Number)(pin(run, each) as string);
      return type === "number" && each.type === "bigint" ? safeNumber(run, each.term) : new Scalar(each.term, type);
    });

const total: Intrinsic = (run, [list, read]) =>
  folded(run, list, 0n, (soFar, [item]) => binary(run, "+", soFar, read ? run.apply(read, [item]) : item));

const arrayFrom: Intrinsic = (run, [source, change]) => {
  const items = isRecord(source) ? Array.from(pin(run, source) as ArrayLike<unknown>) : itemsOf(run, source);
  return change ? mapped(run, items, (args) => run.apply(change, args.slice(0, 2))) : items;
};

const membersOf = (holder: object, names: string): unknown[] =>
  names.split(" ").map((name): unknown => Reflect.get(holder, name));

const INTRINSICS = new Map<unknown, Intrinsic>([
  ...LIST_INTRINSICS,
  [sum, total],
  [least, extreme("<")],
  [greatest, extreme(">")],
  [BigInt, conversion("bigint")],
  [Number, conversion("number")],
  [Array.from, arrayFrom],
]);

/** They change nothing and read no chain, so they are really called, with their arguments pinned. */
const PURE = new Set<unknown>([
  ...[addressOf, isParticipant, nameOf, days, hours, minutes, String, Boolean],
  ...membersOf(Math, "abs ceil floor max min round trunc"),
  ...membersOf(Object, "entries keys values"),
  ...membersOf(Array.prototype, "at concat indexOf join slice"),
  ...membersOf(String.prototype, "endsWith includes startsWith"),
  ...membersOf(Map.prototype, "get has"),
  ...membersOf(Set.prototype, "has"),
  ...membersOf(Buffer.prototype as object, "equals toString"),
]);

/** Their results are made lists, since both sides of a branch may go through one. */
const ITERATING = new Set([Map, Set, Array].flatMap(({ prototype }) => membersOf(prototype, "entries keys values")));

export function callBuiltin(run: Interpretation, callee: unknown, self: unknown, args: unknown[]): unknown {
  if (callee === run.observation.before) return run.before(args[0]);
  const assertion = ASSERTIONS.get(callee);
  if (assertion) {
    run.branches.assert(assertion.test(run, args));
    return undefined;
  }
  const intrinsic = INTRINSICS.get(callee);
  if (intrinsic) return intrinsic(run, args, self);
  const code = callee as AnyFunction;
  const given = pin(run, args) as unknown[];
  if (isParticipant(self)) return run.read(code, self, given);
  if (!PURE.has(code) && !ITERATING.has(code)) throw new NotUnderstood("a function that is not known");
  // The receiver of a function such as `Math.max` is only where it is kept.
  const isHolder = self === Math || self === Object || isRecord(self);
  const result: unknown = Reflect.apply(code, isHolder ? undefined : pin(run, self), given);
  return ITERATING.has(code) ? [...(result as Iterable<unknown>)] : result;
}
