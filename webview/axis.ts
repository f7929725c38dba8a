import { scaleLinear } from "d3-scale";
import type { StepReport } from "../engine/protocol/report.js";

/** A gap of more ledgers than this is drawn shorter than it is, with a break. */
export const LONGEST_TRUE_GAP = 4;
const LEAST_WIDTH = 3;

/** In pixels, for a label in bold. A static page cannot measure its text, so this errs on the wide side. */
export const CHARACTER_WIDTH = 8;

/** The room that the longest of some labels needs, so as not to touch its neighbour. */
export const roomFor = (labels: readonly string[]): number =>
  CHARACTER_WIDTH * (1 + labels.reduce((longest, { length }) => Math.max(longest, length), 0));

const widthOf = (ledgers: number): number =>
  LEAST_WIDTH + (ledgers <= LONGEST_TRUE_GAP ? ledgers / 2 : LONGEST_TRUE_GAP / 2 + Math.log10(ledgers));

/** Where the starting state and then each step lie between two edges. */
export function positionsOf(steps: readonly StepReport[], left: number, right: number): number[] {
  let total = 0;
  const offsets = [0, ...steps.map(({ gap }) => (total += widthOf(gap.ledgers)))];
  const scale = scaleLinear([0, total || 1], [left, right]);
  return offsets.map((offset) => Math.round(scale(offset) * 10) / 10);
}

/** Which positions have room for a label. The favoured one always has. */
export function labelled(positions: readonly number[], room: number, favoured = positions.length - 1): Set<number> {
  const chosen = new Set([favoured]);
  const reserved = positions[favoured] ?? Infinity;
  let edge = Infinity;
  for (let at = positions.length - 1; at >= 0; at--) {
    const position = positions[at] ?? 0;
    if (edge - position < room || Math.abs(position - reserved) < room) continue;
    chosen.add(at);
    edge = position;
  }
  return chosen;
}
