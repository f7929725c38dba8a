import { addGaps, NO_GAP } from "../gap.js";
import { type Breach, invariantIdentity, judgeOutcome } from "../judgement.js";
import type { Outcome } from "../log.js";
import { type Offer, Playthrough } from "../playthrough.js";
import { randomFrom } from "../random.js";
import type { Entropy } from "../step.js";
import type { Suite } from "../suite.js";
import { admit } from "./admit.js";
import { redrawn, type ShrinkingStep, withDraw } from "./shrinking-step.js";

export interface Candidate {
  readonly steps: readonly ShrinkingStep[];
  /** Whether a step whose arguments no longer fit draws new ones. Otherwise it is passed over. */
  readonly redraw?: boolean;
  /** Whether fast-check gave it as a shrink, which settles a tie in simplicity. */
  readonly fromArbitrary?: boolean;
}

const MOST_DRAWS = 24;

/** One draw can meet an empty range where another would not, as when it picks whose balance to spend. */
function offerFor(play: Playthrough, { handler, actor, entropy }: ShrinkingStep): [Offer, Entropy] {
  for (let draws = 1; ; draws++) {
    const offer = play.offer(handler, actor, entropy);
    if (offer.kind !== "skipped" || offer.reason === "when" || draws === MOST_DRAWS) return [offer, entropy];
    entropy = { ...entropy, random: randomFrom(draws) };
  }
}

function fit(play: Playthrough, step: ShrinkingStep, offer: Offer, redraw: boolean): ShrinkingStep | undefined {
  if (offer.kind === "skipped" || (offer.kind === "threw") !== (step.args === undefined)) return undefined;
  if (offer.kind === "threw" || !offer.draw) return step;
  const { draw } = offer;
  if (step.undrawn) step = withDraw(step, draw);
  const ending = play.observe(
    step.handler,
    () => admit(step, draw) ?? (redraw ? admit(redrawn(step, draw), draw) : undefined),
  );
  return "returned" in ending ? (ending.returned as ShrinkingStep | undefined) : undefined;
}

/** Plays a candidate, passing over steps that can no longer be taken, and yields each as it was really taken. */
export function* replay(
  suite: Suite,
  { steps, redraw = false }: Candidate,
): Generator<{ readonly play: Playthrough; readonly step: ShrinkingStep; readonly outcome: Outcome }> {
  const play = new Playthrough(suite);
  let waited = NO_GAP;
  for (const planned of steps) {
    play.wait(planned.gap);
    waited = addGaps(waited, planned.gap);
    const [offer, entropy] = offerFor(play, planned);
    const step = fit(play, { ...planned, gap: waited, entropy }, offer, redraw);
    if (!step) continue;
    waited = NO_GAP;
    yield { play, step, outcome: play.perform(step, offer).outcome };
  }
}

/** If a candidate still shows the target, returns the steps that it really took, up to the violation. */
export function trial(suite: Suite, target: Breach, candidate: Candidate): ShrinkingStep[] | undefined {
  const invariant = suite.invariants.find((it) => invariantIdentity(it) === target.identity);
  const taken: ShrinkingStep[] = [];
  for (const { play, step, outcome } of replay(suite, candidate)) {
    taken.push(step);
    const result = invariant ? play.check(invariant) : judgeOutcome(step.handler, outcome);
    if (typeof result === "object" && result.identity === target.identity) {
      return result.flavour === target.flavour ? taken : undefined;
    }
  }
  return undefined;
}
