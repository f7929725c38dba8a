// Loading a report, and making every output of what was loaded.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../bench/figures.js";
import { exitStatusOf } from "../../engine/cli/exit-status.js";
import { renderJunit } from "../../engine/cli/junit.js";
import { renderLcov } from "../../engine/cli/lcov.js";
import { notRun } from "../../engine/cli/not-run.js";
import { SuiteError } from "../../engine/core/errors.js";
import type { Report } from "../../engine/protocol/report.js";
import { exportFinding } from "../../engine/run/export.js";
import { reportsIn } from "../../engine/run/read-reports.js";
import { run } from "../../engine/run/run.js";
import { parseJson } from "../../engine/io/stored-json.js";
import { reportText } from "../../engine/terminal/report-text.js";
import { colorsFor } from "../../engine/terminal/text.js";
import { renderPage } from "../../webview/page.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

const TIMING = {
  seconds: 1,
  search_seconds: 1,
  steps_per_second: 1,
  workers: 1,
  peak_worker_memory_bytes: 1,
  read_cache: { hits: 0, misses: 0 },
};

const FAILED = notRun({ kind: "run_error", location: { file: "a.squall.ts", line: 1 }, message: "it is broken" });

/** Small enough for any profile. */
function withOneStep(report: Report): Report {
  const findings = report.findings.slice(0, 1).map((it) => ({
    ...it,
    reads: [],
    condition: undefined,
    failing_step: 0,
    log: { steps: it.log.steps.slice(0, 1).map((step) => ({ ...step, storage: [] })) },
  }));
  return {
    ...report,
    coverage: undefined,
    outcome: { status: "inconclusive" },
    handlers: [],
    invariants: [],
    addresses: {},
    setup: { ...report.setup, actions: [], reads: undefined },
    findings,
  };
}

function exported(report: Report, out: string): string {
  try {
    return report.findings[0] ? exportFinding(report, report.findings[0], out).text : "";
  } catch (thrown) {
    if (thrown instanceof SuiteError) return thrown.message;
    throw thrown;
  }
}

export const target: MakeTarget = async (isPlanted) => {
  const folders = ["counter", "token"].map((name) => join(ROOT, "examples", name));
  const reports = (await run(folders, { seed: 1, cases: 20, workers: 1, replay: false })).map((it) => ({
    ...it,
    timing: TIMING,
  }));
  const small = JSON.stringify(withOneStep(reports[0] as Report));
  const read = (bytes: Uint8Array): Report[] =>
    reportsIn(parseJson(bytes, "run.json"), "run.json").map((it) => (isPlanted ? { ...it, seed: it.seed + 1 } : it));
  return {
    seeds: texts(small, JSON.stringify(FAILED), ...reports.map((it) => JSON.stringify(it))),
    delimiters: JSON_DELIMITERS,
    nested: (depth) =>
      Buffer.from(
        small.replace('"args":{', `"args":{"a":${"[".repeat(depth)}1${"]".repeat(depth)},`).replace(",}", "}"),
      ),
    evaluate(input) {
      let loaded: Report[];
      try {
        loaded = read(input);
      } catch (thrown) {
        if (thrown instanceof SuiteError) return { refusals: [thrown.message] };
        throw thrown;
      }
      assert.equal(
        JSON.stringify(read(Buffer.from(JSON.stringify(loaded)))),
        JSON.stringify(loaded),
        "it does not round-trip",
      );
      const each = loaded.map((it) => [
        reportText(it, colorsFor({}, false)),
        ...["a.squall", "a.ts", "a.rs", "a.sh"].map((out) => exported(it, out)),
      ]);
      const junit = renderJunit(loaded);
      assert.ok(exitStatusOf(loaded) === 0 || /<(failure|error) /.test(junit), "JUnit passes what did not hold");
      return { digest: [each, renderPage(loaded), junit, renderLcov(loaded)] };
    },
  };
};
