// A test's messages. Each is plain text, never Markdown.
import picocolors from "picocolors";
import * as vscode from "vscode";
import type { Finding, Replay, SourceLocation } from "../../engine/protocol/report.js";
import { findingText } from "../../engine/terminal/finding-text.js";
import { printable, type ReportTerms } from "../../engine/wording/text.js";
import { type Snapshot, toLocation } from "../places.js";
import { MOST_STEPS_LISTED, stepLabel } from "../summaries.js";
import { label } from "../text.js";

const PLAIN = picocolors.createColors(false);

export function messageAt(text: string, location?: SourceLocation, snapshot?: Snapshot): vscode.TestMessage {
  const message = new vscode.TestMessage(text);
  const site = snapshot?.site(location);
  message.location = site && toLocation(site);
  return message;
}

/** Its stack is the shrunk steps, the last on top. */
export function findingMessage(
  finding: Finding,
  terms: ReportTerms,
  snapshot: Snapshot,
  location = finding.location,
): vscode.TestMessage {
  // The first line is shown beside the code, so it is the message and not the heading.
  const [, ...body] = findingText(finding, terms, PLAIN).split("\n");
  const text = body.map((line) => line.replace(/^ {2}/, "")).join("\n");
  const message = messageAt(finding.violation.warning ? `Warning: ${text}` : text, location, snapshot);
  message.stackTrace = finding.log.steps
    .slice(-MOST_STEPS_LISTED)
    .toReversed()
    .map((step) => {
      const site = snapshot.site(step.location);
      const at = site && toLocation(site);
      return new vscode.TestMessageStackFrame(label(stepLabel(step, terms)), at?.uri, at?.range.start);
    });
  return message;
}

export function replayMessages(replay: Replay, terms: ReportTerms, snapshot: Snapshot): vscode.TestMessage[] {
  const { file, findings, warnings = [], problems, unconfirmed } = replay;
  const lines = snapshot.text(file).split(/\r\n?|\n/);
  // On the repro's own line, or each saved file would repeat the message beside the invariant.
  const line = lines.findLastIndex((it) => /^\s*[^\s#]/.test(it) && !/^\s*(found|confirmed)\s+on\s/.test(it)) + 1;
  return [
    ...[...findings, ...warnings].map((finding) => findingMessage(finding, terms, snapshot, { file, line })),
    ...[...problems, ...(unconfirmed ? [unconfirmed] : [])].map((it) =>
      messageAt(printable(it.message), { file, line: it.line }, snapshot),
    ),
  ];
}
