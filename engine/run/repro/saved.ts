// What saved repros do to a run's report, and how a finding becomes one.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { fileFault } from "../../core/errors.js";
import { isSameViolation, isSurpassed } from "../../core/verdict/judgement.js";
import { displayPath } from "../../core/location.js";
import type { RunEvent } from "../../protocol/events.js";
import type { Doubt, Finding, InvariantReport, Replay, ReplayedOn, Report } from "../../protocol/report.js";
import { everyFinding } from "../../wording/every-finding.js";
import { slug } from "../../wording/text.js";
import { reproFolderOf } from "../inputs.js";
import { reproText } from "./repro-text.js";

function doubtOf({ file, problems, unconfirmed }: Replay): Doubt {
  if (!unconfirmed)
    return { kind: "stale_repro", source: file, message: `${file} is stale: ${problems[0]?.message ?? ""}` };
  const { line, message } = unconfirmed;
  return { kind: "unconfirmed_repro", source: file, location: { file, line }, message };
}

function joined(own: readonly Finding[], replayed: readonly Finding[]): Finding[] {
  const all = [...own];
  for (const finding of replayed) if (!all.some((known) => isSameViolation(known, finding))) all.push(finding);
  return all;
}

/** A run is no better than its saved files, whatever its own cases met. */
export function withReplays(report: Report, replays: readonly Replay[]): Report {
  const findings = joined(
    report.findings,
    replays.flatMap((replay) => replay.findings),
  );
  const warned = replays.flatMap((replay) => replay.warnings ?? []).filter((it) => !isSurpassed(it, findings));
  const stale = replays.filter(({ status }) => status === "stale");
  const statusOf = ({ name, status }: InvariantReport): InvariantReport["status"] => {
    if (findings.some(({ violation }) => violation.kind === "invariant" && violation.source === name))
      return "violated";
    const isInDoubt = stale.some(({ unconfirmed }) => unconfirmed?.sources.includes(name));
    return status === "held" && isInDoubt ? "inconclusive" : status;
  };
  const [first] = findings;
  const accepted = replays.flatMap((replay) => replay.accepted ?? []);
  return {
    ...report,
    outcome: first ? { status: "violated", ...first } : stale.length > 0 ? { status: "inconclusive" } : report.outcome,
    doubts: [...stale.map(doubtOf), ...report.doubts],
    findings,
    warnings: joined(report.warnings, warned),
    ...(accepted.length > 0 && { accepted }),
    invariants: report.invariants.map((it) => ({ ...it, status: statusOf(it) })),
    replays: [...replays],
  };
}

/** What is known of a run when its first finding is. */
export type Saving = ReplayedOn & Pick<Report, "findings" | "replays" | "addresses">;

export interface SavedFile {
  /** Absolute. */
  readonly path: string;
  readonly text: string;
  /** False if it was there already. */
  readonly isNew: boolean;
}

export const stemFor = ({ suite }: Pick<Report, "suite">, { violation }: Finding): string =>
  `${slug(suite)}.${slug(violation.source)}`;

/** A name comes from the contents, so two runs that write to one path write the same. */
export function writeRepro(report: ReplayedOn, finding: Finding): SavedFile {
  const folder = reproFolderOf(report);
  const text = reproText(report, finding, join(folder, stemFor(report, finding)));
  const hash = createHash("sha256").update(text).digest("hex");
  if (report.workspace !== undefined) mkdirSync(folder, { recursive: true });
  for (let digits = 8; ; digits++) {
    const path = join(folder, `${stemFor(report, finding)}.${hash.slice(0, digits)}.squall`);
    const isNew = !existsSync(path);
    if (isNew) writeFileAtomic.sync(path, text);
    // One that has been edited since is the user's.
    else if (digits < hash.length && readFileSync(path, "utf8") !== text) continue;
    return { path, text, isNew };
  }
}

export const saveFinding = (report: ReplayedOn, finding: Finding): string =>
  displayPath(writeRepro(report, finding).path);

/** Whether a finding has steps, and neither a saved file nor an earlier suite shows it yet. */
export const isUnsaved = (finding: Finding, replays: readonly Replay[]): boolean =>
  !finding.evidence &&
  finding.same_as === undefined &&
  !replays.some(({ findings }) => findings.some((other) => isSameViolation(other, finding)));

export function saveFindings(report: Saving): Extract<RunEvent, { type: "saved" | "not-saved" }>[] {
  return everyFinding(report.findings)
    .filter((finding) => isUnsaved(finding, report.replays))
    .map((finding) => {
      try {
        return { type: "saved", file: saveFinding(report, finding) };
      } catch (error) {
        return { type: "not-saved", source: finding.violation.source, reason: fileFault(error) };
      }
    });
}
