import type { Random } from "fast-check";
import type { Gap } from "../time/gap.js";
import {
  BIASES,
  type GivenStep,
  type RandomChoice,
  type CasePlan,
  ScriptedRandom,
  type ScriptedStep,
  type Whole,
} from "../guide/script.js";
import { identityOf, type Participant } from "../chain/participant.js";
import type { Offer, Playthrough } from "./playthrough.js";
import { fork, pick, randomFrom } from "../values/random.js";
import { SequencePlayer } from "./sequence.js";
import { fittedDraw, startOf } from "./start.js";
import type { Draw, Entropy, Step } from "./step.js";
import type { Handler, Sequence, Suite } from "../suite/suite.js";
import { Swarm } from "./swarm.js";
import { handlerTally, type Tally } from "./tally.js";
import { waitFor } from "../time/wait.js";

const MOST_STEPS_AFTER_A_TRIAL = 4;

/** Which of a plan's first steps may be known: none, those of a start, or all that the plan says. */
export type KnownPart = "nothing" | "starts" | "plan";

/** A step whose gap has passed, and which is ready to be taken. */
export interface Chosen {
  readonly step: Step;
  readonly offer: Offer;
  /** The random choices that made its gap. They are kept only in a guided search. */
  readonly gapChoices: readonly RandomChoice[];
  /** Whether it came from the plan, and if so whether it is the one that the plan was made to test. */
  readonly role: "new" | "replayed" | "trial";
  /** Its place in a start, if it is from one. */
  readonly given?: GivenStep;
  /** Whether one of the first cases took the same steps as far as this, so that it has been judged already. */
  readonly isRepeat?: boolean;
  /** Whether its gap would be another in a case of another length. */
  readonly dependsOnLength?: boolean;
}

/**
 * How many steps a case has, apart from those of a start.
 * @param given How many steps of a start it has. They are repaid only by as many more.
 */
function budgetOf(
  [least, most]: readonly [number, number],
  plan: CasePlan | undefined,
  given: number,
  random: Random,
): number {
  if (!plan) return random.nextInt(least, most);
  const planned = plan.steps.length - given;
  const longest = Math.min(most, Math.max(least, plan.isTrial ? planned + MOST_STEPS_AFTER_A_TRIAL : most));
  return random.nextInt(Math.min(longest, Math.max(least, planned + 1, given)), longest);
}

/** How many of a plan's first steps pass a test. A hole passes none. */
function countWhile(steps: CasePlan["steps"], passes: (step: ScriptedStep, turn: number) => boolean): number {
  const end = steps.findIndex((step, turn) => !step || !passes(step, turn));
  return end < 0 ? steps.length : end;
}

/** Chooses the steps of one case: those of its plan where they can be taken, and the rest by chance. */
export class Chooser {
  length = 0;
  private readonly budget: number;
  private spent = 0;
  /** For each step of the plan, the start that it is from. */
  private readonly starts: readonly (Sequence | undefined)[];
  /** How many of the plan's steps are the first of one start, just as it gives them. */
  private readonly onTrack: number;
  /** Those of the plan's first steps that an earlier case has taken. They use none of this case's randomness. */
  readonly known: readonly ScriptedStep[];
  private readonly bias: number;
  private readonly swarm: Swarm;

  constructor(
    private readonly suite: Suite,
    private readonly play: Playthrough,
    private readonly random: Random,
    costly: readonly string[],
    private readonly plan: CasePlan | undefined,
    private readonly tally: Tally,
    knows: KnownPart = "nothing",
  ) {
    this.starts = suite.starts.length > 0 && plan ? plan.steps.map((step) => startOf(suite, step)) : [];
    this.budget = budgetOf(suite.settings.steps, plan, this.starts.filter(Boolean).length, random);
    for (let left = this.budget; left > 0; this.length++) if (!this.starts[this.length]) left--;
    this.bias = pick(BIASES, random);
    this.swarm = new Swarm(suite.handlers, costly, random, plan?.favour);
    const steps = plan?.steps ?? [];
    this.onTrack = countWhile(steps, ({ given }, turn) => {
      const isOfOneStart = this.starts[turn] !== undefined && this.starts[turn] === this.starts[0];
      return isOfOneStart && given?.step === turn && given.redrawn === undefined;
    });
    const most = { nothing: 0, starts: this.onTrack, plan: Math.max(this.onTrack, plan?.known ?? 0) }[knows];
    const isKnown = ({ handler }: ScriptedStep, turn: number): boolean =>
      turn < Math.min(most, this.length) &&
      (this.starts[turn] !== undefined || this.handlerNamed(handler) !== undefined);
    this.known = steps.slice(0, countWhile(steps, isKnown)) as ScriptedStep[];
  }

  /** For steps whose state was kept. */
  skip(turns: number): void {
    for (let turn = 0; turn < turns; turn++) if (!this.starts[turn]) this.spent++;
  }

  next(turn: number): Chosen {
    const { play, plan } = this;
    const random = turn < this.known.length ? randomFrom(turn) : this.random;
    const planned = plan?.steps[turn];
    const role = plan?.isTrial && turn === plan.steps.length - 1 ? "trial" : "replayed";
    const start = this.starts[turn];
    if (start && turn < this.onTrack) return { ...new SequencePlayer(start, play).next(turn), role, isRepeat: true };
    if (start && planned?.given) return this.adapt(start, planned, planned.given, role, random);
    const source = this.following(planned?.gap, random);
    let dependsOnLength = false;
    const gap = play.gapAt(this.spent++, this.budget, source, () => (dependsOnLength = true));
    const gapChoices = source instanceof ScriptedRandom ? source.made : [];
    play.wait(gap);
    const replayed = planned && this.replay(planned, gap, random);
    return replayed
      ? { ...replayed, gapChoices, role, dependsOnLength }
      : { ...this.draw(gap), gapChoices, role: "new" };
  }

  retire(handler: Handler): void {
    this.swarm.retire(handler);
  }

  /** Takes a step of a start in a state that the start does not lead to, or with values that are drawn again. */
  private adapt(
    start: Sequence,
    planned: ScriptedStep,
    given: GivenStep,
    role: Chosen["role"],
    random: Random,
  ): Chosen {
    const { handler, actor, args, gap } = start.steps[given.step] as Sequence["steps"][number];
    this.play.wait(gap);
    const offered = this.offer(gap, handler, actor, this.entropyOf(random, planned));
    if (!offered) return { ...this.draw(gap), gapChoices: [], role: "new" };
    const { step, offer } = offered;
    const present = step.draw;
    if (!present) return { step: { ...step, args: step.args && args }, offer, gapChoices: [], role, given };
    const ending = this.play.observe(handler, () => fittedDraw(args, present, given.redrawn));
    const draw = "returned" in ending ? (ending.returned as Draw) : present;
    return { step: { ...step, args: draw.value.value_, draw }, offer, gapChoices: [], role, given };
  }

  /** A plan may be older than the suite, and name what is no longer there. Nor may this case afford every handler. */
  private handlerNamed(name: string): Handler | undefined {
    const handler = this.suite.handlers.find((it) => it.name === name);
    return handler && this.swarm.allows(handler) ? handler : undefined;
  }

  private replay(planned: ScriptedStep, gap: Gap, random: Random): Pick<Chosen, "step" | "offer"> | undefined {
    const handler = this.handlerNamed(planned.handler);
    const actor = handler?.actors.find((it) => identityOf(it).name === planned.actor);
    return handler && actor && this.offer(gap, handler, actor, this.entropyOf(random, planned));
  }

  private draw(gap: Gap): Pick<Chosen, "step" | "offer"> {
    for (const [handler, actor] of this.swarm.choices()) {
      const offered = this.offer(gap, handler, actor, this.entropyOf(this.random));
      if (offered) return offered;
    }
    return { step: waitFor(gap, this.random), offer: { kind: "ready", draw: undefined } };
  }

  private offer(
    gap: Gap,
    handler: Handler,
    actor: Participant,
    entropy: Entropy,
  ): Pick<Chosen, "step" | "offer"> | undefined {
    const offer = this.play.offer(handler, actor, entropy);
    if (offer.kind === "skipped") {
      handlerTally(this.tally, handler.name)[offer.reason]++;
      return undefined;
    }
    const draw = offer.kind === "ready" ? offer.draw : undefined;
    const args = offer.kind === "ready" ? (draw?.value.value_ ?? {}) : undefined;
    return { step: { gap, handler, actor, args, entropy, draw }, offer };
  }

  private entropyOf(random: Random, planned?: ScriptedStep): Entropy {
    return { random: this.following(planned?.args, fork(random)), bias: planned?.bias ?? this.bias };
  }

  private following(script: readonly Whole[] | undefined, source: Random): Random {
    return this.suite.tracer ? new ScriptedRandom(source, script) : source;
  }
}
