// Turns the reports of one group of contracts into the states of their items, and into their diagnostics and rates.
import type * as vscode from "vscode";
import type { ContractEntry, FunctionAddress, SavedContract, Site } from "../../../engine/protocol/editor.js";
import type { Report, SourceLocation, StepReport } from "../../../engine/protocol/report.js";
import type { Snapshot } from "../../places.js";
import { findingMessage, messageAt } from "../messages.js";
import type { Session } from "../session.js";
import { Attribution } from "./attribution.js";
import { summariseContract } from "./summary.js";
import { type PlacedFinding, verdictOn } from "./verdict.js";

/** A Cargo workspace, as it was when its run began. */
export interface SavedWorkspace {
  readonly contracts: readonly ContractEntry[];
  readonly saved: readonly SavedContract[];
  readonly snapshot: Snapshot;
}

export class GroupResults {
  readonly reports: Report[] = [];
  /** What kept it from giving all its reports. */
  readonly troubles: { readonly text: string; readonly location?: SourceLocation }[] = [];
  isConcluded = false;

  constructor(
    private readonly session: Session,
    private readonly workspace: SavedWorkspace,
    readonly members: readonly ContractEntry[],
  ) {}

  get items(): vscode.TestItem[] {
    const { tree } = this.session.services;
    // A crate may have been removed during the run.
    return this.members.filter(({ file }) => tree.contractAt(file)).map(({ file }) => tree.itemFor({ file }));
  }

  conclude(): void {
    const { session, workspace, troubles } = this;
    const { tree, history, server } = session.services;
    this.isConcluded = true;
    const reports = this.reports.map((report) => new Attribution(report, workspace.contracts));
    const saved = workspace.saved.filter(({ file }) => this.members.some((member) => member.file === file));
    const code = Object.fromEntries(saved.map(({ file, digest }) => [file, digest]));
    const seconds = this.reports.reduce((sum, { timing }) => sum + timing.seconds, 0);
    for (const contract of saved.filter(({ file }) => tree.contractAt(file))) {
      const { file } = contract;
      const verdict = verdictOn(file, reports, troubles.length === 0);
      const item = tree.itemFor({ file });
      const messages = [
        ...verdict.findings.map((it) => this.messageOf(it)),
        // Only the first shows a compiler's error beside the code.
        ...troubles.map((it) =>
          messageAt(it.text, contract === saved[0] ? it.location : undefined, workspace.snapshot),
        ),
        ...verdict.reasons.map((it) => messageAt(it)),
      ];
      if (verdict.state === "passed") session.conclude(item, "passed", seconds);
      else session.conclude(item, verdict.state, messages);
      // Replaying its repros would only repeat a build that has just failed.
      if (reports.length === 0)
        for (const repro of session.unfinished.filter(({ parent }) => parent === item))
          session.conclude(repro, "skipped");
      if (!reports.some((report) => report.covers(file))) continue;
      const run = { contract, code, reports, verdict, isWhole: troubles.length === 0 };
      const summary = summariseContract(
        run,
        workspace.snapshot,
        history.contracts.find((it) => it.file === file),
      );
      history.noteContract(summary);
      void server.ask("squall/contractRan", summary);
    }
  }

  private siteOf(address: FunctionAddress | undefined): Site | undefined {
    const contract = this.workspace.saved.find(({ file }) => file === address?.file);
    return contract?.functions.find(({ name }) => name === address?.function)?.site ?? contract?.fallback;
  }

  private messageOf({ finding, attribution, place }: PlacedFinding): vscode.TestMessage {
    const siteOfStep = ({ handler }: StepReport): Site | undefined => this.siteOf(attribution.functionOf(handler));
    return findingMessage(finding, attribution.report, this.workspace.snapshot, this.siteOf(place), siteOfStep);
  }
}
