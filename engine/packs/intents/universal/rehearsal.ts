// Plays some calls on a ledger that is then thrown away.
import type { Gap, Now } from "../../../core/index.js";
import type { Bridge } from "./adapter.js";
import { gapOf, gapUntil, inUnits } from "./clocks.js";
import { type Act, type Deadlines, type Deed, type History, isOpener, type Move, openerOf, storyOf } from "./model.js";
import { perform } from "./perform.js";

/** Works out a gap from the story of an order. */
export type Wait = (story: History, now: Now) => Gap;

export interface Cue extends Act {
  readonly wait?: Wait;
}

export interface Take {
  readonly deed: Deed;
  readonly gap: Gap;
}

const AT_ONCE: Gap = { ledgers: 0, seconds: 0 };

/**
 * It stops at the first that is refused.
 * @param finish Runs on the state before that one, or after the last.
 */
export function rehearse(bridge: Bridge, cues: readonly Cue[], finish?: (last: Deed) => void): Take[] {
  const takes: Take[] = [];
  const play = (): void => {
    const cue = cues[takes.length];
    const history = takes.map(({ deed }) => deed);
    const last = history.at(-1);
    if (!cue || last?.effect.error) return last && finish?.(last);
    const { wait, ...act } = cue;
    const gap = wait?.(storyOf(history, act.order), bridge.now()) ?? AT_ONCE;
    bridge.excursion(gap, () => {
      takes.push({ deed: perform(bridge, act, history), gap });
      play();
    });
  };
  play();
  return takes;
}

/** The last cue's call, unless one before it was refused. */
export const lastOf = (bridge: Bridge, cues: readonly Cue[]): Deed | undefined =>
  rehearse(bridge, cues)[cues.length - 1]?.deed;

export const nearDeadline =
  (which: keyof Deadlines, offset: number): Wait =>
  ([opening], now) =>
    opening?.deadlines ? gapUntil(opening.deadlines[which], offset, now) : AT_ONCE;

const usualWait =
  ({ timing, lane }: Move): Wait =>
  ([opening], now) => {
    const { from, seconds } = timing.chosen;
    if (!opening) return AT_ONCE;
    if (from === "opening") return gapUntil({ unit: "seconds", at: opening.now.timestamp }, seconds, now);
    const deadline = opening.deadlines?.[from];
    return deadline
      ? gapUntil(deadline, inUnits(seconds, deadline.unit) + 1, now)
      : gapOf(lane.term.chosen + seconds, "seconds");
  };

/** The honest calls that must come before a move. */
export function leadUpTo(move: Move, order = 1, opening: Partial<Act> = {}): Cue[] {
  if (isOpener(move)) return [];
  const prelude = move.prelude.chosen;
  return [{ move: openerOf(move.lane), order, ...opening }, ...(prelude ? [honestCue(prelude, order)] : [])];
}

export const honestCue = (move: Move, order = 1): Cue => ({ move, order, wait: usualWait(move) });

export const honestPath = (move: Move): Cue[] => [...leadUpTo(move), honestCue(move)];
