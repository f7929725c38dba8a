// What a condition tests. A contract's own tests are told from the SDK's and the compiler's by their shapes.
import type { Builtins } from "./builtins.js";
import {
  isAddress,
  isIndex,
  isLength,
  isLimit,
  isLoopCounter,
  isNarrow,
  isShiftedCount,
  isSmallNumber,
  isTag,
} from "./numbers.js";
import type { Program, WasmFunction } from "./program.js";
import { closureOf, isSame, type Value } from "./value-graph.js";

export interface Code {
  readonly program: Program;
  readonly builtins: Builtins;
}

/**
 * - `order`: one number is above or below another.
 * - `sign`: a number is negative.
 * - `equality`: two 128-bit numbers are equal.
 * - `question`: the host or another function was asked, as about an address or an entry.
 * - `likely`: a contract's own test if it refuses with the contract's own error, and otherwise the SDK's.
 * - `foreign`: a test of a type, an overflow, a bound or an `Option`.
 */
export type Test = "order" | "sign" | "equality" | "question" | "likely" | "foreign";

const ORDER = /^I(32|64)(Lt|Gt|Le|Ge)[SU]$/;
const EQUALITY = /^I(32|64)(Eq|Ne|Eqz)$/;
/** The compiler bounds a factor so that a product by a constant fits. */
const VAST = 2n ** 62n;

const isZeroTest = ({ name, operands }: Value): boolean =>
  name === "I64Eqz" || (/^I64(Eq|Ne)$/.test(name) && operands[1]?.constant === 0n);

/** Two 128-bit numbers are ordered by their lower halves if the upper are equal. This gives that comparison. */
export function lowerComparisonOf({ name, operands }: Value): Value | undefined {
  const [lower, upper, areUppersEqual] = operands;
  if (name !== "Select" || !lower || !upper || !areUppersEqual || !/^I64Eqz?$/.test(areUppersEqual.name))
    return undefined;
  const isOrdered = ORDER.test(upper.name) || isZeroTest(upper) || upper.name === "I32Const";
  return isOrdered && (/^I64(Lt|Gt|Le|Ge)U$/.test(lower.name) || isZeroTest(lower)) ? lower : undefined;
}

/** A sum or a difference that is compared with its own term gives a carry, or shows an overflow. */
export function isCarry({ name, operands: [left, right] }: Value): boolean {
  const hasTerm = (sum: Value | undefined, term: Value | undefined): boolean =>
    sum !== undefined && /Add|Sub/.test(sum.name) && sum.operands.some((it) => isSame(it, term));
  return ORDER.test(name) && (hasTerm(left, right) || hasTerm(right, left));
}

const isConverting = (value: Value): boolean =>
  isTag(value) || isLimit(value) || (/Add|Sub|Xor/.test(value.name) && value.operands.some(isLimit));

function testOfOrder(value: Value, within: WasmFunction, { program }: Code): Test {
  const { operands } = value;
  const variables = operands.filter(({ constant }) => constant === undefined);
  if (isCarry(value) || variables.some((it) => /And|Xor|Or$|Load(8|16)|Clz/.test(it.name))) return "foreign";
  if (variables.some((it) => program.roleOf(it) === "comparison")) return "question";
  if (variables.some((it) => isLoopCounter(it) || isIndex(it, program))) return "foreign";
  if (operands.some(isShiftedCount) && variables.some((it) => isLength(it, program))) return "likely";
  if (operands.some(isConverting) || operands.some(({ constant = 0n }) => constant > VAST || constant < -VAST))
    return "foreign";
  if (variables.length === 2 && variables.some((it) => isLength(it, program))) return "likely";
  // Two small `Val`s are compared once their tags are shifted off.
  if (variables.every((it) => /^I64Shr/.test(it.name) && it.operands[1]?.constant === 8n)) return "foreign";
  if (isNarrow(value) && (variables.some(isAddress) || !variables.some((it) => isSmallNumber(it, within, program))))
    return "foreign";
  const isSign = value.name.endsWith("S") && [0n, -1n].includes(operands[1]?.constant ?? 1n);
  return isSign ? "sign" : "order";
}

/** The SDK's `get` asks whether an entry is there, and then reads it. */
function isAskedBeforeReading(call: Value, within: WasmFunction, { program }: Code): boolean {
  const keys = call.operands.filter(({ constant = 4n }) => constant > 3n);
  const isReading = (other: Value): boolean =>
    program.reaches(other.callee, "storageRead", "memberRead") &&
    !program.reaches(other.callee, "storageTest", "memberTest") &&
    keys.every((key) => other.operands.some((it) => isSame(it, key) || (it.name === key.name && /Load/.test(it.name))));
  return within.calls.some((other) => other.at > call.at && isReading(other));
}

function testOfCall(call: Value, within: WasmFunction, code: Code): Test {
  const { program } = code;
  const { callee } = call;
  const isLookUp =
    program.reaches(callee, "storageTest", "memberTest") && !program.reaches(callee, "storageRead", "memberRead");
  if (isLookUp) return isAskedBeforeReading(call, within, code) ? "foreign" : "question";
  const givesVal = program.listing.signatures[callee as number]?.results[0] === "i64";
  if (givesVal) return program.roleOf(call) === "comparison" ? "question" : "likely";
  return program.reaches(callee, "comparison", "storageRead", "call") ? "question" : "likely";
}

function testOfEquality(value: Value, within: WasmFunction, code: Code): Test {
  const { operands } = value;
  const [left, right] = operands as [Value, Value | undefined];
  const constant = right ? right.constant : 0n;
  // A helper gives a byte for an ordering or a variant, and the SDK's conversions give 2 for a value of the wrong type.
  const answer = isTag(left) && isNarrow(left) ? (left.operands[0] as Value) : left;
  if (answer.callee !== undefined && constant !== undefined && constant !== 2n) {
    const isTypeTest = isTag(left) && !isNarrow(left);
    return isTypeTest ? "foreign" : testOfCall(answer, within, code);
  }
  if (operands.some(isConverting) || constant === -1n || operands.some(isLoopCounter)) return "foreign";
  if (left.name === "I64Or" && constant === 0n) {
    const parts = closureOf(left, (it) => (/^I64(Or|Xor)$/.test(it.name) ? it.operands : []));
    const isDivisor = (it: Value): boolean =>
      it.users.some(
        (user) =>
          code.builtins.operations.has(user.callee) &&
          code.builtins.operations.get(user.callee) !== "multiply" &&
          user.operands.indexOf(it) > 2,
      );
    const isForeign = (it: Value): boolean =>
      isLimit(it) || it.constant === 2n || /Shr/.test(it.name) || (it.constant === undefined && isDivisor(it));
    return parts.some(isForeign) ? "foreign" : "equality";
  }
  // An `Option` or a `Result` comes back through memory, with its variant in a whole word.
  const isVariant = closureOf(left, (it) => (/Wrap|And|Join/.test(it.name) ? it.operands : [])).some(({ name }) =>
    /Load$/.test(name),
  );
  if ((isVariant && constant !== undefined && constant <= 2n) || /Shr|Add|Xor/.test(left.name)) return "foreign";
  return isNarrow(value) && operands.some(isAddress) ? "foreign" : "likely";
}

/** For `hi == 0 && lo < n` and its opposite, which are one test of a 128-bit number, this gives the part about `lo`. */
export function lowerHalfOf({ name, operands }: Value): Value | undefined {
  const isJoint = name === "I32And" || name === "I32Or";
  const upper = operands.find(
    (it) => isZeroTest(it) || (it.name === "I64Eq" && it.operands[1]?.constant !== undefined),
  );
  const lower = operands.find((it) => it !== upper);
  return isJoint && upper && !isTag(upper.operands[0] as Value) && /^I64(Lt|Gt|Le|Ge)U$/.test(lower?.name ?? "")
    ? lower
    : undefined;
}

export function testOf(value: Value, within: WasmFunction, code: Code): Test {
  const lower = lowerComparisonOf(value) ?? lowerHalfOf(value);
  if (lower) {
    const upperParts = value.operands.flatMap(({ operands }) => operands);
    if (upperParts.some((it) => isLimit(it) || it.name === "I64Xor")) return "foreign";
    return isZeroTest(lower) || testOfOrder(lower, within, code) === "order" ? "order" : "foreign";
  }
  if (ORDER.test(value.name)) return testOfOrder(value, within, code);
  if (EQUALITY.test(value.name)) return testOfEquality(value, within, code);
  if (value.callee !== undefined) return testOfCall(value, within, code);
  const flag =
    value.name === "I32And" && value.operands[1]?.constant !== undefined ? (value.operands[0] as Value) : value;
  if (flag !== value && flag.callee !== undefined) return testOfCall(flag, within, code);
  return flag.name === "I32Load8U" ? "likely" : "foreign";
}

/** One of the tests that a branch goes by, and the outcome of it that takes some arm. */
export interface Clause {
  readonly value: Value;
  readonly outcome: boolean;
}

/** The tests of which any one is enough to give a condition this outcome. */
export function clausesOf(value: Value, outcome: boolean): Clause[] {
  const { name, operands } = value;
  if (name === "I32Eqz" || (name === "I32Xor" && operands[1]?.constant === 1n))
    return clausesOf(operands[0] as Value, !outcome);
  const isEither = name === (outcome ? "I32Or" : "I32And") && !lowerHalfOf(value);
  const isOfTests = operands.every(({ constant }) => constant === undefined);
  return isEither && isOfTests ? operands.flatMap((it) => clausesOf(it, outcome)) : [{ value, outcome }];
}

/** The tests that a condition is put together from. */
export function partsOf(value: Value): Value[] {
  const { name, operands } = value;
  const isJoint =
    /^I32(And|Or)$/.test(name) && !lowerHalfOf(value) && operands.every((it) => it.constant === undefined);
  return isJoint || name === "I32Eqz" ? operands.flatMap(partsOf) : [value];
}
