import type { JSX } from "preact";
import type { Finding, Optimum } from "../engine/protocol/report.js";
import { originOf, place, TITLES } from "../engine/wording/text.js";
import { StepLine, Steps } from "./steps.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";
import { crossesLimit, seriesOf, WatchChart } from "./watch-chart.js";
import { spelledText, useShow, valueText, type Watch } from "./words.js";

/** Past this, the violating step would be off the first screen. */
const MOST_STEPS_IN_VIEW = 7;

interface SequenceProps {
  readonly sequence: Pick<Finding, "log" | "starting_watches" | "reads">;
  readonly watches: readonly Watch[];
  readonly failing?: number | null;
  /** The invariant that is violated, whose own watches come first. */
  readonly source?: string;
}

export function Sequence({ sequence, watches, failing = null, source }: SequenceProps): JSX.Element {
  const show = useShow();
  const { steps } = sequence.log;
  const rank = (watch: Watch): number => (watch.invariant === source ? 2 : 0) + (crossesLimit(watch, sequence) ? 1 : 0);
  const charts = watches
    .filter((watch) => steps.length > 0 && seriesOf(watch, sequence).length > 0)
    .sort((left, right) => rank(right) - rank(left));
  const reads = sequence.reads.map(({ text, result, before }) => [
    <code>
      {before && <i>before: </i>}
      {show(spelledText(text))}
    </code>,
    <code>{show(spelledText(result))}</code>,
  ]);
  const last = failing === null ? undefined : steps[failing];
  return (
    <>
      {steps.length > 0 && <Timeline steps={steps} failing={failing} />}
      {last && steps.length > MOST_STEPS_IN_VIEW && (
        <div class="line failing">
          <StepLine step={last} failing={failing} watch={charts[0]} />
        </div>
      )}
      <div class="columns">
        <Steps steps={steps} failing={failing} watch={charts[0]} />
        <aside>
          {charts.slice(0, 1).map((watch) => (
            <WatchChart watch={watch} sequence={sequence} failing={failing} />
          ))}
          <Table title={source === undefined ? "What was read" : "The invariant read"} head={[]} rows={reads} />
          {charts.slice(1).map((watch) => (
            <WatchChart watch={watch} sequence={sequence} failing={failing} />
          ))}
        </aside>
      </div>
    </>
  );
}

export function FindingView({
  finding,
  watches,
}: {
  readonly finding: Finding;
  readonly watches: readonly Watch[];
}): JSX.Element {
  const show = useShow();
  const { kind, source, message } = finding.violation;
  return (
    <section class="finding">
      <h2>
        <span class="bad">✗</span> {TITLES[kind]} <code>{show(source)}</code>
      </h2>
      <p class="message">{message.split("\n").map(show).join("\n")}</p>
      {finding.rests_on !== undefined && <blockquote>{finding.rests_on.split("\n").map(show).join("\n")}</blockquote>}
      <p class="quiet">
        {show(originOf(finding))} {place(finding.location)}
      </p>
      <Sequence sequence={finding} watches={watches} failing={finding.failing_step} source={source} />
    </section>
  );
}

export function OptimumView({
  optimum,
  watches,
}: {
  readonly optimum: Optimum;
  readonly watches: readonly Watch[];
}): JSX.Element {
  const show = useShow();
  return (
    <section>
      <h2>
        ▲ the greatest <code>{show(optimum.name)}</code> that was found: {show(valueText(optimum.value))}
      </h2>
      <Sequence sequence={optimum} watches={watches} />
    </section>
  );
}
