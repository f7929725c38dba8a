import type { JSX } from "preact";
import type { Mutant, MutantCounts, MutationReport } from "../../engine/protocol/mutation.js";
import { commandLine } from "../../engine/wording/command-line.js";
import {
  COUNTED_STATUSES,
  functionName,
  functionsText,
  guardText,
  idleGuardsOf,
  killerRows,
  remarksOf,
  scoreText,
  summaryOf,
  survivorsOf,
  unscoredText,
  weakestFirst,
} from "../../engine/wording/mutation.js";
import { counted, grouped, printable } from "../../engine/wording/text.js";
import { FindingView } from "../finding-view.js";
import { Table } from "../table.js";
import { Terms } from "../words.js";
import { MutantPlace, SurvivorView } from "./survivor-view.js";

interface Props {
  readonly report: MutationReport;
  /** The id of the survivor whose sequence is shown. */
  readonly selected?: string | undefined;
  /** Opens the line of the mutant with this index, where there is an editor. */
  readonly openMutant?: (at: number) => void;
}

/** The table beside it has the same figures. */
function StatusBar({ counts }: { readonly counts: MutantCounts }): JSX.Element {
  return (
    <span class="statuses" aria-hidden="true">
      {COUNTED_STATUSES.map(
        (status) => counts[status] > 0 && <i class={status} style={{ flexGrow: counts[status] }} />,
      )}
    </span>
  );
}

function FunctionTable({ report }: Props): JSX.Element {
  const shown = (count: number): string => (count > 0 ? grouped(count) : "");
  const rows = weakestFirst(report).map(({ hash, name, score, counts }) => [
    <>
      <code>{printable(functionName(report, hash, name))}</code>
      <StatusBar counts={counts} />
    </>,
    <b>{scoreText(score)}</b>,
    shown(counts.killed),
    shown(counts.survived),
    <span title={unscoredText(counts)}>{shown(counts.no_difference + counts.traps + counts.unreached)}</span>,
  ]);
  const head = ["Function", "Score", "Killed", "Survived", "Unscored"];
  return <Table title="Functions" head={head} rows={rows} numeric={[1, 2, 3, 4]} />;
}

function KillerTable({ report }: Props): JSX.Element {
  const rows = killerRows(report).map(({ name, kills, soleKills }) => [
    <>
      {printable(name)} {kills === 0 && <b class="refused">killed nothing</b>}
    </>,
    grouped(kills),
    grouped(soleKills),
  ]);
  return <Table title="Invariants" head={["Invariant", "Kills", "Alone"]} rows={rows} numeric={[1, 2]} />;
}

export function MutationView({ report, selected, openMutant }: Props): JSX.Element {
  const { suites, counts, violations, repeat, score } = report;
  const opener = (mutant: Mutant): (() => void) | undefined =>
    openMutant && (() => openMutant(report.mutants.indexOf(mutant)));
  const survivors = survivorsOf(report);
  const guards = idleGuardsOf(report).map((mutant) => [
    <code>{printable(functionsText(report, mutant))}</code>,
    printable(guardText(mutant)),
    <MutantPlace report={report} mutant={mutant} open={opener(mutant)} />,
  ]);
  const remarks = remarksOf(report);
  return (
    <article class="mutation">
      <header>
        <h1>{printable(suites.map(({ name }) => name).join(", ") || "Mutation")}</h1>
        <p class="quiet">
          {printable([...new Set(suites.map(({ file, seed }) => `${file} · seed ${seed}`))].join(" · "))}
        </p>
      </header>
      <section>
        <p class="message">{score === null ? "No mutant could be scored" : `Score ${summaryOf(report)}`}</p>
        <StatusBar counts={counts} />
        <p class="quiet">{unscoredText(counts)}</p>
        {remarks.length > 0 && (
          <ul class="doubts">
            {remarks.map((remark) => (
              <li>{printable(remark)}</li>
            ))}
          </ul>
        )}
      </section>
      {violations.map((finding) => (
        <Terms.Provider value={{ addresses: suites[finding.suite]?.addresses ?? {} }}>
          <FindingView finding={finding} watches={[]} />
        </Terms.Provider>
      ))}
      <div class="scores">
        <section>
          <FunctionTable report={report} />
        </section>
        <section>
          <KillerTable report={report} />
        </section>
      </div>
      {survivors.length > 0 && (
        <section>
          <h2>{counted(survivors.length, "survivor")}</h2>
          {survivors.map((mutant) => (
            <SurvivorView report={report} mutant={mutant} isOpen={mutant.id === selected} open={opener(mutant)} />
          ))}
        </section>
      )}
      <section>
        <Table title="Guards that never refused" head={["Function", "Guard", "Place"]} rows={guards} />
      </section>
      {repeat.length > 0 && (
        <footer class="quiet">
          Repeat with <code>{printable(commandLine(repeat))}</code> · Squall {printable(report.version)}
        </footer>
      )}
    </article>
  );
}
