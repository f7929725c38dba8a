import { render } from "preact-render-to-string";
import type { Report } from "../engine/protocol/report.js";
import { counted, printable } from "../engine/wording/text.js";
import { Status } from "./coverage.js";
import { ReportView } from "./report-view.js";
import { STYLES } from "./styles.js";

/** Reports as one file that needs nothing else, and may load and run nothing. */
export function renderPage(reports: readonly Report[]): string {
  const [only] = reports.length === 1 ? reports : [];
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>
          Squall: {only ? `${printable(only.suite)} ${only.outcome.status}` : counted(reports.length, "suite")}
        </title>
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>
        {!only && (
          <nav>
            {reports.map(({ suite, outcome }, at) => (
              <a href={`#suite-${at}`}>
                {printable(suite)} <Status status={outcome.status} />
              </a>
            ))}
          </nav>
        )}
        {reports.map((report, at) => (
          <div id={`suite-${at}`}>
            <ReportView report={report} />
          </div>
        ))}
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}
