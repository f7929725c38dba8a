// How much of the code a search had reached as its cases went by.
import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { counted, grouped, percentOf } from "../engine/wording/text.js";
import { Room } from "./controls.js";

const WIDEST = 720;
const HEIGHT = 130;
const LEFT = 44;
const TOP = 8;
const BOTTOM = HEIGHT - 24;

/** A case, and the blocks that had been reached by its end. */
export type GrowthPoint = readonly [number, number];

interface Props {
  readonly points: readonly GrowthPoint[];
  readonly cases: number;
  readonly blocks: number;
}

export function GrowthChart({ points, cases, blocks }: Props): JSX.Element | null {
  const width = Math.min(useContext(Room), WIDEST);
  const [, reached] = points.at(-1) ?? [];
  if (reached === undefined || cases < 2 || blocks === 0) return null;
  const right = width - 2;
  const x = scaleLinear([0, cases], [LEFT, right]).clamp(true);
  const y = scaleLinear([0, blocks], [BOTTOM, TOP]).clamp(true);
  const steps = points.map(([at, count], index) => {
    const [across, up] = [x(at), y(count)].map(Math.round);
    return index === 0 ? `M${across} ${up}` : `H${across}V${up}`;
  });
  const summary = `${percentOf(reached, blocks)} of ${counted(blocks, "block")} after ${counted(cases, "case")}`;
  return (
    <figure class="growth">
      <figcaption>
        <b>Code reached</b>: {summary}
      </figcaption>
      <svg width={width} viewBox={`0 0 ${width} ${HEIGHT}`} role="img" aria-label={`Code reached: ${summary}`}>
        {[0, 50, 100].map((percent) => (
          <>
            <path class="grid" d={`M${LEFT} ${y((blocks * percent) / 100)}H${right}`} />
            <text class="quiet end" x={LEFT - 6} y={y((blocks * percent) / 100) + 4}>
              {percent}%
            </text>
          </>
        ))}
        <path class="series" d={`${steps.join("")}H${right}`} />
        <text class="quiet start" x={LEFT} y={HEIGHT - 6}>
          start
        </text>
        <text class="quiet end" x={right} y={HEIGHT - 6}>
          case {grouped(cases)}
        </text>
      </svg>
    </figure>
  );
}
