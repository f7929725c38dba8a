import type { JSX } from "preact";
import type { Controls } from "./controls.js";

interface Props {
  /** Of the starting state, and then of each step. */
  readonly positions: readonly number[];
  readonly top: number;
  readonly bottom: number;
  readonly controls: Controls | undefined;
}

const OVERHANG = 18;

/** Lies under a drawing: a band for the selected step, and for each step the area in which a click means it. */
export function StepPicker({ positions, top, bottom, controls }: Props): JSX.Element | null {
  if (!controls) return null;
  const cursor = positions[controls.selected + 1] ?? 0;
  const height = bottom - top;
  return (
    <>
      <rect class="cursor" x={cursor - 13} y={top} width="26" height={height} rx="4" />
      {positions.slice(1).map((x, step) => {
        const from = ((positions[step] ?? x) + x) / 2;
        const to = ((positions[step + 2] ?? x + 2 * OVERHANG) + x) / 2;
        return (
          <rect
            class="pick"
            x={from}
            y={top}
            width={to - from}
            height={height}
            onClick={() => controls.openStep(step)}
          />
        );
      })}
    </>
  );
}
