// What the run tried. With no finding, this is what says how much "held" is worth.
import type { JSX } from "preact";
import type { HandlerReport, Report } from "../engine/protocol/report.js";
import { growthText, idleGuardTexts } from "../engine/wording/gaps.js";
import { invariantStanding } from "../engine/wording/standing.js";
import { grouped, percentOf } from "../engine/wording/text.js";
import { refusalRows } from "../engine/wording/traps.js";
import { GrowthChart } from "./growth-chart.js";
import { Table } from "./table.js";
import { useShow } from "./words.js";

const BAR_WIDTH = 120;
const UNTRIED_SHOWN = 5;
const STATUSES = {
  held: ["good", "✓"],
  fixed: ["good", "✓"],
  passed: ["good", "✓"],
  met: ["good", "✓"],
  "never met": ["refused", "?"],
  "held with warnings": ["refused", "!"],
  violated: ["bad", "✗"],
  error: ["bad", "✗"],
  inconclusive: ["refused", "?"],
  stale: ["refused", "?"],
  warned: ["refused", "!"],
  skipped: ["quiet", "–"],
} as const;

export function Status({ status }: { readonly status: keyof typeof STATUSES }): JSX.Element {
  const [tone, sign] = STATUSES[status];
  return (
    <b class={`status ${tone}`}>
      {sign} {status}
    </b>
  );
}

function Share({ part, whole }: { readonly part: number; readonly whole: number }): JSX.Element | null {
  if (whole === 0) return null;
  const share = part / whole;
  return (
    <span class="share">
      <svg width={BAR_WIDTH} height="12" viewBox={`0 0 ${BAR_WIDTH} 12`} preserveAspectRatio="none" aria-hidden="true">
        <rect class="rest" x="0.5" y="0.5" width={BAR_WIDTH - 1} height="11" />
        <rect class="mark good" width={share * BAR_WIDTH} height="12" />
      </svg>{" "}
      {percentOf(part, whole)}
    </span>
  );
}

/** A protocol leaves hundreds of guards idle, which would push the coverage tables off the page. */
function Untried({ items }: { readonly items: readonly string[] }): JSX.Element {
  const lines = items.map((item) => (
    <div>
      <code>{item}</code>
    </div>
  ));
  return (
    <>
      {lines.slice(0, UNTRIED_SHOWN)}
      {lines.length > UNTRIED_SHOWN && (
        <details class="untried">
          <summary>and {grouped(lines.length - UNTRIED_SHOWN)} more</summary>
          {lines.slice(UNTRIED_SHOWN)}
        </details>
      )}
    </>
  );
}

export function Coverage({ report }: { readonly report: Report }): JSX.Element {
  const { handlers, invariants, replays, coverage = [] } = report;
  const show = useShow();
  const refusalsOf = (handler: HandlerReport): JSX.Element[] | string =>
    handler.calls === 0
      ? "never ran"
      : refusalRows(handler).map(({ count, text }) => (
          <div>
            {grouped(count)} × {show(text)}
          </div>
        ));
  const remarkOf = ({ expect, optional, spent }: HandlerReport): string =>
    expect ? ` expects ${show(expect)}` : optional ? " optional" : spent ? " spent in set-up" : "";
  const growth = growthText(report);
  const gaps = coverage.flatMap((wasm) =>
    Object.entries({
      "Writing functions that no handler calls": wasm.unhandled ?? [],
      "Guards that never refused": idleGuardTexts(wasm),
    })
      .filter(([, items]) => items.length > 0)
      .map(([title, items]) => [
        show(coverage.length > 1 ? `${title}, in ${wasm.file}` : title),
        <Untried items={items.map((item) => show(item))} />,
      ]),
  );
  return (
    <section>
      <Table
        title="Handlers"
        head={["Handler", "Calls", "Succeeded", "", "Why the rest did not"]}
        numeric={[1, 2]}
        rows={handlers.map((it) => [
          <>
            <code>{show(it.name)}</code>
            <span class="quiet">{remarkOf(it)}</span>
          </>,
          grouped(it.calls),
          grouped(it.outcomes.success),
          <Share part={it.outcomes.success} whole={it.calls} />,
          refusalsOf(it),
        ])}
      />
      <Table
        title="Expectations"
        head={["Handler", "Met by", "Times", "Why"]}
        numeric={[2]}
        rows={handlers.flatMap(({ name, met_by = [] }) =>
          met_by.map((it) => [
            <code>{show(name)}</code>,
            <code>{show(it.call)}</code>,
            grouped(it.count),
            show(it.example),
          ]),
        )}
      />
      <Table
        title="Invariants"
        head={["Invariant", "Status", "Checks", ""]}
        numeric={[2]}
        rows={invariants
          .filter(({ kind }) => kind !== "check")
          .map((it) => [
            <code>{show(it.name)}</code>,
            <Status status={invariantStanding(it, report)} />,
            grouped(it.checks),
            <span class="quiet">{show(it.why_skipped ?? "")}</span>,
          ])}
      />
      <Table
        title="Sometimes"
        head={["State", "Status", "Steps"]}
        numeric={[2]}
        rows={(report.sometimes ?? []).map(({ name, times }) => [
          <code>{show(name)}</code>,
          <Status status={times > 0 ? "met" : "never met"} />,
          grouped(times),
        ])}
      />
      <GrowthChart
        points={report.guidance?.growth ?? []}
        cases={report.cases_run}
        blocks={coverage.reduce((sum, { blocks }) => sum + blocks, 0)}
      />
      {growth && <p class="notice">{growth}</p>}
      <Table title="Left untried" head={[]} rows={gaps} />
      {coverage.map(({ file, functions, unguided }) => (
        <Table
          title={`Coverage of ${show(file)}`}
          head={unguided ? [] : ["Function", "Blocks", "Reached", "", "Guards", "Taken", ""]}
          numeric={[1, 2, 4, 5]}
          rows={
            unguided
              ? [[`It ran unguided: it ${show(unguided)}`]]
              : functions.map(({ name, blocks, reached, guards }) => [
                  <code>{show(name)}</code>,
                  grouped(blocks),
                  grouped(reached),
                  <Share part={reached} whole={blocks} />,
                  guards ? grouped(guards.branches) : "",
                  guards?.branches ? grouped(guards.reached) : "",
                  <Share part={guards?.reached ?? 0} whole={guards?.branches ?? 0} />,
                ])
          }
        />
      ))}
      <Table
        title="Measures"
        head={["Handler", "Measure", "Median", "Worst"]}
        numeric={[2, 3]}
        rows={handlers.flatMap(({ name, measures }) =>
          measures.map((it) => [<code>{show(name)}</code>, show(it.name), grouped(it.median), grouped(it.worst)]),
        )}
      />
      <Table
        title="Repros"
        head={["File", "Status", ""]}
        rows={replays.map((it) => [
          <code>{show(it.file)}</code>,
          <Status status={it.status} />,
          [
            ...[...it.problems, it.unconfirmed ?? []].flat().map(({ line, message }) => `Line ${line}: ${message}`),
            ...(it.differences ?? []),
          ].map((text) => <div>{show(text)}</div>),
        ])}
      />
    </section>
  );
}
