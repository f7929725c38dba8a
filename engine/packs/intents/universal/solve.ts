// Finds how to make one function's honest call.
import type { Deed, Dial, Lane, Move, Setting, Timing } from "./model.js";
import { dialOf, isOpener, openerOf } from "./model.js";
import type { Layout } from "./layout.js";
import { deadlineSlots } from "./perform.js";
import { type Cue, honestPath, lastOf, rehearse } from "./rehearsal.js";
import { search, type Trial } from "./search.js";
import { type Purpose, recipeFor } from "./sources.js";

/** A call that configures the contract. One that an honest call needs becomes part of set-up. */
export interface Preparation {
  readonly move: Move;
  readonly isNeeded: Dial<boolean>;
}

const [HOUR, DAY] = [3600, 86_400];
export const TERMS = [HOUR, 2 * HOUR, 600, DAY, 2 * DAY, 60, 30 * DAY];
const EARLY = [0, 60, 600].map((seconds): Timing => ({ from: "opening", seconds }));
export const LATE = [0, HOUR, DAY, 7 * DAY, 31 * DAY].map((seconds): Timing => ({ from: "deadline", seconds }));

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

/** An order of their own keeps them out of every story. */
export const preparing = (preparations: readonly Preparation[]): Cue[] =>
  preparations.filter(({ isNeeded }) => isNeeded.chosen).map(({ move }, at) => ({ move, order: 1000 + at }));

/** A contract may answer a call that it ignores with success. */
export const didSomething = ({ effect }: Deed): boolean => !effect.error && effect.changedState;

export interface Effort {
  readonly preparations: readonly Preparation[];
  readonly mostTries: number;
  /** Dials to leave alone. */
  readonly held?: readonly Dial[];
}

/** On success the move has its honest deed. */
export function solve(move: Move, { bridge }: Setting, { preparations, mostTries, held = [] }: Effort): Trial {
  const path = (): Cue[] => [...preparing(preparations), ...honestPath(move)];
  const [opener, solved] = [openerOf(move.lane), move.lane.moves.filter((it) => it !== move)];
  // Only a later call shows which hash, or which party, the opening should have had.
  const shared = move === opener ? [] : dialsOf(opener);
  const before = shared.map(({ chosen }) => chosen);
  const again = (it: Move): Deed | undefined => lastOf(bridge, [...preparing(preparations), ...honestPath(it)]);
  const isUnchanged = (): boolean => shared.every(({ chosen }, at) => chosen === before[at]);
  const spoilsNothing = (): boolean => isUnchanged() || solved.map(again).every((deed) => deed && didSomething(deed));
  const attempt = (withOperands: boolean): Trial => {
    const cues = path();
    let operands: Trial["operands"];
    const takes = rehearse(bridge, cues, ({ effect, move: { name }, args }) => {
      if (withOperands && effect.progress > 0) operands = bridge.operands(name, args);
    });
    const deed = takes.at(-1)?.deed as Deed;
    // Counted from the end, as preparations and a prelude come and go.
    return {
      deed,
      operands,
      depth: takes.length - cues.length,
      isSuccess: takes.length === cues.length && didSomething(deed) && spoilsNothing(),
    };
  };
  const switches = preparations.map(({ isNeeded }) => isNeeded).filter(({ options }) => options.length > 1);
  const dials = [...dialsOf(move), ...switches, ...shared].filter((it) => !held.includes(it));
  const leaps = switches.length > 0 ? [switches.map((dial) => [dial, true] as const)] : [];
  const trial = search({ bridge, dials, leaps, attempt, mostTries });
  if (!trial.isSuccess) return trial;
  move.honest = trial.deed;
  for (const it of isUnchanged() ? [] : solved) it.honest = again(it) ?? it.honest;
  if (move.recipe.layout.payload) {
    const junk = { ...bridge, encode: (): Uint8Array => Buffer.alloc(8, 0xff) };
    const last = lastOf(junk, path());
    move.readsPayload = !last || !didSomething(last);
  }
  return trial;
}
