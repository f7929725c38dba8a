import type { JSX } from "preact";
import type { Finding, Optimum } from "../engine/protocol/report.js";
import { originOf, titleOf } from "../engine/wording/text.js";
import { valueText } from "../engine/wording/values.js";
import { ContractPlace } from "./contract-place.js";
import { useControls } from "./controls.js";
import { EvidenceList } from "./evidence-list.js";
import { ExploitView } from "./exploit-view.js";
import { PrintLine } from "./print-line.js";
import { RelatedFindings } from "./related-findings.js";
import { SourceLink } from "./source-link.js";
import { StepList } from "./step-list.js";
import { StepLine, Steps } from "./steps.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";
import { crossesLimit, seriesOf, WatchChart } from "./watch-chart.js";
import { spelledText, useShow, type WatchReport } from "./words.js";

/** Past this, the violating step would be off the first screen. */
const MOST_STEPS_IN_VIEW = 7;
const LONGEST_HEADLINE = 160;

interface SequenceProps {
  readonly sequence: Pick<Finding, "log" | "starting_watches" | "reads">;
  readonly watches: readonly WatchReport[];
  readonly failing?: number | null;
  /** The invariant that is violated, whose own watches come first. */
  readonly source?: string;
}

export function Sequence({ sequence, watches, failing = null, source }: SequenceProps): JSX.Element {
  const show = useShow();
  const { steps } = sequence.log;
  const controls = useControls(sequence);
  const rank = (watch: WatchReport): number =>
    (watch.invariant === source ? 2 : 0) + (crossesLimit(watch, sequence) ? 1 : 0);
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
  const drawn = charts.map((watch) => <WatchChart watch={watch} sequence={sequence} failing={failing} />);
  const last = failing === null ? undefined : steps[failing];
  return (
    <>
      {steps.length > 0 && <Timeline steps={steps} failing={failing} controls={controls} />}
      {last && !controls && steps.length > MOST_STEPS_IN_VIEW && (
        <div class="line failing">
          <StepLine step={last} failing={failing} watch={charts[0]} />
        </div>
      )}
      {sequence.log.prints && (
        <ul class="tree">
          {sequence.log.prints.map((text) => (
            <PrintLine text={text} />
          ))}
        </ul>
      )}
      <div class="columns">
        {controls ? (
          <StepList steps={steps} failing={failing} controls={controls} />
        ) : (
          <Steps steps={steps} failing={failing} watch={charts[0]} />
        )}
        <aside>
          {drawn[0]}
          <Table title={source === undefined ? "What was read" : "The invariant read"} head={[]} rows={reads} />
          {drawn.slice(1)}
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
  readonly watches: readonly WatchReport[];
}): JSX.Element {
  const show = useShow();
  const { source, subject, warning, message } = finding.violation;
  const controls = useControls(finding);
  return (
    <section class="finding">
      <h2>
        {warning ? (
          <span class="refused">! warning from</span>
        ) : (
          <>
            <span class="bad">✗</span> {titleOf(finding)}
          </>
        )}{" "}
        <code>{show(source)}</code>
        {subject !== undefined && (
          <>
            {" "}
            {finding.evidence ? "·" : "in"} <code>{show(subject)}</code>
          </>
        )}
      </h2>
      <p class={finding.evidence || message.length > LONGEST_HEADLINE ? "message long" : "message"}>
        {message.split("\n").map(show).join("\n")}
      </p>
      <ContractPlace finding={finding} />
      {finding.rests_on !== undefined && <blockquote>{finding.rests_on.split("\n").map(show).join("\n")}</blockquote>}
      <ExploitView finding={finding} />
      <RelatedFindings title="The same cause also breaks" findings={finding.same_cause ?? []} />
      {finding.exploits?.[0] && <h4>The search's steps in detail</h4>}
      <p class="quiet">
        {show(originOf(finding))}{" "}
        {finding.location && <SourceLink location={finding.location} open={controls?.openSource} />}
      </p>
      {finding.evidence ? (
        <EvidenceList evidence={finding.evidence} />
      ) : (
        <>
          {controls?.buttons}
          <Sequence sequence={finding} watches={watches} failing={finding.failing_step} source={source} />
        </>
      )}
    </section>
  );
}

export function OptimumView({
  optimum,
  watches,
}: {
  readonly optimum: Optimum;
  readonly watches: readonly WatchReport[];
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
