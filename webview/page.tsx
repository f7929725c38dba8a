import type { Report } from "../engine/protocol/report.js";
import { standingOf, STANDINGS } from "../engine/wording/standing.js";
import { counted, printable } from "../engine/wording/text.js";
import { Status } from "./coverage.js";
import { renderDocument } from "./document.js";
import { ReportView } from "./report-view.js";
import { WorkingFolder } from "./source-link.js";

/**
 * Reports as one page.
 * @param workingFolder The path from the page's folder to the one that the reports' paths begin at.
 */
export function renderPage(reports: readonly Report[], workingFolder = ""): string {
  const worst = STANDINGS.find((standing) => reports.some((it) => standingOf(it) === standing));
  const [only] = reports.length === 1 ? reports : [];
  const title = only
    ? `${printable(only.suite)} ${standingOf(only)}`
    : `${counted(reports.length, "suite")}, ${worst ?? ""}`;
  return renderDocument(
    title,
    <>
      {!only && (
        <nav>
          {reports.map((report, at) => (
            <a href={`#suite-${at}`}>
              {printable(report.suite)} <Status status={standingOf(report)} />
            </a>
          ))}
        </nav>
      )}
      {reports.map((report, at) => (
        <div id={`suite-${at}`}>
          <WorkingFolder.Provider value={workingFolder}>
            <ReportView report={report} />
          </WorkingFolder.Provider>
        </div>
      ))}
    </>,
  );
}
