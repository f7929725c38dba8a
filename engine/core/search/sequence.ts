// A case whose steps the suite gives, in place of drawing them.
import * as z from "zod";
import type { Chosen } from "./chooser.js";
import { SuiteError } from "../errors.js";
import { type GapLike, toGap } from "../time/gap.js";
import { identityOf, isParticipant, type Participant } from "../chain/participant.js";
import { deepCopy, type Fields, isRecord } from "../values/plain-data.js";
import type { Playthrough } from "./playthrough.js";
import { randomFrom } from "../values/random.js";
import { LONGEST_CASE } from "../suite/settings.js";
import { findUnspellable } from "../values/spell.js";
import type { Handler, Sequence } from "../suite/suite.js";
import { suggest, validate } from "../validate.js";
import { keyOf } from "../shrink/shrinking-step.js";
import { waitFor } from "../time/wait.js";
import { asIfDrawn, scriptedStepOf } from "./start.js";

const sequenceSteps = z
  .array(
    z.strictObject({
      handler: z.string("expected a handler's name"),
      actor: z.custom<Participant>(isParticipant, "expected an actor from world.actors"),
      args: z
        .custom<Fields>((it) => isRecord(it) && !findUnspellable(it), "expected a record of plain data")
        .optional(),
      after: z.custom<GapLike>().optional(),
    }),
    "expected a list of steps",
  )
  .min(1, "expected at least one step")
  .max(LONGEST_CASE);

export function readSequence(given: unknown, handlers: readonly Handler[], label: string): Sequence["steps"] {
  const names = handlers.map(({ name }) => name);
  return validate(sequenceSteps, given, label).map(({ handler: name, actor, args = {}, after = 0 }, index) => {
    const handler = handlers.find((it) => it.name === name);
    const place = `${label}, step ${index}`;
    if (!handler) throw new SuiteError(`${place}: no handler "${name}" is declared before it. ${suggest(name, names)}`);
    if (!handler.actors.includes(actor))
      throw new SuiteError(`${place}: ${identityOf(actor).name} is not among the actors of ${handler.label}`);
    return { handler, actor, args: deepCopy(args), gap: toGap(after, `${place}: after`) };
  });
}

/** How many steps at the beginning of a start are also the first of an earlier one. */
export function stepsSharedWith(earlier: readonly Sequence[], steps: Sequence["steps"]): number {
  const shared = earlier.map((other) => {
    const parting = steps.findIndex((step, at) => keyOf([step]) !== keyOf(other.steps.slice(at, at + 1)));
    return parting < 0 ? steps.length : parting;
  });
  return Math.max(0, ...shared);
}

export class SequencePlayer {
  readonly length: number;
  readonly known = [];

  constructor(
    private readonly sequence: Sequence,
    private readonly play: Playthrough,
  ) {
    this.length = sequence.steps.length;
  }

  next(turn: number): Chosen {
    const { label, location, steps, isStart, sharedSteps } = this.sequence;
    const step = steps[turn] as Sequence["steps"][number];
    // Guidance keeps only a step that has a bias, and it can refer only to a start's.
    const scripted = isStart ? scriptedStepOf(this.sequence, turn) : undefined;
    const entropy = { random: randomFrom(turn), bias: scripted?.bias };
    const terms = { gapChoices: [], role: "new", isRepeat: turn < sharedSteps } as const;
    this.play.wait(step.gap);
    const offer = this.play.offer(step.handler, step.actor, entropy);
    if (offer.kind === "skipped" && offer.reason === "when") {
      if (isStart)
        return { step: waitFor(step.gap, entropy.random), offer: { kind: "ready", draw: undefined }, ...terms };
      throw new SuiteError(`${label}, step ${turn}: the \`when\` of ${step.handler.label} is false there`, location);
    }
    // Shrinking needs the handler's arbitrary.
    const drawn = offer.kind === "ready" ? offer.draw : undefined;
    const args = offer.kind === "threw" ? undefined : step.args;
    const draw = drawn && asIfDrawn(drawn, step.args);
    return { step: { ...step, args, entropy, draw }, offer, ...terms, given: scripted?.given };
  }

  skip(): void {
    // It has no known steps.
  }

  retire(): void {
    // Its steps are taken whatever they cost.
  }
}
