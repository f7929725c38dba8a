// A case whose steps the suite gives, in place of drawing them.
import { Value } from "fast-check";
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

export class SequencePlayer {
  readonly length: number;

  constructor(
    private readonly sequence: Sequence,
    private readonly play: Playthrough,
  ) {
    this.length = sequence.steps.length;
  }

  next(turn: number): Chosen {
    const { label, location, steps } = this.sequence;
    const given = steps[turn] as Sequence["steps"][number];
    const entropy = { random: randomFrom(turn), bias: undefined };
    this.play.wait(given.gap);
    const offer = this.play.offer(given.handler, given.actor, entropy);
    if (offer.kind === "skipped" && offer.reason === "when")
      throw new SuiteError(`${label}, step ${turn}: the \`when\` of ${given.handler.label} is false there`, location);
    // Shrinking needs the handler's arbitrary, with these arguments as if it had drawn them.
    const drawn = offer.kind === "ready" ? offer.draw : undefined;
    const draw = drawn && { ...drawn, value: new Value(given.args, undefined), amounts: [], choices: [] };
    const args = offer.kind === "threw" ? undefined : given.args;
    return { step: { ...given, args, entropy, draw }, offer, gapChoices: [], role: "new" };
  }

  retire(): void {
    // Its steps are taken whatever they cost.
  }
}
