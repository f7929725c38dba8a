// A step names an order by its number, and its call is bound to that order's earlier calls when it is played. So it
// means the same when steps before it are removed, or a fix changes how ids are made.
import { addressOf, fc, type Participant, type SequenceStep } from "../../../core/index.js";
import type { Analysis } from "./analysis.js";
import { CLOCKS, inUnits } from "./clocks.js";
import { type Act, type History, isOpener, type Move, storyOf } from "./model.js";
import { deadlineSlots, usualDue } from "./perform.js";
import type { Take } from "./rehearsal.js";
import { LONGEST_TERM, rivalCanCall } from "./scripts.js";

export interface StepArgs {
  readonly order: number;
  /** For a new order: its deadline, in seconds or ledgers from now. */
  readonly due?: number;
  /** For a new order: whether it is to be filled on this chain. */
  readonly local?: boolean;
  readonly tamper?: string;
}

const ORDERS = [1, 2, 3];
/** A deadline of zero may mean none, and a ledger's number starts low. */
const MOST_OVERDUE = 500;

function callerOf({ honest, stage }: Move, { bridge }: Analysis): Participant {
  const { depositor, solver } = bridge.parties;
  const everyone = [...Object.values(bridge.parties), ...bridge.admins];
  const signers = everyone.filter((it) => honest.effect.signers.includes(addressOf(it)));
  const usual = stage === "deposit" || stage === "refund" ? depositor : solver;
  return signers.includes(usual) ? usual : (signers[0] ?? usual);
}

export function actorsOf(moves: readonly Move[], analysis: Analysis): Participant[] {
  const rival = moves.some(rivalCanCall) ? [analysis.bridge.parties.solver, analysis.bridge.parties.rival] : [];
  return [...new Set([...moves.map((move) => callerOf(move, analysis)), ...rival])];
}

/** @param moves Those of one function. It gives nothing if the order is not one that the function could be for. */
export function actOf(
  moves: readonly Move[],
  actor: Participant,
  args: StepArgs,
  history: History,
  analysis: Analysis,
): Act | undefined {
  const [opening] = storyOf(history, args.order);
  const move = moves.find((it) =>
    opening ? it.lane === opening.move.lane : isOpener(it) && it.lane.isLocal === (args.local ?? false),
  );
  const twist = move && analysis.twists.get(move)?.find(({ name }) => name === args.tamper);
  const isRepeat = move && opening && isOpener(move);
  if (!move || (args.tamper !== undefined && (!twist || isRepeat)) || (isRepeat && opening.twist)) return undefined;
  return {
    move,
    order: args.order,
    due: opening ? undefined : args.due,
    twist,
    byRival: actor === analysis.bridge.parties.rival,
  };
}

export function stepOf({ deed, gap }: Take, analysis: Analysis, isNew: boolean): SequenceStep {
  const { move, order, due, twist, byRival } = deed;
  const terms = isNew ? { ...(due !== undefined && { due }), ...(move.lane.isLocal && { local: true }) } : {};
  return {
    handler: move.name,
    actor: byRival ? analysis.bridge.parties.rival : callerOf(move, analysis),
    args: { order, ...terms, ...(twist && { tamper: twist.name }) },
    after: gap,
  };
}

function dues(move: Move): fc.Arbitrary<number> {
  const { unit, isRelative } = CLOCKS[move.lane.clock.chosen];
  const min = isRelative ? 0 : -MOST_OVERDUE;
  const max = inUnits(LONGEST_TERM, unit);
  return fc.oneof(fc.integer({ min, max: usualDue(move.lane) }), fc.integer({ min, max }));
}

export function argumentsFor(moves: readonly Move[], history: History, analysis: Analysis): fc.Arbitrary<StepArgs> {
  const openings = ORDERS.map((order) => ({ order, opening: storyOf(history, order)[0] }));
  const record = (
    orders: readonly { order: number }[],
    more: Record<string, fc.Arbitrary<unknown>> = {},
  ): fc.Arbitrary<StepArgs>[] =>
    orders.length > 0
      ? [fc.record({ order: fc.constantFrom(...orders.map(({ order }) => order)), ...more }, { noNullPrototype: true })]
      : [];
  const kinds = moves.flatMap((move) => {
    const names = analysis.twists.get(move)?.map(({ name }) => name) ?? [];
    const own = openings.filter(
      ({ opening }) => opening?.move.lane === move.lane && !(isOpener(move) && opening.twist),
    );
    const fresh = isOpener(move) ? openings.filter(({ opening }) => !opening) : [];
    const local: Record<string, fc.Arbitrary<unknown>> = move.lane.isLocal ? { local: fc.constant(true) } : {};
    return [
      ...record(own),
      ...record(fresh, local),
      ...(deadlineSlots(move).length > 0 ? record(fresh, { due: dues(move), ...local }) : []),
      ...(names.length > 0 ? record(isOpener(move) ? fresh : own, { tamper: fc.constantFrom(...names) }) : []),
    ];
  });
  fc.pre(kinds.length > 0);
  return fc.oneof(...kinds);
}
