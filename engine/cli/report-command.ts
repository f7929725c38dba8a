import { readReports } from "../run/read-reports.js";
import { exitStatusOf } from "./exit-status.js";
import { reportText, totalsText } from "./report-text.js";
import { colorsFor } from "./text.js";

export function reportCommand(file: string, { color }: { readonly color: boolean }): void {
  const [reports, colors] = [readReports(file), colorsFor(process.stdout, color)];
  console.log(reports.map((report) => reportText(report, colors)).join("\n\n"));
  if (reports.length > 1) console.log(totalsText(reports, colors));
  process.exitCode = exitStatusOf(reports);
}
