import { isParticipant, type Participant } from "../chain/participant.js";
import type { Step } from "../search/step.js";
import type { Suite } from "../suite/suite.js";
import { leavesOf } from "./leaves.js";

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

/** Actors in the order in which handlers list them. */
export function rankedActors(suite: Suite): Participant[] {
  return [...new Set(suite.handlers.flatMap((handler) => handler.actors))];
}

/** What a reader has to take in, the most costly first. Within a list, earlier steps count first. */
function burdenOf(steps: readonly Step[], ranked: readonly Participant[]): bigint[] {
  const leaves = steps.flatMap((step) => [step.actor, ...leavesOf(step.args ?? {}).values()]);
  const gaps = steps.map(({ gap }) => BigInt(gap.ledgers + gap.seconds));
  const actors = leaves
    .filter(isParticipant)
    .map((it) => BigInt(ranked.includes(it) ? ranked.indexOf(it) : ranked.length));
  const numbers = leaves.flatMap((it) =>
    typeof it === "bigint" || Number.isSafeInteger(it) ? [magnitude(BigInt(it as bigint | number))] : [],
  );
  const total = (values: readonly bigint[]): bigint => values.reduce((sum, value) => sum + value, 0n);
  const list = (values: readonly bigint[]): bigint[] => [BigInt(values.length), ...values];
  return [
    [BigInt(steps.length)],
    [total(gaps), ...gaps],
    steps.map(({ handler }) => BigInt(handler.id)),
    [BigInt(leaves.length)],
    // An actor is simpler than an address that is spelled out.
    [BigInt(leaves.filter((it) => typeof it === "string").length)],
    [BigInt(new Set(actors).size), ...list(actors)],
    [total(numbers), ...list(numbers)],
  ].flat();
}

/**
 * The one meaning of "simpler": fewer steps, then less waiting, then handlers in the order of their declaration, then
 * fewer values, then fewer strings, then fewer and earlier actors, then smaller numbers. It is negative when `left` is
 * the simpler. Of strings, bytes and choices only their arbitrary knows which is simpler, so they compare as equal here.
 */
export function compareSimplicity(left: readonly Step[], right: readonly Step[], suite: Suite): number {
  const ranked = rankedActors(suite);
  const ours = burdenOf(left, ranked);
  const theirs = burdenOf(right, ranked);
  const at = ours.findIndex((burden, index) => burden !== theirs[index]);
  return at < 0 ? 0 : (ours[at] as bigint) < (theirs[at] as bigint) ? -1 : 1;
}
