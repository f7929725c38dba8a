import type { Random } from "fast-check";
import type { Gap } from "../time/gap.js";
import { type RandomChoice, type CasePlan, ScriptedRandom, type ScriptedStep, type Whole } from "../guide/script.js";
import { identityOf, type Participant } from "../chain/participant.js";
import type { Offer, Playthrough } from "./playthrough.js";
import { fork, pick } from "../values/random.js";
import type { Step } from "./step.js";
import type { Handler, Suite } from "../suite/suite.js";
import { Swarm } from "./swarm.js";
import { handlerTally, type Tally } from "./tally.js";
import { waitFor } from "../time/wait.js";

/** fast-check leans to small and extreme values in one draw out of this many. */
export const BIASES = [2, 4, 16] as const;
const MOST_STEPS_AFTER_A_TRIAL = 4;

/** A step whose gap has passed, and which is ready to be taken. */
export interface Chosen {
  readonly step: Step;
  readonly offer: Offer;
  /** The random choices that made its gap. They are kept only in a guided search. */
  readonly gapChoices: readonly RandomChoice[];
  /** Whether it came from the plan, and if so whether it is the one that the plan was made to test. */
  readonly role: "new" | "replayed" | "trial";
}

function lengthOf([least, most]: readonly [number, number], plan: CasePlan | undefined, random: Random): number {
  if (!plan) return random.nextInt(least, most);
  const planned = plan.steps.length;
  const longest = Math.min(most, Math.max(least, plan.isTrial ? planned + MOST_STEPS_AFTER_A_TRIAL : most));
  return random.nextInt(Math.min(longest, Math.max(least, planned + 1)), longest);
}

/** Chooses the steps of one case: those of its plan where they can be taken, and the rest by chance. */
export class Chooser {
  readonly length: number;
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
    this.length = lengthOf(suite.settings.steps, plan, random);
    this.bias = pick(BIASES, random);
    this.swarm = new Swarm(suite.handlers, costly, random, plan?.favour);
  }

  next(turn: number): Chosen {
    const { play, plan, random } = this;
    const planned = plan?.steps[turn];
    const source = this.following(planned?.gap, random);
    const gap = play.gapAt(turn, this.length, source);
    const gapChoices = source instanceof ScriptedRandom ? source.made : [];
    play.wait(gap);
    const replayed = planned && this.replay(planned, gap);
    if (!replayed) return { ...this.draw(gap), gapChoices, role: "new" };
    return { ...replayed, gapChoices, role: plan.isTrial && turn === plan.steps.length - 1 ? "trial" : "replayed" };
  }

  retire(handler: Handler): void {
    this.swarm.retire(handler);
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
