// The repros that lie beside a suite.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { fileFault, messageOf } from "../../core/errors.js";
import { isSameViolation } from "../../core/judgement.js";
import { displayPath } from "../../core/location.js";
import type { RunEvent } from "../../protocol/events.js";
import type { Doubt, Finding, Replay, Report } from "../../protocol/report.js";
import { printRepro } from "../../repro/print.js";
import { slug } from "../../wording/text.js";
import { homeOf, stemOf } from "../inputs.js";
import type { Assignment } from "../open-suite.js";
import type { WorkerProcess } from "../worker-process.js";
import { Replayer, staleReplay } from "./replayer.js";
import { pathFrom, readRepro, type ReproFile } from "./repro-file.js";

/** One that belongs to no suite any more goes to the first of each file beside it, or it would never be heard of. */
function belongsTo(
  { repro, suiteFile, settings }: ReproFile,
  { file, suite, siblings, overrides }: Assignment,
): boolean {
  const named = repro.suite?.name.text;
  // One snapshot holds many contracts.
  if (suiteFile === file && !isDeepStrictEqual(settings.deployed, overrides.deployed)) return false;
  if (suiteFile === file && settings.pack !== overrides.pack) return false;
  if (suiteFile !== undefined && suiteFile !== file && existsSync(suiteFile)) return false;
  return named !== undefined && siblings.includes(named) ? named === suite : suite === siblings[0];
}

export async function replaySaved(worker: WorkerProcess, assignment: Assignment): Promise<Replay[]> {
  const [folder, replayer, { invariant, timeout, shortcuts, auth }] = [
    homeOf(assignment.file),
    new Replayer(worker),
    assignment.overrides,
  ];
  const names = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    /^[^.].*\.squall$/.test(entry.name) && !entry.isDirectory() ? entry.name : [],
  );
  const replays: Replay[] = [];
  for (const path of names.sort().map((name) => join(folder, name))) {
    let file: ReproFile;
    try {
      file = readRepro(path);
    } catch (error) {
      if (assignment.suite === assignment.siblings[0]) replays.push(staleReplay(path, [messageOf(error)]));
      continue;
    }
    const about = [...file.repro.found, ...file.repro.expected];
    // With one invariant chosen, a file about another would look fixed.
    const isChosen = invariant === undefined || about.every(({ text }) => text === invariant);
    if (isChosen && belongsTo(file, assignment))
      replays.push((await replayer.replay(file, { invariant, timeout, shortcuts, auth })).replay);
  }
  return replays;
}

/** A run is no better than its saved files, whatever its own cases met. */
export function withReplays(report: Report, replays: readonly Replay[]): Report {
  const findings = [...report.findings];
  for (const finding of replays.flatMap((replay) => replay.findings)) {
    if (!findings.some((known) => isSameViolation(known, finding))) findings.push(finding);
  }
  const stale = replays.filter(({ status }) => status === "stale");
  const doubts = [
    ...stale.map(({ file, problems }): Doubt => ({
      kind: "stale_repro",
      source: file,
      message: `${file} is stale: ${problems[0]?.message ?? ""}`,
    })),
    ...report.doubts,
  ];
  const isViolated = (name: string): boolean =>
    findings.some(({ violation }) => violation.kind === "invariant" && violation.source === name);
  const [first] = findings;
  return {
    ...report,
    outcome: first ? { status: "violated", ...first } : stale.length > 0 ? { status: "inconclusive" } : report.outcome,
    doubts,
    findings,
    invariants: report.invariants.map((it) => (isViolated(it.name) ? { ...it, status: "violated" } : it)),
    replays: [...replays],
  };
}

/** What is known of a run when its first finding is. */
type Saving = Parameters<typeof printRepro>[0] & Pick<Report, "file" | "findings" | "replays">;

export const stemFor = ({ suite }: Pick<Report, "suite">, { violation }: Finding): string =>
  `${slug(suite)}.${slug(violation.source)}`;

/** A name comes from the contents, so two runs that write to one path write the same. */
export function saveFinding(report: Saving, finding: Finding): string {
  const folder = homeOf(report.file);
  const text = printRepro(report, finding, pathFrom(stemOf(report.file), report.file));
  const hash = createHash("sha256").update(text).digest("hex");
  for (let digits = 8; ; digits++) {
    const path = join(folder, `${stemFor(report, finding)}.${hash.slice(0, digits)}.squall`);
    // One that has been edited since is the user's.
    if (!existsSync(path)) writeFileAtomic.sync(path, text);
    else if (digits < hash.length && readFileSync(path, "utf8") !== text) continue;
    return displayPath(path);
  }
}

/** Saves each finding that has steps, and that no saved file shows yet. */
export function saveFindings(report: Saving): Extract<RunEvent, { type: "saved" | "not-saved" }>[] {
  const known = report.replays.flatMap((replay) => replay.findings);
  return report.findings
    .filter((finding) => !finding.evidence && !known.some((other) => isSameViolation(other, finding)))
    .map((finding) => {
      try {
        return { type: "saved", file: saveFinding(report, finding) };
      } catch (error) {
        return { type: "not-saved", source: finding.violation.source, reason: fileFault(error) };
      }
    });
}
