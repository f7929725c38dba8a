import type { JSX } from "preact";
import type { StepReport } from "../engine/protocol/report.js";
import { clipped, counted, grouped, isWait, roughDuration } from "../engine/wording/text.js";
import { labelled, LONGEST_TRUE_GAP, positionsOf } from "./axis.js";
import { Marker, type Tone } from "./marker.js";
import { useShow } from "./words.js";

const [WIDTH, HEIGHT, LINE] = [1100, 92, 52];
const [LABEL_ROOM, GAP_LABEL_ROOM, MARKER_ROOM] = [170, 150, 14];

export function toneOf(step: StepReport, failing: number | null): Tone {
  if (step.index === failing) return "bad";
  return isWait(step) ? "plain" : step.outcome.kind === "success" ? "good" : "refused";
}

function Gap({
  step: { gap },
  from,
  to,
}: {
  readonly step: StepReport;
  readonly from: number;
  readonly to: number;
}): JSX.Element | null {
  const [middle, duration] = [(from + to) / 2, roughDuration(gap.seconds)];
  if (to - from < MARKER_ROOM * 2) return null;
  const count = gap.ledgers === 0 ? "same ledger" : `+${counted(gap.ledgers, "ledger")}`;
  return (
    <>
      {gap.ledgers > LONGEST_TRUE_GAP && <path class="break" d={`M${middle - 9} ${LINE + 8}l8 -16h7l-8 16z`} />}
      {to - from >= GAP_LABEL_ROOM && (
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
}: {
  readonly steps: readonly StepReport[];
  readonly failing: number | null;
}): JSX.Element {
  const show = useShow();
  const positions = positionsOf(steps, 70, WIDTH - 80);
  const [named, [start = 0], [first]] = [labelled(positions, LABEL_ROOM), positions, steps];
  const size = (WIDTH - 150) / steps.length < MARKER_ROOM ? 2 : 6;
  return (
    <svg
      class="timeline"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={`A timeline of ${counted(steps.length, "step")}`}
    >
      <path class="axis" d={`M${start} ${LINE}H${positions.at(-1) ?? start}`} />
      <Marker x={start} y={LINE} tone="plain" size={4} />
      {first && named.has(0) && (
        <>
          <text class="quiet" x={start} y={LINE - 34}>
            start
          </text>
          <text class="quiet" x={start} y={LINE + 28}>
            ledger {grouped(first.ledger_sequence - first.gap.ledgers)}
          </text>
        </>
      )}
      {steps.map((step, at) => {
        const [from = 0, x = 0] = [positions[at], positions[at + 1]];
        const tone = toneOf(step, failing);
        return (
          <>
            <Gap step={step} from={from} to={x} />
            <Marker x={x} y={LINE} tone={tone} size={size} />
            {named.has(at + 1) && (
              <>
                <text class={tone === "bad" ? "strong bad" : "strong"} x={x} y={LINE - 34}>
                  {step.index} · {isWait(step) ? "wait" : clipped(show(step.handler), 15)}
                </text>
                <text class="quiet" x={x} y={LINE + 28}>
                  ledger {grouped(step.ledger_sequence)}
                </text>
              </>
            )}
          </>
        );
      })}
    </svg>
  );
}
