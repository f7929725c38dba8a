// Finds the first step at which a mutant behaves otherwise than the original, and the simplest sequence that shows it.
import type { Difference, MutantResult } from "../../protocol/mutation.js";
import type { ChainCall } from "../chain/call.js";
import { Playthrough } from "../search/playthrough.js";
import { Recording } from "../search/recording.js";
import type { Step } from "../search/step.js";
import { Shrinker } from "../shrink/shrinker.js";
import type { ShrinkingStep } from "../shrink/shrinking-step.js";
import { type Candidate, Trials } from "../shrink/trial.js";
import type { Suite } from "../suite/suite.js";
import { differencesOf, type PaymentReader } from "./differences.js";

/** One suite on two codes. Asking for either puts the chain on that code. */
export interface Sides {
  original(): Suite;
  mutant(): Suite;
  readonly paymentsOf: PaymentReader;
}

export interface Contrast {
  /** The last of them differs. */
  readonly steps: readonly Step[];
  readonly differences: readonly Difference[];
  /** Whether it is in what an invariant reads. */
  readonly isInChecks: boolean;
}

const MOST_DIFFERENCES = 3;
/** A survivor's sequence is for reading, and there may be hundreds, so less goes on it than on a finding. */
const MOST_STEPS_TO_SHRINK = 160;

interface ObservedStep {
  readonly forArguments: readonly ChainCall[];
  readonly calls: readonly ChainCall[];
  readonly forChecks: readonly ChainCall[];
}

/** Takes the steps as they are. It stops at one that `when` no longer allows. */
function* observe(suite: Suite, steps: readonly Step[], withChecks: boolean): Generator<ObservedStep> {
  const play = new Playthrough(suite);
  for (const step of steps) {
    play.wait(step.gap);
    const forArguments: ChainCall[] = [];
    const forChecks: ChainCall[] = [];
    const offer = play.offer(step.handler, step.actor, step.entropy, forArguments);
    const isAllowed = offer.kind !== "skipped" || offer.reason !== "when";
    const calls = isAllowed ? play.perform(step, offer).calls : [];
    for (const invariant of suite.invariants) {
      if (withChecks && isAllowed && invariant.selected)
        play.check(invariant, { calls: forChecks, before: (read) => read() });
    }
    yield { forArguments, calls, forChecks };
    if (!isAllowed) return;
  }
}

/** A suite may go another way by a refusal's reason. A handler may also work its arguments out in a probe, which is not seen. */
const areCounterparts = (was: ChainCall, is: ChainCall, isHandlers: boolean): boolean =>
  isHandlers
    ? was.contract === is.contract && was.function === is.function
    : Buffer.compare(was.request, is.request) === 0;

function firstDifferences(original: ObservedStep, mutant: ObservedStep, paymentsOf: PaymentReader): Difference[] {
  for (const part of ["forArguments", "calls", "forChecks"] as const) {
    for (const [at, was] of original[part].entries()) {
      const is = mutant[part][at];
      if (!is || !areCounterparts(was, is, part === "calls")) break;
      const differences = differencesOf(was, is, paymentsOf, part !== "calls");
      if (differences.length > 0) return differences.slice(0, MOST_DIFFERENCES);
    }
  }
  return [];
}

export function contrastOf(sides: Sides, steps: readonly Step[], isInChecks: boolean): Contrast | undefined {
  const originals = [...observe(sides.original(), steps, isInChecks)];
  let at = 0;
  for (const observed of observe(sides.mutant(), steps.slice(0, originals.length), isInChecks)) {
    const differences = firstDifferences(originals[at++] as ObservedStep, observed, sides.paymentsOf);
    if (differences.length > 0) return { steps: steps.slice(0, at), differences, isInChecks };
  }
  return undefined;
}

/** Keeps the kind of the gravest difference, so that a wrong payment does not shrink to a wrong event. */
export function* simplest(sides: Sides, found: Contrast): Generator<void, Contrast> {
  const trial = (candidate: Candidate): ShrinkingStep[] | undefined => {
    const taken = new Trials(
      sides.original(),
      () => undefined,
      () => false,
    )
      .run(candidate)
      .map(({ step }) => step);
    const contrast = contrastOf(sides, taken, found.isInChecks);
    return contrast && contrast.differences[0]?.kind === found.differences[0]?.kind
      ? taken.slice(0, contrast.steps.length)
      : undefined;
  };
  const shrinker = new Shrinker(
    sides.original(),
    { trial, mostSteps: MOST_STEPS_TO_SHRINK + found.steps.length ** 2 },
    found.steps,
  );
  yield* shrinker.run();
  return contrastOf(sides, shrinker.steps, found.isInChecks) ?? found;
}

/** The steps in full, as the mutant takes them. */
export function logOf(sides: Sides, steps: readonly Step[]): MutantResult["log"] {
  return Recording.of(sides.mutant(), (recording) => {
    for (const step of steps) {
      recording.play.wait(step.gap);
      recording.take(step, recording.play.offer(step.handler, step.actor, step.entropy));
    }
    return recording.soFar.log;
  });
}
