// All that is worked out before the first case.
import type { Bridge } from "./adapter.js";
import { type Gate, gateOf } from "./gates.js";
import type { Move, Twist } from "./model.js";
import type { Recovery } from "./recover.js";
import { type Template, templatesOf } from "./templates.js";
import { twistsOf } from "./twists.js";

export interface Analysis extends Recovery {
  readonly bridge: Bridge;
  readonly moves: readonly Move[];
  readonly twists: ReadonlyMap<Move, readonly Twist[]>;
  /** For each fill. An open one has none. */
  readonly gates: ReadonlyMap<Move, Gate | undefined>;
  readonly templates: readonly Template[];
}

export function analyse(recovery: Recovery, bridge: Bridge): Analysis {
  const moves = recovery.lanes.flatMap((lane) => lane.moves);
  const twists = new Map(moves.map((move) => [move, twistsOf(move, bridge)]));
  const fills = moves.filter(({ stage, lane }) => stage === "fill" && !lane.isLocal);
  const gates = new Map(fills.map((move) => [move, gateOf(move, bridge)]));
  const templates = templatesOf(recovery, { bridge, twists, isGated: (move) => gates.get(move) !== undefined });
  return { ...recovery, bridge, moves, twists, gates, templates };
}
