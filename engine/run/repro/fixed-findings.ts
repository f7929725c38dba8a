// A repro whose bug is gone, in the form of a finding, so that it can be exported as a test.
import type { Finding, Replay } from "../../protocol/report.js";
import type { WorkerProcess } from "../worker-process.js";
import { withDemands } from "./replayer.js";
import type { ReproFile } from "./repro-file.js";

/** One for each violation that the file records and its replay did not show. The worker must have just played it. */
export async function fixedFindings(worker: WorkerProcess, { repro }: ReproFile, replay: Replay): Promise<Finding[]> {
  const { findings, warnings = [], accepted = [], problems, unconfirmed } = replay;
  const shown = [...findings, ...warnings, ...accepted].map(({ violation }) => violation.source);
  const sources = repro.found.map(({ text }) => text).filter((source) => !shown.includes(source));
  if (sources.length === 0 || (problems.length > 0 && !unconfirmed)) return [];
  const fixed = await worker.ask("describeFix", { repro, sources });
  return fixed.map((finding) => withDemands(finding, repro));
}
