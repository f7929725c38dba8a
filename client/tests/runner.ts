// Every way of starting a run ends here. Runs go one at a time, as each takes every core.
import * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import type { JobOptions, ReplayMode } from "../../engine/protocol/jobs.js";
import { requireTrust } from "../engine.js";
import type { KnownFinding } from "../runs.js";
import type { Services } from "../services.js";
import { checkSettings, searchOptions } from "../settings.js";
import { fuzzContracts } from "./contracts/job.js";
import { fuzz, itemsOf } from "./fuzz.js";
import { mutate, suitesAmong } from "./mutate.js";
import { filesOf, type Plan } from "./plan.js";
import { build, saveEdits } from "./prepare.js";
import { replayFiles, replayFinding } from "./replay.js";
import { Session } from "./session.js";

const DOUBLE_CLICK_MILLISECONDS = 1000;

export class Runner {
  private readonly sessions = new Set<Session>();
  private queue: Promise<unknown> = Promise.resolve();
  private last: { readonly asked: string; readonly at: number } | undefined;

  constructor(private readonly services: Services) {}

  stop(): void {
    for (const session of this.sessions) session.stop();
  }

  /** @param optionsFor By default, the settings. */
  fuzz(
    request: vscode.TestRunRequest,
    plan: Plan,
    optionsFor: (file: string) => JobOptions = searchOptions,
  ): Promise<void> {
    const { tree } = this.services;
    return this.inTurn(request, plan, async (session) => {
      const contracts = plan.targets.flatMap(({ file }) => tree.contractAt(file) ?? []);
      for (const target of plan.targets.filter(({ file }) => !tree.contractAt(file)))
        await fuzz(session, target, optionsFor(target.file));
      await fuzzContracts(session, contracts, optionsFor);
      // These were chosen without their suite, or with an invariant that they are not about.
      const left = plan.repros.filter((file) => session.unfinished.some((it) => it === tree.reproItem(file)));
      await replayFiles(session, left);
    });
  }

  mutate(request: vscode.TestRunRequest, { targets }: Plan): Promise<void> {
    const suites = suitesAmong(targets);
    const scoreAll = async (session: Session): Promise<void> => {
      for (const suite of suites) if (!session.token.isCancellationRequested) await mutate(session, suite);
    };
    return this.inTurn(request, { targets: [], repros: [] }, scoreAll, filesOf({ targets: suites, repros: [] }));
  }

  replay(request: vscode.TestRunRequest, repros: readonly string[], mode: ReplayMode = "plain"): Promise<void> {
    return this.inTurn(request, { targets: [], repros }, (session) => replayFiles(session, repros, mode));
  }

  replayFinding(request: vscode.TestRunRequest, known: KnownFinding, mode: ReplayMode = "plain"): Promise<void> {
    const file = known.snapshot.path(known.report.file);
    return this.inTurn(request, { targets: [], repros: [] }, (session) => replayFinding(session, known, mode), [file]);
  }

  /** Whether the same was asked for a moment ago, and is still to end. */
  private isDoubleClick(asked: string): boolean {
    const { last } = this;
    const now = performance.now();
    if (this.sessions.size > 0 && last?.asked === asked && now - last.at < DOUBLE_CLICK_MILLISECONDS) return true;
    this.last = { asked, at: now };
    return false;
  }

  private async inTurn(
    request: vscode.TestRunRequest,
    plan: Plan,
    work: (session: Session) => Promise<void>,
    files = filesOf(plan),
  ): Promise<void> {
    const { tree, runs, server } = this.services;
    requireTrust();
    if (this.isDoubleClick(JSON.stringify([request.profile?.label, plan, files])) && !request.continuous) return;
    const showsCoverage = request.profile?.kind === vscode.TestRunProfileKind.Coverage;
    const session = new Session(this.services, tree.controller.createTestRun(request), showsCoverage);
    this.sessions.add(session);
    session.enqueue(plan.targets.flatMap((target: TestSelection) => itemsOf(target, tree)));
    session.enqueue(plan.repros.flatMap((file) => tree.reproItem(file) ?? []));
    const stopped = new Promise((resolve) => session.token.onCancellationRequested(resolve));
    const earlier = this.queue;
    const done = Promise.race([earlier, stopped]).then(async () => {
      if (session.token.isCancellationRequested) return;
      runs.beginBatch();
      try {
        for (const file of files) checkSettings(file);
        // Only the engine knows which crates it will build, so the edits to all of them are saved.
        if (!request.continuous)
          await saveEdits([...files.flatMap((file) => tree.inputsOf(file)), ...tree.contractInputs]);
        await build(files, session.token);
        await work(session);
        await server.settle();
      } catch (error) {
        runs.noteFault(session.abandon(session.unfinished, error));
      }
      runs.endBatch();
    });
    this.queue = Promise.all([earlier, done]);
    await done;
    this.sessions.delete(session);
    session.end();
  }
}
