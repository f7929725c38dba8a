// Tells what a deadline's number means, by where the contract's answers change.
import type { Bridge } from "./adapter.js";
import { tookEffect } from "./behaviour.js";
import { CLOCKS, inUnits } from "./clocks.js";
import { isOpener, type Lane, type Move, openerOf } from "./model.js";
import { deadlineSlots } from "./perform.js";
import { type Cue, lastOf, leadUpTo, nearDeadline } from "./rehearsal.js";
import { isSame } from "./values.js";
import { says } from "../../../infer/words/says.js";

const FAR = 20 * 365 * 86_400;

/** Whether a call is accepted one unit before its deadline, at it, and one unit after. */
export type Edge = readonly [boolean, boolean, boolean];

/** Undefined if no deadline bears on it. */
export function cuesNear(move: Move, offset: number, which = move.heeds): Cue[] | undefined {
  const { lane, stage } = move;
  if (!openerOf(lane).honest.deadlines || stage === "step") return undefined;
  if (!isOpener(move)) return [...leadUpTo(move), { move, order: 1, wait: nearDeadline(which, offset) }];
  // A span of time cannot have passed.
  return deadlineSlots(move).length === 0 || CLOCKS[lane.clock.chosen].isRelative
    ? undefined
    : [{ move, order: 1, due: 0 - offset }];
}

function isAccepted(bridge: Bridge, cues: readonly Cue[] | undefined): boolean {
  const deed = cues && lastOf(bridge, cues);
  return deed !== undefined && tookEffect(deed);
}

export function edgeOf(move: Move, bridge: Bridge, which = move.heeds): Edge | undefined {
  const at = (offset: number): boolean => isAccepted(bridge, cuesNear(move, offset, which));
  return cuesNear(move, 0) && [at(-1), at(0), at(1)];
}

const isSharp = (edge: Edge | undefined): boolean => edge !== undefined && edge[0] !== edge[2];

/** Where an order has several deadlines and none is named for the fill, a function may have the last for its own. */
export function findHeeded(move: Move, bridge: Bridge): void {
  const opener = openerOf(move.lane);
  const { deadlines } = opener.honest;
  const isFree = move.stage === "refund" || !deadlineSlots(opener).some(({ name }) => says(name, "fill"));
  if (!isOpener(move) && isFree && deadlines?.fill.at !== deadlines?.last.at && isSharp(edgeOf(move, bridge, "last")))
    move.heeds = "last";
}

export interface Reading {
  /** Whether some answer changes exactly at the deadline, which no wrong clock would show. */
  readonly isExact: boolean;
  /** To choose among clocks, where none is exact. */
  readonly support: number;
}

export function readingOf(lane: Lane, bridge: Bridge): Reading {
  const edges = lane.moves.map((move) => [move, edgeOf(move, bridge)] as const);
  const { deadlines, effect } = openerOf(lane).honest;
  const isEchoed =
    CLOCKS[lane.clock.chosen].isRelative && effect.outputs.some(({ value }) => isSame(value, deadlines?.fill.at));
  const guards = edges.filter(([{ stage }, edge]) => edge && !edge[stage === "refund" ? 0 : 2]).length;
  return {
    isExact: edges.some(([, edge]) => isSharp(edge)),
    support: lane.moves.length * 10 + guards + Number(isEchoed) * 5,
  };
}

/** With no exact edge, a call that is out of time proves something only if it is accepted far out of time too. */
export function timeDoubtOf(lane: Lane, bridge: Bridge): string | undefined {
  const { deadlines } = openerOf(lane).honest;
  const unsure = lane.moves.find((move) => {
    if (!deadlines || isOpener(move) || move.stage === "settlement") return false;
    if (move.stage === "refund")
      return isAccepted(bridge, cuesNear(move, -1)) && !isAccepted(bridge, [...leadUpTo(move), { move, order: 1 }]);
    return (
      isAccepted(bridge, cuesNear(move, 1)) && !isAccepted(bridge, cuesNear(move, inUnits(FAR, deadlines.fill.unit)))
    );
  });
  return unsure && `${unsure.name} heeds the time, but not at the deadline as it was read. Set \`clock\` in a suite.`;
}
