// Rewards and interest may have to pass through several functions that anyone calls now and then. No one of those gets a
// refused call any further, so all of them are called, day after day.
import { referencesIn } from "../../../../contract/set-up-plan.js";
import { days, type Gap, toGap } from "../../../../core/time/gap.js";
import { isLeaf } from "../../../values/index.js";
import { says } from "../../../words/says.js";
import type { Achievement, Approach } from "../goal.js";
import type { MoveRunner } from "../move-runner.js";
import type { Pursuit } from "../pursuit.js";

const ROUNDS = 2;
const MOST_MOVES = 6;
const BETWEEN_ROUNDS = toGap(days(1) + 1, "upkeep");

/** It needs no signature, and is told of no number and no token. */
function isUpkeep({ draft }: MoveRunner, { attempt }: Achievement): boolean {
  const { signers, args, chosen, effects, move } = attempt;
  const isOfAddresses = chosen.parts.every(({ form }) => form.kind === "address" || !isLeaf(form));
  const namesToken = referencesIn(args).some(({ name }) => draft.assets.includes(name));
  const isRoutine = effects.changedState && !says(move.form.name, "disruptive", "exit");
  return signers.length === 0 && isOfAddresses && !namesToken && isRoutine;
}

/** Undefined unless that gets the call further. The ledger must be at the trail's end. */
export function approachByUpkeep(
  runner: MoveRunner,
  pursuit: Pursuit,
  { route, attempt }: Approach,
  achieved: readonly Achievement[],
): Approach | undefined {
  const read = new Set(attempt.lookups.map(({ contract }) => contract));
  const upkeep = achieved.filter((it) => isUpkeep(runner, it)).slice(0, MOST_MOVES);
  const isRelevant = upkeep.some((it) => read.has(it.attempt.effects.contract));
  if (upkeep.length < 2 || !isRelevant || attempt.effects.error?.kind === "panic") return undefined;
  return runner.branch(() => {
    const played = runner.playSome(route);
    const roundAfter = (gap: Gap | undefined): void => {
      let pending = gap;
      for (const {
        attempt: { move },
      } of upkeep) {
        const [kept] = runner.playSome([{ ...move, gap: pending }]);
        if (kept) played.push(kept);
        if (kept) pending = undefined;
      }
    };
    roundAfter(undefined);
    for (let round = 0; round < ROUNDS; round++) roundAfter(BETWEEN_ROUNDS);
    const further = pursuit.retry(attempt, attempt.move.gap, false);
    return further && { route: played, attempt: further };
  });
}
