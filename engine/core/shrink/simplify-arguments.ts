import { Value } from "fast-check";
import type { Fields } from "../values/plain-data.js";
import { Playthrough } from "../search/playthrough.js";
import { leavesOf, withLeaves } from "./leaves.js";
import type { SimplestFailure, Edits } from "./pass.js";
import { shorterLists } from "./shorter-lists.js";
import { numbersOf, type ShrinkingStep } from "./shrinking-step.js";

/** An arbitrary of long lists has a great many shrinks, and the bolder ones come first. */
const MOST_SHRINKS_OF_ONE_VALUE = 500;
const MOST_SHRINKS_OF_ONE_NUMBER = 3;

/** Starts again from the present arguments where the arbitrary allows it, since a context rules out values for good. */
function afresh(step: ShrinkingStep): ShrinkingStep {
  if (!step.checkable || !step.draw || !step.args) return step;
  const shrinkable = { arbitrary: step.draw.arbitrary, value: new Value(step.args, undefined) };
  return { ...step, shrinkable, edits: new Map() };
}

function shrinksOf(best: SimplestFailure, step: ShrinkingStep): ShrinkingStep[] {
  if (!step.shrinkable) return [];
  const { arbitrary, value } = step.shrinkable;
  // `chain` and `filter` run the suite's code. It sees the starting state here, and `admit` catches what that gets wrong.
  const values: Value<Fields>[] = [];
  new Playthrough(best.suite).observe(step.handler, () => {
    for (const shrunk of arbitrary.shrink(value.value_, value.context).take(MOST_SHRINKS_OF_ONE_VALUE))
      values.push(shrunk);
    if (step.checkable && step.edits.size === 0) values.push(...shorterLists(arbitrary, value.value_));
  });
  // `lowerNumbers` searches these itself. An arbitrary's first shrinks may still know better, as of a list of choices.
  const tries = new Map(numbersOf([step]).map(({ path }) => [path, 0]));
  const leaves = leavesOf(step.args ?? {});
  const isWorthTrying = (shrunk: Value<Fields>): boolean => {
    const after = leavesOf(shrunk.value_);
    const [path, ...others] = [...after].flatMap(([path, leaf]) => (leaves.get(path) === leaf ? [] : path));
    const tried = path === undefined || others.length > 0 || after.size !== leaves.size ? undefined : tries.get(path);
    if (path !== undefined && tried !== undefined) tries.set(path, tried + 1);
    return (tried ?? 0) < MOST_SHRINKS_OF_ONE_NUMBER;
  };
  return values.filter(isWorthTrying).map((shrunk) => ({
    ...step,
    args: withLeaves(shrunk.value_, step.edits),
    shrinkable: { arbitrary, value: shrunk },
  }));
}

/** Lets fast-check shrink each step's arguments. */
export function* simplifyArguments(best: SimplestFailure): Edits {
  for (let index = best.steps.length - 1; index >= 0; index--) {
    const { length } = best.steps;
    let step = best.steps[index] && afresh(best.steps[index] as ShrinkingStep);
    while (step) {
      const shrinks = shrinksOf(best, step);
      step = undefined;
      for (const shrunk of shrinks) {
        if (!(yield { steps: best.steps.with(index, shrunk), fromArbitrary: true })) continue;
        if (best.steps.length === length) step = best.steps[index];
        break;
      }
    }
  }
}
