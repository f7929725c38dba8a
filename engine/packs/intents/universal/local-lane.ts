// A fill that needs no deposit meets a refund of its order only if that can be deposited for this very chain.
import { FEW_TRIES, type LaneBuilder } from "./lanes.js";
import type { Slot } from "./layout.js";
import { type Lane, type Move, openerOf, slotsOf } from "./model.js";
import type { Candidate } from "./orders.js";
import { fixed, THE_SOLVER } from "./sources.js";
import { fit, isSame } from "./values.js";

/** A fill that would succeed anyway may be of quite another order. */
function isOfSameOrder(fill: Move, ownChains: readonly unknown[]): boolean {
  const deposit = openerOf(fill.lane);
  const known = [...deposit.honest.values.values(), ...deposit.honest.effect.outputs.map(({ value }) => value)];
  const isAmong = (path: string, values: readonly unknown[]): boolean =>
    values.some((it) => isSame(it, fill.honest.values.get(path)));
  const slots = slotsOf(fill);
  const ids = slots.filter(({ role }) => role === "uniqueness");
  const sharesType = slots.some(
    ({ record }) => record !== undefined && slotsOf(deposit).some((it) => it.record === record),
  );
  const chains = slots.filter(({ role }) => role === "origin chain" || role === "destination chain");
  // A contract may tell orders apart by all that they hold.
  const isKept = ({ name, path, form, role, record }: Slot): boolean => {
    const namesakes = slotsOf(deposit).filter((it) => it.name === name && it.form.kind === form.kind);
    const isCaller =
      record === undefined && role !== "depositor" && fill.recipe.sources.get(path)?.chosen === THE_SOLVER;
    return (
      namesakes.length === 0 ||
      isCaller ||
      isAmong(
        path,
        namesakes.map((it) => deposit.honest.values.get(it.path)),
      )
    );
  };
  const isBound = ids.every(({ path }) => isAmong(path, known)) && chains.every(({ path }) => isAmong(path, ownChains));
  return (sharesType || ids.length > 0) && isBound && slots.every(isKept);
}

/** @param followers The fills that need no deposit, and the lane's refunds. */
export function localLaneOf(lane: Lane, followers: readonly Candidate[], builder: LaneBuilder): Lane | undefined {
  const { bridge, chains } = builder.setting;
  const move = builder.copy(lane, lane.clock.chosen, true);
  for (const { path, form } of slotsOf(openerOf(lane)).filter(({ role }) => role === "destination chain")) {
    const dial = move.recipe.sources.get(path);
    const own = chains.own.find((it) => fit(it, form, bridge) !== undefined);
    dial?.options.splice(0, Infinity, (dial.chosen = { ...fixed(own), isPinned: true }));
  }
  if (!builder.solved(move, FEW_TRIES)) return undefined;
  const { moves } = move.lane;
  builder.follow(move.lane, followers, FEW_TRIES);
  moves.splice(0, Infinity, ...moves.filter((it) => it.stage !== "fill" || isOfSameOrder(it, chains.own)));
  return moves.some(({ stage }) => stage === "fill") ? move.lane : undefined;
}
