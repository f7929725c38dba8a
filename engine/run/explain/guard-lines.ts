import type { Report, WasmCoverage } from "../../protocol/report.js";
import type { WorkerProcess } from "../worker-process.js";
import type { SecondBuilds } from "./second-builds.js";

/** Gives their lines to the idle guards of code that has no debug information. That takes a build, so only `verbose` asks for it. */
export async function withGuardLines(
  report: Report,
  worker: WorkerProcess,
  secondBuilds: SecondBuilds,
): Promise<Report> {
  if (!secondBuilds.options.verbose || !report.coverage) return report;
  const coverage: WasmCoverage[] = [];
  for (const wasm of report.coverage) {
    const { hash, sources, idle_guards: guards = [] } = wasm;
    const withLines =
      sources.length === 0 && guards.length > 0 ? await secondBuilds.withLines(hash, report) : undefined;
    const lines =
      withLines && (await worker.ask("guardLines", { hash, offsets: guards.map(({ offset }) => offset), withLines }));
    coverage.push(lines ? { ...wasm, idle_guards: guards.map((it, at) => ({ ...it, location: lines[at] })) } : wasm);
  }
  return { ...report, coverage };
}
