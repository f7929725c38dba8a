// Works out all of a bridge's lanes.
import type { Bridge } from "./adapter.js";
import { conductOf, isSettlement, paymentOf } from "./behaviour.js";
import { readingOf, timeDoubtOf } from "./calibration.js";
import { type Choices, LaneBuilder } from "./lanes.js";
import { localLaneOf } from "./local-lane.js";
import { type Deed, type Lane, type Move, openerOf, type Setting } from "./model.js";
import { type Candidate, followersAmong, mayOpen } from "./orders.js";

export interface Stuck {
  readonly candidate: Candidate;
  /** The refusal that got furthest. There is none if no order could be opened for it. */
  readonly deed: Deed | undefined;
}

export interface Recovery {
  readonly candidates: readonly Candidate[];
  readonly lanes: readonly Lane[];
  /** The functions that look like part of an order's life, and that no call got through. */
  readonly stuck: readonly Stuck[];
  /** The calls that were added to set-up. */
  readonly prepared: readonly Deed[];
  /** For each function that a call got through: why it is classed as it is. */
  readonly reasons: ReadonlyMap<string, string>;
}

const MOST_ON_TRIAL = 3;

/** One with no telling name counts only if it could move tokens. */
const matters = ({ named, takesOrder, layouts }: Candidate): boolean =>
  named !== undefined || takesOrder || layouts[0].entry.callsOthers;

export function recover(candidates: readonly Candidate[], setting: Setting, choices: Choices): Recovery {
  const builder = new LaneBuilder(candidates, setting, choices);
  const { bridge } = setting;
  const candidatesFor = (moves: readonly Move[]): Candidate[] =>
    candidates.filter(({ name }) => moves.some((it) => it.name === name));
  // A deposit shows best which chain is this one.
  const openers = candidates
    .filter(mayOpen)
    .sort((left, right) => Number(left.named === "fill") - Number(right.named === "fill"));
  const opened = openers.flatMap((it) => builder.open(it, it.named === "fill" ? "fill" : "deposit") ?? []);
  const followers = followersAmong(candidates.filter((it) => !candidatesFor(opened.map(openerOf)).includes(it)));
  const lanes = opened.map((lane) => builder.calibrate(lane, openerOf(lane).stage === "deposit" ? followers : []));
  const fills = lanes.map(openerOf).filter(({ stage }) => stage === "fill");
  if (fills.length > 0) {
    for (const lane of [...lanes]) {
      const refunds = lane.moves.filter(({ stage }) => stage === "refund");
      const local = refunds.length > 0 && localLaneOf(lane, candidatesFor([...fills, ...refunds]), builder);
      if (local) lanes.push(local);
    }
  }

  const moves = lanes.flatMap((lane) => lane.moves);
  const isGiven = (move: Move): boolean => candidatesFor([move])[0]?.given !== undefined;
  for (const move of moves.filter((it) => !isGiven(it) && isSettlement(it, moves, bridge))) move.stage = "settlement";
  for (const lane of lanes) {
    const isUsed = (move: Move): boolean =>
      move.stage !== "step" || lane.moves.some((it) => it.prelude.chosen === move);
    lane.moves.splice(0, Infinity, ...lane.moves.filter(isUsed));
    if (!choices.clock && !readingOf(lane, bridge).isExact) lane.timeDoubt = timeDoubtOf(lane, bridge);
  }
  const reasons = new Map(moves.toReversed().map((it) => [it.name, isGiven(it) ? "the suite says so" : conductOf(it)]));
  const stuck = [...new Set([...openers, ...followers])]
    .filter((it) => matters(it) && !reasons.has(it.name))
    .map((candidate) => ({ candidate, deed: builder.refusals.get(candidate.name) }));
  const fillCount = candidates.filter(
    ({ name, named }) => named === "fill" || moves.some((it) => it.name === name && it.stage === "fill"),
  ).length;
  for (const move of moves) move.mayOnlyReserve = fillCount > 1 && paymentOf(move.honest, bridge) === "none";
  return { candidates, lanes, stuck, prepared: builder.preparations.made, reasons };
}

/** Where no name suggests a deadline, tries as one each number that is not known to be something else. */
export function withDeadline(first: Recovery, bridge: Bridge, again: (onTrial: string) => Recovery): Recovery {
  const slots = first.candidates.filter(mayOpen).flatMap(({ layouts }) => layouts[0].slots);
  if (slots.some(({ role }) => role === "deadline") || first.lanes.some((it) => openerOf(it).honest.deadlines))
    return first;
  const unknown = slots.filter(
    ({ role, form, why }) => form.kind === "integer" && why !== "the suite" && (role === "other" || role === "moment"),
  );
  for (const name of [...new Set(unknown.map((it) => it.name))].slice(0, MOST_ON_TRIAL)) {
    const recovery = again(name);
    if (recovery.lanes.some((lane) => readingOf(lane, bridge).isExact)) return recovery;
  }
  return first;
}
