// Where a refused call compared one of its arguments with another value, that value is worth a try.
import { isWhole } from "../state/index.js";
import { isSame, scalarKey } from "../values/compare.js";
import { type Assignment, type Parameter, reassigned } from "./parameter.js";
import type { TriedAssignment } from "./trial.js";

const MOST_PROPOSALS = 12;

/** Code compares 0, 1 and 2 all the time, so a match with one is mostly chance. A fee of zero is the exception. */
function mayMatchByChance({ blamedBy }: Parameter, sent: unknown): boolean {
  return isWhole(sent) && sent >= 0 && sent < 3 && !blamedBy?.includes("blames an amount");
}

/** A bound may be strict or not, and either side of it may be the one that passes. */
function valuesAround(operand: unknown, isEquality: boolean): unknown[] {
  return isWhole(operand) && !isEquality ? [operand, BigInt(operand) + 1n, BigInt(operand) - 1n] : [operand];
}

/** The latest comparison comes first, as the likeliest cause of the refusal. */
export function proposalsFromOperands({ assignment, parameters, trial }: TriedAssignment): Assignment[] {
  const { sent, comparisons } = trial;
  const open = parameters.filter(({ id, fromOperand }) => fromOperand && sent?.has(id));
  if (open.length === 0 || !comparisons) return [];

  const proposals = new Map<string, Assignment>();
  for (const { left, right, isEquality } of comparisons().toReversed()) {
    if (proposals.size >= MOST_PROPOSALS) break;
    for (const parameter of open) {
      const ours = sent?.get(parameter.id);
      const isLeft = isSame(left, ours);
      if (isLeft === isSame(right, ours)) continue;
      if (proposals.size >= MOST_PROPOSALS / 2 && mayMatchByChance(parameter, ours)) continue;
      for (const operand of valuesAround(isLeft ? right : left, isEquality)) {
        if (parameter.fromOperand?.(operand) === undefined) continue;
        proposals.set(`${parameter.id} ${scalarKey(operand)}`, reassigned(assignment, parameter, { operand }));
      }
    }
  }
  return [...proposals.values()].slice(0, MOST_PROPOSALS);
}
