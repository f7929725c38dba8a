// Findings that are listed in brief: those that share another's cause, and those that are accepted.
import type { JSX } from "preact";
import type { Finding } from "../engine/protocol/report.js";
import { acceptanceText } from "../engine/wording/impact.js";
import { useShow } from "./words.js";

export function RelatedFindings({
  title,
  findings,
}: {
  readonly title: string;
  readonly findings: readonly Finding[];
}): JSX.Element | null {
  const show = useShow();
  if (findings.length === 0) return null;
  return (
    <div class="related">
      <h4>{title}</h4>
      <ul>
        {findings.map((finding) => {
          const { source, subject, message } = finding.violation;
          return (
            <li>
              <code>{show(subject === undefined ? source : `${source} in ${subject}`)}</code>:{" "}
              {show(message.split("\n")[0] ?? "")}
              {finding.accepted && (
                <div>
                  <b>{show(acceptanceText(finding))}</b> <span class="quiet">{show(finding.replayed_from ?? "")}</span>
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
