import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { StepReport } from "../engine/protocol/report.js";
import { blockNoun, clipped, counted, grouped, isWait, roughDuration } from "../engine/wording/text.js";
import { labelled, LONGEST_TRUE_GAP, positionsOf, roomFor } from "./axis.js";
import { type Controls, Room } from "./controls.js";
import { Marker, type Tone } from "./marker.js";
import { StepPicker } from "./step-picker.js";
import { useChain, useShow } from "./words.js";

const HEIGHT = 92;
const LINE = 52;
const GAP_LABEL_ROOM = 150;
const MARKER_ROOM = 14;
/** Labels need less room where they are drawn at their true size. */
const UNSCALED = 0.66;
/** A narrow page enlarges the text of a drawing that it has scaled down. */
const LARGEST_TEXT = 1.25;

export function toneOf(step: StepReport, failing: number | null): Tone {
  if (step.index === failing) return "bad";
  return isWait(step) ? "plain" : step.outcome.kind === "success" ? "good" : "refused";
}

function Gap({
  step: { gap },
  from,
  to,
  room,
}: {
  readonly step: StepReport;
  readonly from: number;
  readonly to: number;
  readonly room: number;
}): JSX.Element | null {
  const noun = blockNoun(useChain());
  const middle = (from + to) / 2;
  const duration = roughDuration(gap.seconds);
  if (to - from < MARKER_ROOM * 2) return null;
  const count = gap.ledgers === 0 ? `same ${noun}` : `+${counted(gap.ledgers, noun)}`;
  return (
    <>
      {gap.ledgers > LONGEST_TRUE_GAP && <path class="break" d={`M${middle - 9} ${LINE + 8}l8 -16h7l-8 16z`} />}
      {to - from >= room && (
        <text class={duration ? "strong" : "quiet"} x={middle} y={LINE - 13}>
          {duration ?? count}
        </text>
      )}
    </>
  );
}

export function Timeline({
  steps,
  failing,
  controls,
}: {
  readonly steps: readonly StepReport[];
  readonly failing: number | null;
  readonly controls: Controls | undefined;
}): JSX.Element {
  const show = useShow();
  const noun = blockNoun(useChain());
  const width = useContext(Room);
  const scale = controls ? UNSCALED : 1;
  const positions = positionsOf(steps, 70 * scale, width - 80 * scale);
  const titleOf = (step: StepReport): string =>
    `${step.index} · ${isWait(step) ? "wait" : clipped(show(step.handler), 15)}`;
  const timeOf = (ledger: number): string => `${noun} ${grouped(ledger)}`;
  const labels = steps.flatMap((step) => [titleOf(step), timeOf(step.ledger_sequence)]);
  const textScale = controls ? 1 : LARGEST_TEXT;
  const [start = 0] = positions;
  // A long title near an end moves inwards, so that the edge does not cut it.
  const titles = steps.map((step, at) => {
    const half = (roomFor([titleOf(step)]) * textScale) / 2;
    return Math.max(half, Math.min(positions[at + 1] ?? 0, width - half));
  });
  const named = labelled([start, ...titles], roomFor(labels) * textScale, controls && controls.selected + 1);
  const [first] = steps;
  const size = (width - 150 * scale) / steps.length < MARKER_ROOM ? 2 : 6;
  return (
    <svg
      class="timeline"
      viewBox={`0 0 ${width} ${HEIGHT}`}
      role="img"
      aria-label={`A timeline of ${counted(steps.length, "step")}`}
    >
      <StepPicker positions={positions} top={LINE - 16} bottom={LINE + 16} controls={controls} />
      <path class="axis" d={`M${start} ${LINE}H${positions.at(-1) ?? start}`} />
      <Marker x={start} y={LINE} tone="plain" size={4} />
      {first && named.has(0) && (
        <>
          <text class="quiet" x={start} y={LINE - 34}>
            start
          </text>
          <text class="quiet" x={start} y={LINE + 28}>
            {timeOf(first.ledger_sequence - first.gap.ledgers)}
          </text>
        </>
      )}
      {steps.map((step, at) => {
        const from = positions[at] ?? 0;
        const x = positions[at + 1] ?? 0;
        const tone = toneOf(step, failing);
        return (
          <>
            <Gap step={step} from={from} to={x} room={GAP_LABEL_ROOM * scale} />
            <Marker x={x} y={LINE} tone={tone} size={size} />
            {named.has(at + 1) && (
              <>
                <text class={tone === "bad" ? "strong bad" : "strong"} x={titles[at]} y={LINE - 34}>
                  {titleOf(step)}
                </text>
                <text class="quiet" x={x} y={LINE + 28}>
                  {timeOf(step.ledger_sequence)}
                </text>
              </>
            )}
          </>
        );
      })}
    </svg>
  );
}
