import { addGaps, NO_GAP } from "../time/gap.js";
import type { SimplestFailure, Edits } from "./pass.js";
import { numbersOf, type ShrinkingStep, withNumbers } from "./shrinking-step.js";
import type { Candidate } from "./trial.js";

/** Leaves steps out and hands their gaps to the next one, so that every later step happens when it did. */
export function without(steps: readonly ShrinkingStep[], isRemoved: (index: number) => boolean): ShrinkingStep[] {
  let carried = NO_GAP;
  return steps.flatMap((step, index) => {
    carried = addGaps(carried, step.gap);
    if (isRemoved(index)) return [];
    const gap = carried;
    carried = NO_GAP;
    return [{ ...step, gap }];
  });
}

function* tryRemoving(steps: readonly ShrinkingStep[], isRemoved: (index: number) => boolean): Edits<boolean> {
  const timeKept: Candidate = { steps: without(steps, isRemoved), redraw: true };
  return (yield timeKept) || (yield { steps: steps.filter((_, index) => !isRemoved(index)), redraw: true });
}

/** Removes runs of steps, from half of them down to one. */
export function* removeRuns(best: SimplestFailure): Edits {
  for (let size = Math.max(1, best.steps.length >> 1); size >= 1; size >>= 1) {
    for (let end = best.steps.length; end > 0; end = Math.min(end - size, best.steps.length)) {
      yield* tryRemoving(best.steps, (index) => index >= end - size && index < end);
    }
  }
}

/** Removes all of one handler's steps, which clears much of a long case at once. */
export function* removeHandlers(best: SimplestFailure): Edits {
  for (const handler of best.suite.handlers) {
    const { steps } = best;
    yield* tryRemoving(steps, (index) => steps[index]?.handler === handler && index < steps.length - 1);
  }
}

/** Removes two steps that cancel out, such as an increment and a decrement. */
export function* removePairs(best: SimplestFailure): Edits {
  for (let first = 0; first < best.steps.length; first++) {
    for (let second = first + 1; second < best.steps.length; second++) {
      while (
        second < best.steps.length &&
        (yield { steps: without(best.steps, (at) => at === first || at === second), redraw: true })
      );
    }
  }
}

/** Removes a step that took a serial number, and counts the later steps' uses of such numbers down by one. */
export function* removeAndRenumber(best: SimplestFailure): Edits {
  for (let removed = 0; removed < best.steps.length - 1; removed++) {
    const { steps } = best;
    const later = numbersOf(steps).filter(({ step, value }) => step > removed && value > 0n && value <= steps.length);
    for (const path of new Set(later.map((number) => number.path))) {
      const renumbered = later.filter((number) => number.path === path).map((it) => ({ ...it, value: it.value - 1n }));
      if (yield { steps: without(withNumbers(steps, renumbered), (index) => index === removed) }) break;
    }
  }
}
