// Tells the numbers that a contract works with from the tags, addresses and indices of the SDK and the compiler.
import type { Program, WasmFunction } from "./program.js";
import { closureOf, type Value } from "./value-graph.js";

const TAG_MASK = 255n;
const HALF_WORD = 2n ** 32n;
const CALLERS_TO_FOLLOW = 3;

export const isNarrow = ({ name }: Value): boolean => name.startsWith("I32");

const hasConstant = ({ operands }: Value, constant: bigint): boolean => operands[1]?.constant === constant;

/** Limits of types and of small `Val`s are powers of two, or one away. */
export function isLimit({ constant }: Value): boolean {
  if (constant === undefined) return false;
  const size = constant < 0n ? -constant : constant;
  return size >= HALF_WORD / 2n - 1n && [size - 1n, size, size + 1n].some((it) => (it & (it - 1n)) === 0n);
}

/** A 32-bit number that is compared or counted where it lies in its `Val`. */
export const isShiftedCount = ({ constant }: Value): boolean =>
  constant !== undefined && constant >= HALF_WORD - 1n && (constant + 1n) % HALF_WORD <= 1n;

export const isTag = (value: Value): boolean => value.name.endsWith("And") && hasConstant(value, TAG_MASK);

const sourcesOf = (value: Value, through: RegExp): Value[] =>
  closureOf(value, ({ name, operands }) => (through.test(name) ? operands : []));

const usesOf = (value: Value, through: RegExp): Value[] =>
  closureOf(value, ({ users }) => users.filter(({ name }) => through.test(name)));

export function isAddress(value: Value): boolean {
  const through = /^(Join|I32(Add|Sub|Shl|Mul))$/;
  const isAccessed = (it: Value): boolean =>
    it.users.some((user) => /Load|Store/.test(user.name) && user.operands[0] === it);
  return usesOf(value, through).some(isAccessed) || sourcesOf(value, through).some(({ name }) => name === "GlobalGet");
}

export function isIndex(value: Value, program: Program): boolean {
  const isIndexing = ({ callee }: Value): boolean =>
    program.reaches(callee, "indexing") && !program.functionAt(callee)?.values.some(({ name }) => name === "BrIf");
  return usesOf(value, /^(Join|I64ExtendI32U|I64Shl|I64Or)$/).some(({ users }) => users.some(isIndexing));
}

export const isLength = (value: Value, program: Program): boolean =>
  sourcesOf(value, /^(Join|I32WrapI64|I64ShrU|I64And)$/).some(
    ({ callee, operands }) => program.reaches(callee, "length") && operands.length === 1,
  );

/** Whether it goes round a loop and comes back changed, as a counter does. */
export function isLoopCounter(value: Value): boolean {
  const through = /^(Join|I(32|64)(Add|Sub))$/;
  const stepsOf = (it: Value): Value[] => (it.name === "Join" || it.operands[1]?.constant ? it.operands : []);
  return closureOf(value, (it) => (through.test(it.name) ? stepsOf(it) : [])).some(
    (it) => it.name !== "Join" && it.constant === undefined && through.test(it.name) && comesBackTo(it),
  );

  function comesBackTo(step: Value): boolean {
    return stepsOf(step).some((operand) => sourcesOf(operand, /^Join$/).includes(step));
  }
}

/** Whether a 32-bit value may have come out of a `Val`, or from a record in memory. */
export function isSmallNumber(
  value: Value,
  within: WasmFunction,
  program: Program,
  depth = CALLERS_TO_FOLLOW,
): boolean {
  return sourcesOf(value, /^(Join|Select|I32(Add|Sub|Mul|Div.|Rem.))$/).some((source) => {
    if (source.name === "I32Load") return true;
    if (source.name === "I32WrapI64")
      return source.operands.some((it) => it.name === "I64ShrU" && hasConstant(it, 32n));
    if (depth === 0) return false;
    const callee = program.functionAt(source.callee);
    if (callee) return callee.results.some((result) => isSmallNumber(result, callee, program, depth - 1));
    return (
      source.name === "Parameter" &&
      program
        .callersOf(within.index)
        .some((call) => isSmallNumber(call.value.operands[source.at] as Value, call.within, program, depth - 1))
    );
  });
}
