import type { Finding, Report } from "../protocol/report.js";

/** A check's finding has no steps, and nor has one that a case met and that could not be played again. */
export const isReplayable = ({ evidence, found_in: found, log }: Finding): boolean =>
  !evidence && (found === null || log.steps.length > 0);

export const replayableWarnings = ({ warnings }: Pick<Report, "warnings">): Finding[] => warnings.filter(isReplayable);

/** Stands for the file's name when a finding is replayed straight from its report. */
export const UNSAVED_REPRO = "(the finding's steps)";
