// Some functions work only once things have gone wrong, as a liquidation does. So all is borrowed, and prices move.
import { withOperands } from "../../../solver/index.js";
import type { Attempt } from "../attempt.js";
import { mockMoves, writersFor } from "../enablers/index.js";
import type { Achievement, Approach } from "../goal.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import type { Pursuit } from "../pursuit.js";
import { maximized } from "../refine.js";
import { days, type Gap, hours, toGap } from "../../../../core/time/gap.js";
import { isAmount } from "../move-arguments.js";

const SHOCK = 8n;
const MOST_FEEDS = 1;
const HOUR = toGap(hours(1), "an hour");
const YEAR = toGap(days(365), "a year");

/** A setting of another contract that the call reads, and the first large number in it, which may be a price. */
interface Feed {
  readonly move: Move;
  readonly id: string;
  readonly price: bigint;
}

function feedsOf(attempt: Attempt, achieved: readonly Achievement[]): Feed[] {
  return writersFor(attempt, achieved)
    .filter(({ writer }) => writer.kind === "setting" && writer.attempt.move.contract !== attempt.move.contract)
    .flatMap(
      ({
        writer: {
          attempt: { move, chosen },
        },
      }) => {
        const part = chosen.parts.find(({ form }) => form.kind === "integer" && form.max > 2n ** 64n);
        return part ? { move, id: part.id, price: part.value as bigint } : [];
      },
    )
    .slice(0, MOST_FEEDS);
}

const shocksOf = ({ move, id, price }: Feed): Move[] =>
  [price / SHOCK, price * SHOCK].map((it) => ({ ...move, assignment: withOperands(move.assignment, [[id, it]]) }));

/** Undefined if no extreme gets the call further. The ledger must be at the trail's end. */
export function approachByExtremes(
  runner: MoveRunner,
  pursuit: Pursuit,
  { route, attempt }: Approach,
  achieved: readonly Achievement[],
): Approach | undefined {
  const loan = writersFor(attempt, achieved).find(({ writer }) => writer.kind === "loan")?.writer;
  const feeds = feedsOf(attempt, achieved);
  const shocks = [...mockMoves(runner, attempt, "oracle"), ...feeds.flatMap(shocksOf)];
  if (!loan && shocks.length === 0) return undefined;
  return runner.branch(() => {
    const stretched = runner.playSome(route);
    const isReady = !loan || runner.probe(loan.attempt.move).tookEffect;
    if (!isReady) stretched.push(...runner.playSome(loan.route));
    stretched.push(...runner.playSome([(loan && maximized(runner, loan.attempt.move)) ?? []].flat()));
    const before = runner.probe(attempt.move).traced();
    if (before.tookEffect) return { route: stretched, attempt: before };

    const after = (moves: readonly Move[], gap: Gap | undefined): Approach | undefined =>
      runner.branch(() => {
        const played = runner.playSome(moves.map((it) => ({ ...it, isExtreme: true })));
        const further = pursuit.retry(before, gap, false);
        return further && { route: [...stretched, ...played], attempt: further };
      });
    // Interest takes time, and a given feed must then be brought up to date.
    const [feed] = feeds;
    const extremes = [
      ...shocks.map((shock) => () => after([shock], attempt.move.gap)),
      () => (feed ? after([{ ...feed.move, gap: YEAR }], undefined) : after([], YEAR)),
    ];
    let best: Approach | undefined;
    for (const reach of extremes) {
      const found = reach();
      if (found?.attempt.tookEffect) return found;
      if (found && (!best || found.attempt.isFurtherThan(best.attempt))) best = found;
    }
    return best;
  });
}

/**
 * What could be done only at an extreme is done late and in full, as when a sale of collateral leaves a debt behind.
 * Undefined unless that gets the call further. The ledger must be at the trail's end.
 */
export function approachByAftermath(
  runner: MoveRunner,
  pursuit: Pursuit,
  { attempt }: Approach,
  achieved: readonly Achievement[],
): Approach | undefined {
  const movesTokens = ({ attempt: { chosen } }: Achievement): boolean =>
    chosen.parts.some((it) => isAmount(it.form, it.place.name));
  const writer = writersFor(attempt, achieved).find(
    (it) => it.writer.route.some(({ isExtreme }) => isExtreme) && movesTokens(it.writer),
  )?.writer;
  if (!writer) return undefined;
  return runner.branch(() => {
    const played = runner.playSome(writer.route);
    const whole = runner.playSome([maximized(runner, { ...writer.attempt.move, gap: HOUR }) ?? []].flat());
    const further = whole.length > 0 ? pursuit.retry(attempt, undefined) : undefined;
    return further && { route: [...played, ...whole], attempt: further };
  });
}
