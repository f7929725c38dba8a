// A finding as a test for node:test or vitest, which holds the repro and replays it.
import type { Exporter, ExportGoal } from "../contract/chain-tools.js";
import { spell } from "../core/values/spell.js";
import type { Finding } from "../protocol/report.js";
import { TITLES } from "../wording/text.js";
import { reproText } from "./repro/repro-text.js";

const PURPOSES: Readonly<Record<ExportGoal, string>> = {
  regression: "It fails while the bug is there, and passes once it is fixed.",
  fix: "The bug is fixed, so it passes. It fails if the bug comes back.",
  bug: "It passes while the bug is there, and fails once that changes.",
};

const sameSource = ({ violation: { source, subject } }: Finding): string =>
  `violation.source === ${spell(source)}${subject === undefined ? "" : ` && violation.subject === ${spell(subject)}`}`;

function assertingTheBug(finding: Finding): string {
  const { kind, warning, message } = finding.violation;
  return `  const { problems, ${warning ? "warnings = []" : "findings"} } = await replayText(repro, import.meta.url);
  assert.deepEqual(problems, []);

  const finding = ${warning ? "warnings" : "findings"}.find(({ violation }) => violation.kind === ${spell(kind)} && ${sameSource(finding)});
  assert.ok(finding, "the ${warning ? "warning" : "violation"} is gone");
  assert.equal(finding.failing_step, ${String(finding.failing_step)});
  assert.equal(finding.violation.message, ${spell(message)});`;
}

/** A finding that has become a warning is not fixed, and nor is one of a suite whose handlers now throw. */
const assertingNoBug = (finding: Finding): string =>
  `  const { problems, findings, warnings = [] } = await replayText(repro, import.meta.url);
  assert.deepEqual(problems, []);

  for (const { violation } of [...findings, ...warnings]) {
    if (violation.kind === "handler_error" || (${sameSource(finding)})) assert.fail(violation.message);
  }`;

export const typescriptTest: Exporter = (report, finding, out, goal) => {
  const { kind, source, warning } = finding.violation;
  const what = warning ? "warning from" : TITLES[kind];
  const text = `// Written by \`squall export\`. ${PURPOSES[goal]}
import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { replayText } from "squall-fuzz";

// vitest collects only the tests that are declared through its own function.
const test = (globalThis as { __vitest_index__?: { test: typeof nodeTest } }).__vitest_index__?.test ?? nodeTest;

const repro = \`${reproText(report, finding, out).replace(/[\\`]|\$(?=\{)/g, "\\$&")}\`;

void test(${spell(`${report.suite}: ${what} "${source}"`)}, { timeout: 120_000 }, async () => {
${goal === "bug" ? assertingTheBug(finding) : assertingNoBug(finding)}
});
`;
  return {
    text,
    notes: [PURPOSES[goal], "Run it with vitest, or with node --import tsx --test. It needs squall-fuzz installed."],
  };
};
