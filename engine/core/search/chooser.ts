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
import { fork, pick } from "../values/random.js";
import { SequencePlayer } from "./sequence.js";
import { fittedDraw, startOf } from "./start.js";
import type { Draw, Step } from "./step.js";
import type { Handler, Sequence, Suite } from "../suite/suite.js";
import { Swarm } from "./swarm.js";
import { handlerTally, type Tally } from "./tally.js";
import { waitFor } from "../time/wait.js";

const MOST_STEPS_AFTER_A_TRIAL = 4;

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

/** Chooses the steps of one case: those of its plan where they can be taken, and the rest by chance. */
export class Chooser {
  length = 0;
  private readonly budget: number;
  private spent = 0;
  /** For each step of the plan, the start that it is from. */
  private readonly starts: readonly (Sequence | undefined)[];
  /** Whether the steps so far are the first of one start, just as it gives them. */
  private isOnTrack = true;
  private readonly bias: number;
  private readonly swarm: Swarm;

  constructor(
    private readonly suite: Suite,
    private readonly play: Playthrough,
    private readonly random: Random,
    costly: readonly string[],
    private readonly plan: CasePlan | undefined,
    private readonly tally: Tally,
  ) {
    this.starts = suite.starts.length > 0 && plan ? plan.steps.map((step) => startOf(suite, step)) : [];
    this.budget = budgetOf(suite.settings.steps, plan, this.starts.filter(Boolean).length, random);
    for (let left = this.budget; left > 0; this.length++) if (!this.starts[this.length]) left--;
    this.bias = pick(BIASES, random);
    this.swarm = new Swarm(suite.handlers, costly, random, plan?.favour);
  }

  next(turn: number): Chosen {
    const { play, plan, random } = this;
    const planned = plan?.steps[turn];
    const role = plan?.isTrial && turn === plan.steps.length - 1 ? "trial" : "replayed";
    const start = this.starts[turn];
    this.isOnTrack &&= start === this.starts[0] && planned?.given?.step === turn && planned.given.redrawn === undefined;
    if (start && this.isOnTrack) return { ...new SequencePlayer(start, play).next(turn), role, isRepeat: true };
    if (start && planned?.given) return this.adapt(start, planned, planned.given, role);
    const source = this.following(planned?.gap, random);
    const gap = play.gapAt(this.spent++, this.budget, source);
    const gapChoices = source instanceof ScriptedRandom ? source.made : [];
    play.wait(gap);
    const replayed = planned && this.replay(planned, gap);
    return replayed ? { ...replayed, gapChoices, role } : { ...this.draw(gap), gapChoices, role: "new" };
  }

  retire(handler: Handler): void {
    this.swarm.retire(handler);
  }

  /** Takes a step of a start in a state that the start does not lead to, or with values that are drawn again. */
  private adapt(start: Sequence, planned: ScriptedStep, given: GivenStep, role: Chosen["role"]): Chosen {
    const { handler, actor, args, gap } = start.steps[given.step] as Sequence["steps"][number];
    this.play.wait(gap);
    const offered = this.offer(gap, handler, actor, planned.bias, planned.args);
    if (!offered) return { ...this.draw(gap), gapChoices: [], role: "new" };
    const { step, offer } = offered;
    const present = step.draw;
    if (!present) return { step: { ...step, args: step.args && args }, offer, gapChoices: [], role, given };
    const ending = this.play.observe(handler, () => fittedDraw(args, present, given.redrawn));
    const draw = "returned" in ending ? (ending.returned as Draw) : present;
    return { step: { ...step, args: draw.value.value_, draw }, offer, gapChoices: [], role, given };
  }

  /** A plan may be older than the suite, and name what is no longer there. */
  private replay(planned: ScriptedStep, gap: Gap): Pick<Chosen, "step" | "offer"> | undefined {
    const handler = this.suite.handlers.find(({ name }) => name === planned.handler);
    const actor = handler?.actors.find((it) => identityOf(it).name === planned.actor);
    if (!handler || !actor || !this.swarm.allows(handler)) return undefined;
    return this.offer(gap, handler, actor, planned.bias, planned.args);
  }

  private draw(gap: Gap): Pick<Chosen, "step" | "offer"> {
    for (const [handler, actor] of this.swarm.choices()) {
      const offered = this.offer(gap, handler, actor, this.bias);
      if (offered) return offered;
    }
    return { step: waitFor(gap, this.random), offer: { kind: "ready", draw: undefined } };
  }

  private offer(
    gap: Gap,
    handler: Handler,
    actor: Participant,
    bias: number,
    script?: readonly Whole[],
  ): Pick<Chosen, "step" | "offer"> | undefined {
    const entropy = { random: this.following(script, fork(this.random)), bias };
    const offer = this.play.offer(handler, actor, entropy);
    if (offer.kind === "skipped") {
      handlerTally(this.tally, handler.name)[offer.reason]++;
      return undefined;
    }
    const draw = offer.kind === "ready" ? offer.draw : undefined;
    const args = offer.kind === "ready" ? (draw?.value.value_ ?? {}) : undefined;
    return { step: { gap, handler, actor, args, entropy, draw }, offer };
  }

  private following(script: readonly Whole[] | undefined, source: Random): Random {
    return this.suite.tracer ? new ScriptedRandom(source, script) : source;
  }
}
