import type { JSX } from "preact";
import type { StepReport } from "../engine/protocol/report.js";
import { clipped, describeGap, isWait } from "../engine/wording/text.js";
import { StepDetail } from "./step-detail.js";
import { toneOf } from "./timeline.js";
import { spelledText, toNumber, useChain, useShow, type WatchReport, watchedText } from "./words.js";

const GROUP = 25;
const SIGNS = { good: "●", refused: "○", bad: "✗", plain: "▮" };

interface Marking {
  readonly failing: number | null;
  /** The watch whose value is shown with each step. */
  readonly watch?: WatchReport;
}

export function StepLine({ step, failing, watch }: Marking & { readonly step: StepReport }): JSX.Element {
  const show = useShow();
  const chain = useChain();
  const tone = toneOf(step, failing);
  const { kind, error } = step.outcome;
  const args = Object.entries(step.args_text).map(([name, value]) => `${name}: ${clipped(spelledText(value))}`);
  const result = kind === "success" && step.return_text ? ` → ${clipped(spelledText(step.return_text), 60)}` : "";
  const outcome = isWait(step) ? "" : show([kind, error?.name].join(" ").trim() + result);
  const value = watch && step.watches[watch.name];
  const reading = watch && toNumber(value, watch) !== undefined && show(`${watch.name}: ${watchedText(value, watch)}`);
  return (
    <>
      <span class={`index ${tone}`}>
        {SIGNS[tone]} {step.index}
      </span>
      <span class="what">
        {isWait(step) ? (
          "wait"
        ) : (
          <code>
            {show(step.actor.name)} <b>{show(step.handler)}</b>({show(args.join(", "))})
          </code>
        )}
        <small>
          {[describeGap(step.gap, chain), outcome, reading].filter(Boolean).join(" · ")}
          {tone === "bad" && <b class="bad"> · the violation</b>}
        </small>
      </span>
    </>
  );
}

export function Steps({ steps, failing, watch }: Marking & { readonly steps: readonly StepReport[] }): JSX.Element {
  // A browser lays out only the groups that are in view.
  const groups = Array.from({ length: Math.ceil(steps.length / GROUP) }, (_, at) =>
    steps.slice(at * GROUP, (at + 1) * GROUP),
  );
  return (
    <div class="steps">
      {groups.map((group) => (
        <div>
          {group.map((step) => (
            <details class={step.index === failing ? "failing" : undefined} open={step.index === failing}>
              <summary>
                <StepLine step={step} failing={failing} watch={watch} />
              </summary>
              <StepDetail step={step} />
            </details>
          ))}
        </div>
      ))}
    </div>
  );
}
