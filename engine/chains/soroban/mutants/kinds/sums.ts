// Mutants of addition and subtraction. A sum is known for the contract's own by the carry or the check that goes with it.
// Of a 128-bit number only the lower half is changed, which is all of it for amounts below 2^64.
import { holdsLongDivision } from "../code/builtins.js";
import { type Code, isCarry } from "../code/conditions.js";
import {
  isAddress,
  isIndex,
  isLimit,
  isLoopCounter,
  isNarrow,
  isShiftedCount,
  isSmallNumber,
  isTag,
} from "../code/numbers.js";
import type { Site, WasmFunction } from "../code/program.js";
import { isSame, type Value } from "../code/value-graph.js";
import { constant, DROP, get, OF_TYPE } from "../instructions.js";
import type { Mutation } from "../mutation.js";

const NOTHING_ADDED = { kind: "operator", variant: "no-addition", describe: () => "an addition adds nothing" } as const;
const NOTHING_SUBTRACTED = {
  kind: "operator",
  variant: "no-subtraction",
  describe: () => "a subtraction takes nothing away",
} as const;

const typeOf = (value: Value): "i32" | "i64" => (isNarrow(value) ? "i32" : "i64");
const hasOperands = ({ operands }: Value, left: Value, right: Value): boolean =>
  isSame(operands[0], left) && isSame(operands[1], right);

function additionMutations(site: Site): Mutation[] {
  const { value } = site;
  const [left, right] = value.operands as [Value, Value];
  const carry = value.users.find(
    (user) => isCarry(user) && user.operands.some((it) => it !== value && value.operands.includes(it)),
  );
  // Adding one overflows only from the greatest value to zero.
  const isCounting =
    right.constant === 1n &&
    (value.users.some(({ name }) => /Eqz|BrIf|^If/.test(name)) ||
      left.users.some(({ operands }) => operands[1]?.constant === -1n));
  if (!carry && !isCounting) return [];
  // The term that the carry is worked out from stays, so that there is none.
  const kept = carry?.operands.includes(right) && right.constant === undefined ? 1 : 0;
  const type = typeOf(value);
  return [
    {
      ...NOTHING_ADDED,
      site,
      apply: (patch) => patch.replace(site, DROP, DROP, get(patch.operands(site, [type, type])[kept] as number)),
    },
  ];
}

function subtractionMutations(site: Site): Mutation[] {
  const { within, value } = site;
  const [left, right] = value.operands as [Value, Value];
  const isBorrow = (it: Value): boolean =>
    (/(Lt|Ge)U$/.test(it.name) && hasOperands(it, left, right)) ||
    (/(Gt|Le)U$/.test(it.name) && hasOperands(it, right, left));
  const borrows = within.values.filter(isBorrow);
  // The compiler may work out the same difference in several places.
  const copies = within.values.filter((it) => it.name === value.name && hasOperands(it, left, right));
  if (borrows.length === 0 || copies[0] !== value || left.constant === 0n) return [];
  const intoUpperHalf = borrows.flatMap(({ users }) => users.filter(({ name }) => name === "I64ExtendI32U"));
  const replacing =
    (operator: number): Mutation["apply"] =>
    (patch) => {
      for (const copy of copies) patch.replace({ within, value: copy }, operator);
      for (const borrow of intoUpperHalf) patch.replace({ within, value: borrow }, DROP, constant("i64", 0));
    };
  const beside = [...borrows, ...intoUpperHalf.flatMap(({ users }) => users)].map((it) => ({ within, value: it }));
  return [
    { ...NOTHING_SUBTRACTED, site, beside, apply: replacing(DROP) },
    {
      kind: "operator",
      variant: "adds",
      site,
      beside,
      describe: () => "a subtraction adds",
      apply: replacing(OF_TYPE[typeOf(value)].add),
    },
  ];
}

function mutationsAt(within: WasmFunction, value: Value, { program }: Code): Mutation[] {
  const site = { within, value };
  const role = program.roleOf(value);
  if (role === "add256" || role === "subtract256")
    return [
      {
        ...(role === "add256" ? NOTHING_ADDED : NOTHING_SUBTRACTED),
        site,
        apply: (patch) => patch.replace(site, DROP),
      },
    ];
  if (!/^I(32|64)(Add|Sub)$/.test(value.name)) return [];
  const { operands } = value;
  if (
    operands.some((it) => isLimit(it) || isShiftedCount(it) || isTag(it) || isIndex(it, program)) ||
    isLoopCounter(value)
  )
    return [];
  if (isNarrow(value) && (isAddress(value) || !isSmallNumber(value, within, program))) return [];
  return value.name.endsWith("Add") ? additionMutations(site) : subtractionMutations(site);
}

export const sumMutations = (code: Code): Mutation[] =>
  code.program.functions
    .filter(
      (it) => !code.builtins.functions.has(it.index) && !holdsLongDivision(it) && !code.program.importBehind(it.index),
    )
    .flatMap((within) => within.values.flatMap((value) => mutationsAt(within, value, code)));
