import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { Finding } from "../engine/protocol/report.js";
import { labelled, positionsOf, roomFor } from "./axis.js";
import { useControls } from "./controls.js";
import { Marker } from "./marker.js";
import { StepPicker } from "./step-picker.js";
import { toNumber, useShow, type WatchReport, watchedText } from "./words.js";

const WIDTH = 520;
const LEFT = 56;
const RIGHT = WIDTH - 18;
const TOP = 28;
/** In the editor a chart shares a narrow column with the steps. */
const PAGE_HEIGHT = 210;
const PANEL_HEIGHT = 150;
const MOST_MARKERS = 60;

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

interface Props {
  readonly watch: WatchReport;
  readonly sequence: Pick<Finding, "log" | "starting_watches">;
  readonly failing: number | null;
}

export function seriesOf(
  watch: WatchReport,
  { log, starting_watches }: Props["sequence"],
): { at: number; raw: unknown; value: number }[] {
  return [starting_watches, ...log.steps.map(({ watches }) => watches)].flatMap((watches, at) => {
    const value = toNumber(watches[watch.name], watch);
    return value === undefined ? [] : { at, raw: watches[watch.name], value };
  });
}

/** Whether the last value is on the other side of the limit from the first. */
export function crossesLimit(watch: WatchReport, sequence: Props["sequence"]): boolean {
  const series = seriesOf(watch, sequence);
  const limit = toNumber(watch.limit, watch);
  const first = series[0]?.value;
  const last = series.at(-1)?.value;
  return (
    limit !== undefined &&
    first !== undefined &&
    last !== undefined &&
    last !== limit &&
    Math.sign(first - limit) !== Math.sign(last - limit)
  );
}

export function WatchChart({ watch, sequence, failing }: Props): JSX.Element | null {
  const show = useShow();
  const controls = useControls(sequence);
  const height = controls ? PANEL_HEIGHT : PAGE_HEIGHT;
  const series = seriesOf(watch, sequence);
  const limit = toNumber(watch.limit, watch);
  const last = series.at(-1);
  if (!last) return null;
  const positions = positionsOf(sequence.log.steps, LEFT + 10, RIGHT);
  const values = [0, limit ?? 0, ...series.map(({ value }) => value)];
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const y = scaleLinear([low, high === low ? low + 1 : high], [height - 42, TOP]);
  const points = series.map((point) => ({
    ...point,
    x: positions[point.at] ?? 0,
    y: Math.round(y(point.value) * 10) / 10,
  }));
  const isFailing = (at: number): boolean =>
    at - 1 === failing && (watch.invariant === undefined || crossesLimit(watch, sequence));
  const numbered = labelled(
    positions,
    roomFor(["start", `step ${positions.length}`]),
    controls && controls.selected + 1,
  );
  const valued = labelled(
    points.map(({ x }) => x),
    // One label may end at its point, and the one before be centred on its own.
    1.5 * roomFor(points.map(({ raw }) => show(watchedText(raw, watch)))),
    controls && points.findLastIndex(({ at }) => at <= controls.selected + 1),
  );
  const summary = `${show(watchedText(last.raw, watch))}${limit === undefined ? "" : `, against a limit of ${show(watchedText(watch.limit, watch))}`}`;
  return (
    <figure>
      <figcaption>
        <b>{show(watch.name)}</b>: ends at {summary}
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label={`${show(watch.name)} ends at ${summary}`}>
        <StepPicker positions={positions} top={TOP - 14} bottom={height - 16} controls={controls} />
        {y.ticks(controls ? 2 : 4).map((tick) => (
          <>
            <path class="grid" d={`M${LEFT} ${y(tick)}H${RIGHT}`} />
            <text class="quiet end" x={LEFT - 6} y={y(tick) + 4}>
              {compact.format(tick)}
            </text>
          </>
        ))}
        {positions.map(
          (x, at) =>
            numbered.has(at) && (
              <text class="quiet" x={x} y={height - 2}>
                {at === 0 ? "start" : `step ${at - 1}`}
              </text>
            ),
        )}
        {limit !== undefined && (
          <>
            <path class="limit" d={`M${LEFT} ${y(limit)}H${RIGHT}`} />
            <text class="bad start halo" x={LEFT + 4} y={y(limit) - 6}>
              limit: {show(watchedText(watch.limit, watch))}
            </text>
          </>
        )}
        <polyline class="series" points={points.map((point) => `${point.x},${point.y}`).join(" ")} />
        {points.map(
          ({ at, x, y }) =>
            (isFailing(at) || points.length <= MOST_MARKERS) && (
              <Marker x={x} y={y} tone={isFailing(at) ? "bad" : "good"} size={4} />
            ),
        )}
        {points.map(({ at, x, y, raw }, index) => {
          // On the side that the line does not come from, or leave by.
          const isRight = x > WIDTH * 0.8;
          const falls = y > (points[index - 1]?.y ?? y);
          const isBeside = x > WIDTH * 0.4 && (points[index + 1]?.y ?? y) < y;
          return (
            valued.has(index) &&
            at > 0 && (
              <text
                class={`strong halo ${isRight || isBeside ? "end" : ""} ${isFailing(at) ? "bad" : ""}`}
                x={isRight ? x + 12 : x}
                y={falls && isRight ? y + 24 : y - 13}
              >
                {show(watchedText(raw, watch))}
              </text>
            )
          );
        })}
      </svg>
    </figure>
  );
}
