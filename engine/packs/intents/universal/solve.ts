// Finds how to make one function's honest call.
import type { Bridge } from "./adapter.js";
import type { Deed, Dial, Lane, Move, Setting, Timing } from "./model.js";
import { dialOf, isOpener, openerOf } from "./model.js";
import type { Layout } from "./layout.js";
import { deadlineSlots } from "./perform.js";
import { honestPath, lastOf, rehearse } from "./rehearsal.js";
import { search, type Trial } from "./search.js";
import { type Purpose, recipeFor } from "./sources.js";

const HOUR = 3600;
const DAY = 86_400;
export const TERMS = [HOUR, 2 * HOUR, 600, DAY, 2 * DAY, 60, 30 * DAY];
const EARLY = [0, 60, 360, 1800].map((seconds): Timing => ({ from: "opening", seconds }));
export const LATE: readonly Timing[] = [
  { from: "last", seconds: 0 },
  { from: "fill", seconds: 0 },
  ...[HOUR, DAY, 7 * DAY, 31 * DAY].map((seconds): Timing => ({ from: "last", seconds })),
];

/** It is not yet among its lane's moves, unless it is the first. */
export function draftMove(
  layout: Layout,
  lane: Lane,
  purpose: Purpose,
  setting: Setting,
  preludes: readonly Move[] = [],
): Move {
  const isFirst = lane.moves.length === 0;
  const move = {
    name: layout.entry.name,
    lane,
    stage: purpose.stage,
    recipe: recipeFor(layout, purpose, setting),
    timing: dialOf(
      "timing",
      isFirst ? EARLY.slice(0, 1) : purpose.stage === "refund" ? [...LATE, ...EARLY] : [...EARLY, ...LATE],
    ),
    prelude: dialOf<Move | undefined>("prelude", [undefined, ...preludes]),
    heeds: isFirst ? "opening" : "fill",
    readsPayload: true,
  } as Move;
  if (isFirst) lane.moves.push(move);
  return move;
}

function dialsOf(move: Move): Dial[] {
  const { recipe, lane, timing, prelude } = move;
  const time = !isOpener(move) ? [timing, prelude] : deadlineSlots(move).length > 0 ? [lane.clock, lane.term] : [];
  return [...new Set(recipe.sources.values()), ...recipe.ways.values(), ...time];
}

/** A contract may answer a call that it ignores with success. */
const didSomething = ({ effect }: Deed): boolean => !effect.error && effect.changedState;

export function succeeds(move: Move, bridge: Bridge): Deed | undefined {
  const deed = lastOf(bridge, honestPath(move));
  return deed && didSomething(deed) ? deed : undefined;
}

/** On success the move has its honest deed. */
export function solve(move: Move, bridge: Bridge, mostTries: number): Trial {
  const opener = openerOf(move.lane);
  const solved = move.lane.moves.filter((it) => it !== move);
  // Only a later call shows which hash, or which party, the opening should have had. The clock is measured apart.
  const shared = move === opener ? [] : dialsOf(opener).filter((dial) => dial !== move.lane.clock);
  const before = shared.map(({ chosen }) => chosen);
  const affected = (): Move[] => (shared.every(({ chosen }, at) => chosen === before[at]) ? [] : solved);
  const attempt = (withOperands: boolean): Trial => {
    const cues = honestPath(move);
    let operands: Trial["operands"];
    const takes = rehearse(bridge, cues, ({ effect, move: { name }, args }) => {
      if (withOperands && effect.progress > 0) operands = bridge.operands(name, args);
    });
    // Counted from the end, as a prelude comes and goes.
    const deed = takes.at(-1)?.deed as Deed;
    const depth = takes.length - cues.length;
    const isSuccess = depth === 0 && didSomething(deed) && affected().every((it) => succeeds(it, bridge));
    return { deed, operands, depth, isSuccess };
  };
  const trial = search({ bridge, dials: [...dialsOf(move), ...shared], attempt, mostTries });
  if (!trial.isSuccess) return trial;
  move.honest = trial.deed;
  for (const it of affected()) it.honest = succeeds(it, bridge) ?? it.honest;
  if (move.recipe.layout.payload)
    move.readsPayload = !succeeds(move, { ...bridge, encode: () => Buffer.alloc(8, 0xff) });
  return trial;
}
