// A test's messages. Each is plain text, never Markdown.
import picocolors from "picocolors";
import * as vscode from "vscode";
import type { Site } from "../../engine/protocol/editor.js";
import type { Finding, Replay, SourceLocation, StepReport } from "../../engine/protocol/report.js";
import { findingText } from "../../engine/terminal/finding-text.js";
import { printable, type ReportTerms } from "../../engine/wording/text.js";
import { type Snapshot, toLocation } from "../places.js";
import { MOST_STEPS_LISTED, stepLabel, trapLinesOf } from "../summaries.js";
import { label } from "../text.js";

const PLAIN = picocolors.createColors(false);

export function messageAt(text: string, location?: SourceLocation, snapshot?: Snapshot): vscode.TestMessage {
  const message = new vscode.TestMessage(text);
  const site = snapshot?.site(location);
  message.location = site && toLocation(site);
  return message;
}

function frameAt(text: string, site: Site | undefined): vscode.TestMessageStackFrame {
  const at = site && toLocation(site);
  return new vscode.TestMessageStackFrame(label(text), at?.uri, at?.range.start);
}

/** Its stack is the lines of its trap, and then the shrunk steps with the last on top. */
export function findingMessage(
  finding: Finding,
  terms: ReportTerms,
  snapshot: Snapshot,
  site = snapshot.site(finding.location),
  siteOfStep = (step: StepReport): Site | undefined => snapshot.site(step.location),
): vscode.TestMessage {
  // The first line is shown beside the code, so it is the message and not the heading.
  const [, ...body] = findingText(finding, terms, PLAIN).split("\n");
  const text = body.map((line) => line.replace(/^ {2}/, "")).join("\n");
  const message = messageAt(finding.violation.warning ? `Warning: ${text}` : text);
  message.location = site && toLocation(site);
  const steps = finding.log.steps.slice(-MOST_STEPS_LISTED).toReversed();
  message.stackTrace = [
    ...trapLinesOf(finding).map((line) => frameAt(line.text, snapshot.site(line.location))),
    ...steps.map((step) => frameAt(stepLabel(step, terms), siteOfStep(step))),
  ];
  return message;
}

export function replayMessages(replay: Replay, terms: ReportTerms, snapshot: Snapshot): vscode.TestMessage[] {
  const { file, findings, warnings = [], problems, unconfirmed } = replay;
  const lines = snapshot.text(file).split(/\r\n?|\n/);
  // On the repro's own line, or each saved file would repeat the message beside the invariant.
  const line = lines.findLastIndex((it) => /^\s*[^\s#]/.test(it) && !/^\s*(found|confirmed)\s+on\s/.test(it)) + 1;
  return [
    ...[...findings, ...warnings].map((finding) =>
      findingMessage(finding, terms, snapshot, snapshot.site({ file, line })),
    ),
    ...[...problems, ...(unconfirmed ? [unconfirmed] : [])].map((it) =>
      messageAt(printable(it.message), { file, line: it.line }, snapshot),
    ),
  ];
}
