import type { JSX } from "preact";
import type { Report } from "../engine/protocol/report.js";
import { commandLine } from "../engine/wording/command-line.js";
import { UNSAVED_REPRO } from "../engine/wording/replayable.js";
import { FAILS_ON_WARNINGS, failsOnWarnings, standingOf, warningsOf } from "../engine/wording/standing.js";
import { counted, effortOf, namer, originText, printable } from "../engine/wording/text.js";
import { CallGraph } from "./call-graph.js";
import { CheckList } from "./check-list.js";
import { Coverage, Status } from "./coverage.js";
import { DoubtList } from "./doubt-list.js";
import { FindingView, OptimumView, Sequence } from "./finding-view.js";
import { NoteList } from "./note-list.js";
import { RelatedFindings } from "./related-findings.js";
import { Terms } from "./words.js";
import { settingsInWords } from "../engine/wording/chain-terms.js";

interface Props {
  readonly report: Report;
  /** Opens the line of the doubt with this index, where there is an editor. */
  readonly openDoubt?: (at: number) => void;
}

function NotRun({ report, openDoubt }: Props): JSX.Element {
  return (
    <article>
      <header>
        <h1>
          {printable(report.suite)} <Status status={standingOf(report)} />
        </h1>
        <p class="quiet">{printable(report.file)}</p>
      </header>
      <p>There is no result.</p>
      <DoubtList report={report} open={openDoubt} />
    </article>
  );
}

export function ReportView({ report, openDoubt }: Props): JSX.Element {
  if (report.not_run) return <NotRun report={report} openDoubt={openDoubt} />;
  const show = namer(report.addresses);
  const { findings, warnings, optima, watches, settings } = report;
  const standing = standingOf(report);
  const warned = warningsOf(report).length;
  const [replay] = report.repeat[1] === "replay" && findings.length === 0 ? report.replays : [];
  // Older reports have the second spelling.
  const chosen = report.repeat.filter((_, at) => ["--only", "--invariant"].includes(report.repeat[at - 1] ?? ""));
  const hasCommand = !report.replays.some(({ file }) => file.endsWith(UNSAVED_REPRO));
  const facts = [
    findings.length > 1 && counted(findings.length, "finding"),
    warned > 0 && counted(warned, "warning"),
    chosen.length > 0 && `only ${chosen.join(", ")}`,
    ...effortOf(report),
    ["run", "intents"].includes(report.repeat[1] ?? "") && `seed ${report.seed}`,
    ...settingsInWords(report),
    report.file,
  ];
  return (
    <Terms.Provider value={report}>
      <article>
        <header>
          <h1>
            {show(report.suite)} <Status status={standing} />
          </h1>
          <p class="quiet">{printable(facts.filter(Boolean).join(" · "))}</p>
        </header>
        {standing === "held" && (
          <p>
            No violation was found in the {report.checks_only ? "checks" : "steps"} that ran
            {report.accepted && ", but for what is accepted"}. That is no proof.
          </p>
        )}
        {standing === "held with warnings" && (
          <p class="notice">
            No violation is certain, but there {warned === 1 ? "is" : "are"} {counted(warned, "warning")} to look at.
          </p>
        )}
        {failsOnWarnings(report) && <p class="notice">{FAILS_ON_WARNINGS}</p>}
        {findings.map((finding) => (
          <FindingView finding={finding} watches={watches} />
        ))}
        <RelatedFindings title="Accepted" findings={report.accepted ?? []} />
        <DoubtList report={report} open={openDoubt} />
        {report.setup.origins?.map((origin) => (
          <div>
            <p class="quiet">{printable(originText(origin, report.chain))}</p>
            {origin.notes.length > 0 && (
              <ul class="doubts">
                {origin.notes.map((note) => (
                  <li>{show(note)}</li>
                ))}
              </ul>
            )}
          </div>
        ))}
        {warnings.map((warning) => (
          <FindingView finding={warning} watches={watches} />
        ))}
        {replay && <Sequence sequence={{ ...replay, reads: [] }} watches={watches} />}
        {optima.map((optimum) => (
          <OptimumView optimum={optimum} watches={watches} />
        ))}
        <NoteList notes={report.notes ?? []} />
        <CheckList report={report} />
        <CallGraph edges={report.call_graph ?? []} />
        <Coverage report={report} />
        <footer class="quiet">
          {hasCommand && (
            <>
              Repeat with <code>{printable(commandLine(report.repeat))}</code> ·{" "}
            </>
          )}
          Squall {printable(report.version)}
          {settings.protocol !== undefined && `, protocol ${settings.protocol}`}
          {report.wasm.map(({ file, hash }) => (
            <div>
              {printable(file)} <code>{printable(hash)}</code>
            </div>
          ))}
        </footer>
      </article>
    </Terms.Provider>
  );
}
