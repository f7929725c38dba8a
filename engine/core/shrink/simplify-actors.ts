import { isParticipant, type Participant } from "../chain/participant.js";
import { leavesOf } from "./leaves.js";
import type { SimplestFailure, Edits } from "./pass.js";
import { without } from "./remove-steps.js";
import { edit, type ShrinkingStep } from "./shrinking-step.js";
import { rankedActors } from "./simplicity.js";

type ActorSubstitution = ReadonlyMap<Participant, Participant>;

function recast(step: ShrinkingStep, substitution: ActorSubstitution): ShrinkingStep {
  const parts = [...leavesOf(step.args ?? {})].filter(([, leaf]) => substitution.has(leaf as Participant));
  const edited = edit(
    step,
    parts.map(([path, leaf]) => [path, substitution.get(leaf as Participant)] as const),
  );
  const actor = substitution.get(step.actor);
  return actor && step.handler.actors.includes(actor) ? { ...edited, actor } : edited;
}

function castOf(steps: readonly ShrinkingStep[]): Participant[] {
  return [
    ...new Set(steps.flatMap((step) => [step.actor, ...leavesOf(step.args ?? {}).values()]).filter(isParticipant)),
  ];
}

/** Uses fewer actors, and those that handlers list first. */
export function* simplifyActors(best: SimplestFailure): Edits {
  const ranked = rankedActors(best.suite);
  for (const [rank, later] of ranked.entries()) {
    for (const earlier of ranked.slice(0, rank)) {
      const cast = castOf(best.steps);
      if (!cast.includes(later)) break;
      if (yield { steps: best.steps.map((step) => recast(step, new Map([[later, earlier]]))) }) break;
      if (cast.indexOf(later) < cast.indexOf(earlier)) {
        const swap: ActorSubstitution = new Map([
          [later, earlier],
          [earlier, later],
        ]);
        yield { steps: best.steps.map((step) => recast(step, swap)) };
      }
    }
  }
  for (let index = 0; index < best.steps.length; index++) {
    const step = best.steps[index] as ShrinkingStep;
    for (const actor of ranked.slice(0, ranked.indexOf(step.actor))) {
      if (step.handler.actors.includes(actor) && (yield { steps: best.steps.with(index, { ...step, actor }) })) break;
    }
  }
}

/** Removes a step that only passed something on, by giving one party's role to the other before it or after it. */
export function* removeMiddlemen(best: SimplestFailure): Edits {
  for (let removed = 0; removed < best.steps.length - 1; removed++) {
    const { steps } = best;
    const parties = castOf(steps.slice(removed, removed + 1));
    const castings = parties.flatMap((from) => parties.filter((to) => to !== from).map((to) => new Map([[from, to]])));
    const candidates = castings.flatMap((substitution) =>
      [-1, 1].map((side) =>
        steps.map((step, index) => (Math.sign(index - removed) === side ? recast(step, substitution) : step)),
      ),
    );
    for (const candidate of candidates) if (yield { steps: without(candidate, (index) => index === removed) }) break;
  }
}
