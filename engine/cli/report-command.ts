import { readReports } from "../run/read-reports.js";
import { exitStatusOf } from "./exit-status.js";
import { type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";
import { reportText, totalsText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";

export async function reportCommand(
  file: string,
  { color, ...outputs }: OutputFlags & { readonly color: boolean },
): Promise<void> {
  const [reports, colors] = [readReports(file), colorsFor(process.stdout, color)];
  prepareOutputs(outputs, [file]);
  await writeOutputs(outputs, reports);
  console.log(reports.map((report) => reportText(report, colors)).join("\n\n"));
  if (reports.length > 1) console.log(totalsText(reports, colors));
  process.exitCode = exitStatusOf(reports);
}
