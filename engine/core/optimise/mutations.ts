// Edits that may raise a sequence's value.
import type { Random } from "fast-check";
import type { Gap } from "../time/gap.js";
import { fork, pick } from "../values/random.js";
import { numbersOf, type ShrinkingStep, withDraw, withNumbers } from "../shrink/shrinking-step.js";
import type { Suite } from "../suite/suite.js";

export interface Mutator {
  readonly suite: Suite;
  readonly random: Random;
  /** Some that the suite's `advance` drew. */
  readonly gaps: readonly Gap[];
}

type Mutation = (steps: readonly ShrinkingStep[], at: number, mutator: Mutator) => readonly ShrinkingStep[];

function newStep({ suite, random, gaps }: Mutator): ShrinkingStep {
  const handler = pick(suite.handlers, random);
  const entropy = { random: fork(random), bias: 4 };
  const step = {
    gap: pick(gaps, random),
    handler,
    actor: pick(handler.actors, random),
    args: {},
    entropy,
    draw: undefined,
  };
  return { ...withDraw(step, undefined), undrawn: true };
}

/** Shrinking pulls an amount back into its range, so a great leap lands on the edge. */
const NUDGES: readonly ((value: bigint) => bigint)[] = [
  (value) => value + 1n,
  (value) => value - 1n,
  (value) => value * 2n + 1n,
  (value) => value / 2n,
  (value) => value + value / 8n,
  (value) => value - value / 8n,
  (value) => (value + 1n) << 128n,
];

const insertNew: Mutation = (steps, at, mutator) =>
  steps.toSpliced(at + mutator.random.nextInt(0, 1), 0, newStep(mutator));

const repeatRun: Mutation = (steps, at, { random }) => {
  const run = steps.slice(at, at + random.nextInt(1, 4));
  return steps.toSpliced(random.nextInt(0, steps.length), 0, ...run);
};

const nudgeNumber: Mutation = (steps, _, { random }) => {
  const numbers = numbersOf(steps);
  if (numbers.length === 0) return steps;
  const number = pick(numbers, random);
  return withNumbers(steps, [{ ...number, value: pick(NUDGES, random)(number.value) }]);
};

const amend =
  (
    change: (step: ShrinkingStep, steps: readonly ShrinkingStep[], mutator: Mutator) => Partial<ShrinkingStep>,
  ): Mutation =>
  (steps, at, mutator) =>
    steps.map((step, index) => (index === at ? { ...step, ...change(step, steps, mutator) } : step));

const MUTATIONS: readonly Mutation[] = [
  insertNew,
  insertNew,
  repeatRun,
  repeatRun,
  nudgeNumber,
  nudgeNumber,
  (steps, at) => steps.toSpliced(at, 1),
  amend((_, steps, { random }) => pick(steps, random)),
  amend((step, _, { random }) => ({
    undrawn: true,
    edits: new Map(),
    entropy: { ...step.entropy, random: fork(random) },
  })),
  amend((step, _, { random }) => ({ actor: pick(step.handler.actors, random) })),
  amend((_, __, { gaps, random }) => ({ gap: pick(gaps, random) })),
];

/** One to three edits, within the suite's longest case. */
export function mutate(start: readonly ShrinkingStep[], mutator: Mutator): readonly ShrinkingStep[] {
  const { random, suite } = mutator;
  let steps = start;
  for (let edits = Math.max(1, random.nextInt(0, 3)); edits > 0; edits--) {
    steps =
      steps.length === 0
        ? insertNew(steps, 0, mutator)
        : pick(MUTATIONS, random)(steps, random.nextInt(0, steps.length - 1), mutator);
  }
  while (steps.length > suite.settings.steps[1]) steps = steps.toSpliced(random.nextInt(0, steps.length - 1), 1);
  return steps;
}
