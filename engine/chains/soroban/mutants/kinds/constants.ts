// Mutants of the constants that a contract multiplies and divides by.
import { holdsLongDivision } from "../code/builtins.js";
import type { Code } from "../code/conditions.js";
import { STATEFUL } from "../code/host-functions.js";
import { isAddress, isLimit, isNarrow, isShiftedCount, isSmallNumber } from "../code/numbers.js";
import type { Site } from "../code/program.js";
import type { Value } from "../code/value-graph.js";
import { constant, set } from "../instructions.js";
import type { ValueType } from "../listing.js";
import type { Mutation } from "../mutation.js";

const GREATEST: Record<ValueType, bigint> = { i32: 2n ** 31n - 1n, i64: 2n ** 63n - 1n };

/** A scale goes wrong by a factor of ten, and a rate by one. */
function wrongValuesOf(value: bigint, type: ValueType): bigint[] {
  if (!/^10+$/.test(String(value))) return [value + 1n, value - 1n];
  return [value * 10n <= GREATEST[type] ? value * 10n : value / 10n];
}

/** The types of its operands, if an instruction multiplies or divides the contract's numbers. */
function typesOfArithmetic({ within, value }: Site, { program, builtins }: Code): readonly ValueType[] | undefined {
  const { callee, name } = value;
  if (callee === undefined) {
    if (!/^I(32|64)(Mul|Div|Rem)/.test(name) || holdsLongDivision(within)) return undefined;
    if (!isNarrow(value)) return ["i64", "i64"];
    return !isAddress(value) && isSmallNumber(value, within, program) ? ["i32", "i32"] : undefined;
  }
  const isArithmetic =
    !program.reaches(callee, ...STATEFUL) &&
    [...program.reachableFrom(callee)].some((it) => builtins.operations.has(it));
  return isArithmetic ? program.listing.signatures[callee]?.parameters : undefined;
}

/** Among a call's arguments, a number has an upper half of zero after it, unless an optimiser has dropped that. */
function isNumber({ callee, operands }: Value, at: number): boolean {
  const operand = operands[at] as Value;
  const { constant: number = 0n } = operand;
  if (number < 2n || isLimit(operand) || isShiftedCount(operand)) return false;
  return callee === undefined || (!isNarrow(operand) && (operands[at + 1]?.constant === 0n || number % 10n === 0n));
}

function mutationsAt(site: Site, code: Code): Mutation[] {
  const { value } = site;
  const places = value.operands.flatMap((_, at) => (isNumber(value, at) ? at : []));
  const types = places.length > 0 ? typesOfArithmetic(site, code) : undefined;
  if (!types) return [];
  return places.flatMap((at) => {
    const type = types[at] as ValueType;
    const right = value.operands[at]?.constant as bigint;
    return wrongValuesOf(right, type).map((wrong): Mutation => ({
      kind: "constant",
      variant: `${at}-${wrong}`,
      site,
      describe: () => `the constant ${right} becomes ${wrong}`,
      apply: (patch) => patch.before(site, constant(type, wrong), set(patch.operands(site, types)[at] as number)),
    }));
  });
}

export const constantMutations = (code: Code): Mutation[] =>
  code.program.functions
    .filter(({ index }) => !code.builtins.functions.has(index))
    .flatMap((within) => within.values.flatMap((value) => mutationsAt({ within, value }, code)));
