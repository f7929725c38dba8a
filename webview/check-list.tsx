import type { JSX } from "preact";
import type { Report } from "../engine/protocol/report.js";
import { invariantStanding } from "../engine/wording/standing.js";
import { Status } from "./coverage.js";
import { EvidenceList } from "./evidence-list.js";
import { useShow } from "./words.js";

/** Each opens on its source and all its evidence. */
export function CheckList({ report }: { readonly report: Report }): JSX.Element | null {
  const show = useShow();
  const checks = report.invariants.filter(({ kind }) => kind === "check");
  if (checks.length === 0) return null;
  return (
    <section class="checks">
      <h2>Checks</h2>
      {checks.map(({ name, status, source, why_skipped: why, evidence = [] }) => (
        <details>
          <summary>
            <Status status={invariantStanding({ name, status }, report)} />
            <span class="what">
              {show(name)}
              {why !== undefined && <small>Skipped: {show(why)}</small>}
            </span>
          </summary>
          {source !== undefined && <blockquote>{source.split("\n").map(show).join("\n")}</blockquote>}
          <EvidenceList evidence={evidence} />
        </details>
      ))}
    </section>
  );
}
