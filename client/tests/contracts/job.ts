// Builds and fuzzes the contracts of a Cargo workspace with no suite.
import type * as vscode from "vscode";
import type { ContractEntry } from "../../../engine/protocol/editor.js";
import type { SuiteStart } from "../../../engine/protocol/events.js";
import { contractNameOf } from "../../../engine/protocol/file-names.js";
import type { JobEvent, JobOptions } from "../../../engine/protocol/jobs.js";
import type { Fault } from "../../../engine/protocol/messages.js";
import { EngineError } from "../../engine.js";
import { pathFrom, rootOf, Snapshot } from "../../places.js";
import { setting } from "../../settings.js";
import { faultText } from "../../text.js";
import { LiveRun } from "../live-run.js";
import { messageAt } from "../messages.js";
import type { Session } from "../session.js";
import { GroupResults, type SavedWorkspace } from "./results.js";

const STOPPED = "Inconclusive: it was stopped before its end.";

class ContractsJob {
  private groups: GroupResults[] = [];
  /** The group whose reports are coming. It has a result only once the last of them has. */
  private group: GroupResults | undefined;
  private live: LiveRun | undefined;
  /** It stands for the contracts that got into no group, as when their workspace cannot be read. */
  private lastFault: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly workspace: SavedWorkspace,
    private readonly chosen: readonly [ContractEntry, ...ContractEntry[]],
  ) {}

  async perform(options: JobOptions): Promise<void> {
    const { session, chosen } = this;
    const { root } = this.workspace.snapshot;
    const [{ file, root: cargoRoot }] = chosen;
    const packages = chosen.map(({ name }) => name);
    const workers = setting("workers", file) ?? undefined;
    const input = {
      file: pathFrom(root, cargoRoot) || ".",
      options: { ...options, packages, workers, save: setting("saveFindings", file) },
    };
    const listening = { token: session.token, onEvent: (event: JobEvent): void => this.hear(event) };
    try {
      await session.services.engine.perform(root, "run", input, listening);
    } catch (error) {
      if (!(error instanceof EngineError && error.why === "stopped")) {
        this.fail(error);
        return;
      }
    }
    const isStopped = session.token.isCancellationRequested;
    if (isStopped) this.group?.troubles.push({ text: STOPPED });
    this.live?.fail("It was stopped before it could report.");
    for (const group of this.groups) if (group.reports.length + group.troubles.length > 0) this.conclude(group);
    if (isStopped) return;
    for (const item of this.chosenItems.filter((it) => !session.isDone(it)))
      session.conclude(item, "errored", [messageAt(this.lastFault ?? "The run ended with no result for this.")]);
  }

  /** A crate may have been removed during the run. */
  private get chosenItems(): vscode.TestItem[] {
    const { tree } = this.session.services;
    return this.chosen.filter(({ file }) => tree.contractAt(file)).map(({ file }) => tree.itemFor({ file }));
  }

  private fail(error: unknown): void {
    const { session, workspace, group, live } = this;
    const unbegun = this.chosenItems.filter((item) => !group?.items.includes(item));
    const text = session.abandon(unbegun, error, workspace.snapshot);
    group?.troubles.push({ text });
    if (group) this.conclude(group);
    if (live) live.fail(text);
    else session.services.runs.noteFault(text);
  }

  private hear(event: JobEvent): void {
    const { session, workspace } = this;
    session.log.tell(event);
    if (event.type === "crates") {
      const membersOf = (names: readonly string[]): ContractEntry[] =>
        workspace.contracts.filter(({ name }) => names.includes(name));
      this.groups = event.groups.map((names) => new GroupResults(session, workspace, membersOf(names)));
    } else if (event.type === "suite-started") this.begin(event);
    else if (event.type === "group-failed") this.noteFailure(event.file, event.fault);
    else this.live?.hear(event);
    if (event.type !== "suite-finished") return;
    this.live = undefined;
    this.group?.reports.push(event.report);
  }

  /** @param path A Wasm or a manifest. */
  private groupOf(path: string): GroupResults | undefined {
    const isMeant = ({ file, library }: ContractEntry): boolean =>
      path.endsWith(".wasm") ? library === contractNameOf(path) : file === this.workspace.snapshot.path(path);
    return this.groups.find(({ members }) => members.some(isMeant));
  }

  private begin(start: SuiteStart): void {
    const group = this.groupOf(start.file);
    if (this.group && this.group !== group) this.conclude(this.group);
    if (group && this.group !== group) this.session.start(group.items);
    this.group = group;
    this.live = new LiveRun(this.session, start, this.workspace.snapshot);
  }

  private noteFailure(path: string, fault: Fault): void {
    const group = this.groupOf(path);
    const text = faultText(fault);
    this.session.print(`${text}\n`);
    this.lastFault = text;
    group?.troubles.push({ text, location: fault.location });
    if (this.live) this.live.fail(text);
    else this.session.services.runs.noteFault(text);
    this.live = undefined;
  }

  private conclude(group: GroupResults): void {
    if (!group.isConcluded) group.conclude();
  }
}

/** Those of one Cargo workspace go in one job, since the engine decides which of them run together. */
export async function fuzzContracts(
  session: Session,
  chosen: readonly ContractEntry[],
  optionsFor: (file: string) => JobOptions,
): Promise<void> {
  const { tree, server } = session.services;
  for (const root of new Set(chosen.map((contract) => contract.root))) {
    const [first, ...others] = chosen.filter((contract) => contract.root === root);
    if (!first || session.token.isCancellationRequested) return;
    const contracts = tree.allContracts.filter((contract) => contract.root === root);
    const snapshot = new Snapshot(
      rootOf(first.file),
      contracts.flatMap(({ inputs }) => inputs),
    );
    const saved = await server.ask("squall/savedContracts", { root });
    await new ContractsJob(session, { contracts, saved, snapshot }, [first, ...others]).perform(optionsFor(first.file));
  }
}
