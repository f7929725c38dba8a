// Some functions work only once things have gone wrong, as a liquidation does. So all is borrowed, and prices move.
import { withOperands } from "../../../solver/index.js";
import { isWhole } from "../../../state/index.js";
import type { Attempt } from "../attempt.js";
import { mockMoves, writersFor } from "../enablers/index.js";
import type { Achievement, Approach } from "../goal.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import type { Pursuit } from "../pursuit.js";
import { maximized } from "../refine.js";

const SHOCK = 8n;
const MOST_FEEDS = 2;
const YEAR = { ledgers: 6_307_200, seconds: 31_536_000 };

/** A setting of another contract, which the call reads: each is tried with its first large number far up and far down. */
function feedShocks(attempt: Attempt, achieved: readonly Achievement[]): Move[] {
  const feeds = writersFor(attempt, achieved)
    .map(({ writer }) => writer)
    .filter(({ kind, attempt: { move } }) => kind === "setting" && move.contract !== attempt.move.contract);
  return feeds
    .flatMap(({ attempt: { move, chosen } }) => {
      const price = chosen.parts.find(
        ({ form, value }) => form.kind === "integer" && form.max > 2n ** 64n && isWhole(value),
      );
      return price ? { move, id: price.id, value: price.value as bigint } : [];
    })
    .slice(0, MOST_FEEDS)
    .flatMap(({ move, id, value }) =>
      [value * SHOCK, value / SHOCK].map((it) => ({ ...move, assignment: withOperands(move.assignment, [[id, it]]) })),
    );
}

/** Undefined if no extreme gets the call further. The ledger must be at the trail's end. */
export function approachByExtremes(
  runner: MoveRunner,
  pursuit: Pursuit,
  { route, attempt }: Approach,
  achieved: readonly Achievement[],
): Approach | undefined {
  const loans = writersFor(attempt, achieved)
    .filter(({ writer }) => writer.kind === "loan")
    .slice(0, 1);
  const shocks = [...mockMoves(runner, attempt, "oracle"), ...feedShocks(attempt, achieved)];
  if (loans.length === 0 && shocks.length === 0) return undefined;
  return runner.branch(() => {
    const stretched = runner.playSome(route);
    for (const { writer } of loans) {
      if (!runner.probe(writer.attempt.move).tookEffect) stretched.push(...runner.playSome(writer.enablers));
      stretched.push(...runner.playSome([maximized(runner, writer.attempt.move) ?? []].flat()));
    }
    const before = runner.probe(attempt.move).traced();
    if (before.tookEffect) return { route: stretched, attempt: before };
    let best: Approach | undefined;
    for (const shock of [...shocks, undefined]) {
      const found = runner.branch((): Approach | undefined => {
        const played = shock ? runner.playSome([{ ...shock, isExtreme: true }]) : [];
        const further = pursuit.retry(before, shock ? attempt.move.gap : YEAR);
        return further && { route: [...stretched, ...played], attempt: further };
      });
      if (found?.attempt.tookEffect) return found;
      if (found && (!best || found.attempt.isFurtherThan(best.attempt))) best = found;
    }
    return best;
  });
}
