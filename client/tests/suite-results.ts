// Turns one suite's findings and report into the states of its items.
import type * as vscode from "vscode";
import type { SuiteStart } from "../../engine/protocol/events.js";
import type { Finding, InvariantReport, Report } from "../../engine/protocol/report.js";
import { everyFinding } from "../../engine/wording/every-finding.js";
import { warningsOf } from "../../engine/wording/standing.js";
import { counted, namer, titleOf } from "../../engine/wording/text.js";
import type { Snapshot } from "../places.js";
import { placeOfDoubt } from "../summaries.js";
import { findingMessage, messageAt } from "./messages.js";
import type { Session } from "./session.js";
import { childrenOf } from "./tree.js";

/** The doubts that say nothing of any invariant but their source. */
const OF_ONE_INVARIANT = ["invariant_undecided", "check_undecided", "state_unknown"];

export class SuiteResults {
  private readonly suite: { readonly file: string; readonly suite: string };

  private readonly noted = new Set<string>();

  /** @param only The one invariant that is checked. */
  constructor(
    private readonly session: Session,
    private readonly start: SuiteStart,
    private readonly snapshot: Snapshot,
    private readonly only: string | undefined,
  ) {
    this.suite = { file: snapshot.path(start.file), suite: start.suite };
    session.start(this.items);
  }

  /** Those that the run answers for. */
  get items(): vscode.TestItem[] {
    const { tree } = this.session.services;
    if (this.only !== undefined) return [tree.itemFor({ ...this.suite, invariant: this.only })];
    const item = tree.itemFor(this.suite);
    return [item, ...childrenOf(item.children).filter((it) => tree.nodeOf(it).kind === "target")];
  }

  noteFinding(finding: Finding): void {
    const { kind, source, subject } = finding.violation;
    const key = JSON.stringify([source, subject]);
    if (kind !== "invariant" || this.noted.has(key)) return;
    this.noted.add(key);
    this.session.conclude(this.invariantItem(source, finding.location), "failed", [this.messageOf(finding)]);
  }

  noteReport(report: Report): void {
    const { session, snapshot } = this;
    const { findings, doubts, outcome, timing } = report;
    const show = namer(report.addresses);
    for (const finding of everyFinding(findings)) this.noteFinding(finding);
    for (const invariant of report.invariants) this.noteInvariant(invariant, report);

    const item = session.services.tree.itemFor(this.suite);
    const ofHandlers = findings.filter(({ violation }) => violation.kind !== "invariant");
    const names = findings.map((it) => show(`${titleOf(it)} "${it.violation.source}"`));
    const warned = warningsOf(report).map(({ violation }) =>
      messageAt(show(`Warning from "${violation.source}": ${violation.message}`)),
    );
    if (outcome.status === "violated") {
      const overview = messageAt(
        [`${counted(findings.length, "finding")} with seed ${report.seed}:`, ...names].join("\n"),
      );
      session.conclude(item, "failed", [...ofHandlers.map((it) => this.messageOf(it)), overview]);
    } else if (outcome.status === "inconclusive") {
      const messages = doubts.map((doubt) =>
        messageAt(`Inconclusive: ${show(doubt.message)}`, placeOfDoubt(doubt, report), snapshot),
      );
      session.conclude(item, "errored", [
        ...(messages.length > 0 ? messages : [messageAt("Inconclusive.")]),
        ...warned,
      ]);
    } else if (warned.length > 0) session.conclude(item, "errored", warned);
    else if (this.only === undefined) session.conclude(item, "passed", timing.seconds);
    // The text may show an invariant that the suite does not declare, and an optional one may have had nothing to judge.
    for (const rest of this.items) if (!session.isDone(rest)) session.conclude(rest, "skipped");
  }

  /** The Test Explorer has no state for a warning, and "errored" is the one that is neither a pass nor a violation. */
  private noteInvariant({ name, status, location }: InvariantReport, report: Report): void {
    const messages = warningsOf(report)
      .filter(({ violation }) => violation.source === name)
      .map((warning) => this.messageOf(warning));
    if (status === "violated" || (status === "skipped" && messages.length === 0)) return;
    if (status === "inconclusive") {
      const reasons = report.doubts
        .filter(({ kind, source }) => !OF_ONE_INVARIANT.includes(kind) || source === name)
        .map(({ message }) => namer(report.addresses)(message));
      messages.unshift(messageAt(`Inconclusive: ${reasons.join("\n") || "a violation could not be replayed"}`));
    }
    const item = this.invariantItem(name, location);
    if (messages.length > 0) this.session.conclude(item, "errored", messages);
    else this.session.conclude(item, "passed");
  }

  private invariantItem(invariant: string, location: Finding["location"]): vscode.TestItem {
    const { tree } = this.session.services;
    const item = tree.itemFor({ ...this.suite, invariant });
    return item.range ? item : tree.itemFor({ ...this.suite, invariant }, this.snapshot.site(location));
  }

  private messageOf(finding: Finding): vscode.TestMessage {
    return findingMessage(finding, this.start, this.snapshot);
  }
}
