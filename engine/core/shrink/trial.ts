import { addGaps, NO_GAP } from "../time/gap.js";
import { type Breach, isBreachOf } from "../verdict/judgement.js";
import { type Outcome, trappedCallOf } from "../suite/log.js";
import { type IsKnown, type Offer, Playthrough } from "../search/playthrough.js";
import { randomFrom } from "../values/random.js";
import type { Entropy } from "../search/step.js";
import type { Suite } from "../suite/suite.js";
import { admit } from "./admit.js";
import { drawnUnderEdits, keyOf, redrawn, type ShrinkingStep, withDraw } from "./shrinking-step.js";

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
  if (offer.kind === "threw") return step;
  if (!offer.draw) return step.undrawn ? { ...withDraw(step, undefined), args: {} } : step;
  const { draw } = offer;
  const ending = play.observe(
    step.handler,
    () =>
      admit(step.undrawn ? drawnUnderEdits(step, draw) : step, draw) ??
      (redraw ? admit(redrawn(step, draw), draw) : undefined),
  );
  return "returned" in ending ? (ending.returned as ShrinkingStep | undefined) : undefined;
}

const isSameStep = (left: ShrinkingStep, right: ShrinkingStep): boolean =>
  !left.undrawn && left.handler === right.handler && keyOf([left]) === keyOf([right]);

/** What is made of each step that a candidate takes. */
export type Judge<T> = (play: Playthrough, step: ShrinkingStep, outcome: Outcome) => T;

/** Plays candidates. One mostly begins as the last did, so it goes on from where they part. */
export class Trials<T> {
  private play: Playthrough | undefined;
  private readonly trail: { readonly step: ShrinkingStep; readonly verdict: T; readonly resume: () => void }[] = [];

  /** @param isFinal Whether a step's verdict ends the candidate. */
  constructor(
    private readonly suite: Suite,
    private readonly judge: Judge<T>,
    private readonly isFinal: (verdict: T) => boolean,
    private readonly isKnown?: IsKnown,
  ) {}

  /** Passes over steps that can no longer be taken, and returns the others as they really were. */
  run({ steps, redraw = false }: Candidate): { readonly step: ShrinkingStep; readonly verdict: T }[] {
    const { trail } = this;
    const parting = trail.findIndex(
      ({ step }, at) => !this.play?.isCurrent || !steps[at] || !isSameStep(steps[at], step),
    );
    if (parting >= 0) trail.length = parting;
    const play = (this.play = (trail.length > 0 && this.play) || new Playthrough(this.suite, this.isKnown));
    trail.at(-1)?.resume();
    const taken = trail.map(({ step: { draw, checkable }, verdict }, at) => {
      const planned = steps[at] as ShrinkingStep;
      return { step: { ...planned, draw, checkable: planned.checkable ?? checkable }, verdict };
    });
    let waited = NO_GAP;
    for (const planned of steps.slice(trail.length)) {
      play.wait(planned.gap);
      waited = addGaps(waited, planned.gap);
      const [offer, entropy] = offerFor(play, planned);
      const step = fit(play, { ...planned, gap: waited, entropy }, offer, redraw);
      if (!step) continue;
      waited = NO_GAP;
      const verdict = this.judge(play, step, play.perform(step, offer).outcome);
      taken.push({ step, verdict });
      if (this.isFinal(verdict)) break;
      trail.push({ step, verdict, resume: play.mark() });
    }
    return taken;
  }
}

/** Gives a function which, if a candidate still shows the target, returns the steps that it took up to that. */
export function trialsFor(suite: Suite, target: Breach): (candidate: Candidate) => ShrinkingStep[] | undefined {
  const invariant = suite.invariants.find((it) => isBreachOf(target, it));
  const judge: Judge<Breach | undefined> = (play, step, outcome) => {
    const result = invariant ? play.check(invariant) : play.checkOutcome(step.handler, outcome);
    if (typeof result !== "object" || result.identity !== target.identity) return undefined;
    const trapped = target.site !== undefined && play.latest ? trappedCallOf(play.latest) : undefined;
    return { ...result, site: trapped?.trapSite?.() };
  };
  const isBesideThePoint: IsKnown = (_, subject) => subject !== target.violation.subject;
  const trials = new Trials(suite, judge, (breach) => breach !== undefined, isBesideThePoint);
  return (candidate) => {
    const taken = trials.run(candidate);
    const verdict = taken.at(-1)?.verdict;
    return verdict?.flavour === target.flavour && verdict.site === target.site
      ? taken.map(({ step }) => step)
      : undefined;
  };
}
