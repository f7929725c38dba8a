// What might get a refused call further: a move that writes what it looked for, tokens that it counted, or time.
import type { Attempt } from "../attempt.js";
import type { Achievement } from "../goal.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import { donations } from "./donations.js";
import type { Enabler } from "./enabler.js";
import { mockMoves } from "./mock-moves.js";
import { aimedWaits, USUAL_WAITS } from "./waits.js";
import { writers } from "./writers.js";

export type { Enabler };
export { mockMoves };
export { writersFor } from "./writers.js";

/** So many writers are likelier than a wait that aims at nothing. */
const LIKELY_WRITERS = 2;

/** The likeliest first. @param kept The moves that the state already has. */
export function enablersFor(
  runner: MoveRunner,
  attempt: Attempt,
  achieved: readonly Achievement[],
  kept: readonly Move[],
): Enabler[] {
  const { readsClock } = attempt.operands;
  const writing = writers(runner, attempt, achieved, kept);
  return [
    ...(readsClock ? aimedWaits(runner, attempt) : []),
    ...donations(runner, attempt),
    ...writing.slice(0, LIKELY_WRITERS),
    ...(readsClock ? USUAL_WAITS : []),
    ...writing.slice(LIKELY_WRITERS),
    ...mockMoves(runner, attempt, "borrower").map((move, at) => ({ id: `mode ${at}`, moves: [move] })),
  ];
}
