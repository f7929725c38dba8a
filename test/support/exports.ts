// The examples' findings, from the repros that are saved beside them.
import { readdirSync } from "node:fs";
import { replay } from "../../engine/index.js";
import { ROOT } from "./project.js";

/** A suite that differs only in that the bug is fixed. */
export const FIXED_SUITES: Record<string, string> = {
  token: "token-fixed",
  "short-window": "correct-window",
  stream: "stream-fixed",
  "keep-alive": "stream-fixed",
  "restore-cost": "stream-fixed",
};

export async function exampleFindings() {
  const examples = `${ROOT}examples`;
  const files = readdirSync(examples, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".squall"));
  const results = await replay(files.sort().map((name) => `${examples}/${name}`));
  // Only Soroban's can be exported in every form.
  const onSoroban = results.filter(({ report }) => report?.chain === undefined);
  return onSoroban.map(({ file, report, findings }) => {
    const finding = findings.find(({ violation }) => file.includes(violation.source.replaceAll(" ", "-")));
    if (!report || !finding) throw new Error(`${file} does not show its violation`);
    return { report, finding, name: `${report.suite}_${finding.violation.source}`.replace(/\W/g, "_") };
  });
}
