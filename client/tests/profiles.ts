// The Test Explorer's ways to run, and the same from a lens or the panel.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import type { JobOptions, ReplayMode } from "../../engine/protocol/jobs.js";
import { chooseOne, findingChoice } from "../commands/choose.js";
import type { KnownFinding } from "../runs.js";
import type { Services } from "../services.js";
import { searchOptions } from "../settings.js";
import { complain, inform, label } from "../text.js";
import { InputWatch } from "./continuous.js";
import { loadDetails } from "./coverage.js";
import { filesOf, isWithin, type Plan, planOf } from "./plan.js";
import type { Runner } from "./runner.js";
import { descendantsOf } from "./tree.js";

const { Run, Debug, Coverage } = vscode.TestRunProfileKind;

type RunHandler = (request: vscode.TestRunRequest, token: vscode.CancellationToken) => Promise<void>;

/** VS Code merges all the runs of one request into one result, in which a failure outranks any later pass. */
const renewed = ({
  include,
  exclude,
  profile,
  continuous,
  preserveFocus,
}: vscode.TestRunRequest): vscode.TestRunRequest =>
  new vscode.TestRunRequest(include, exclude, profile, continuous, preserveFocus);

export class Profiles {
  readonly fuzzing: vscode.TestRunProfile;
  readonly replaying: vscode.TestRunProfile;
  readonly mutating: vscode.TestRunProfile;
  readonly debugging: vscode.TestRunProfile;
  readonly covering: vscode.TestRunProfile;

  constructor(
    private readonly services: Services,
    private readonly runner: Runner,
  ) {
    const profile = (
      name: string,
      kind: vscode.TestRunProfileKind,
      isDefault: boolean,
      handler: RunHandler,
    ): vscode.TestRunProfile =>
      services.tree.controller.createRunProfile(
        name,
        kind,
        (request, token) => handler(request, token).catch(complain),
        isDefault,
        undefined,
        kind === Run,
      );
    this.fuzzing = profile(
      "Fuzz",
      Run,
      true,
      this.repeating((request, plan) => runner.fuzz(request, plan)),
    );
    this.replaying = profile(
      "Replay saved failures",
      Run,
      false,
      this.repeating((request, plan) => this.replaySaved(request, plan)),
    );
    this.mutating = profile(
      "Test this suite",
      Run,
      false,
      this.repeating((request, plan) => runner.mutate(request, plan)),
    );
    this.covering = profile("Fuzz with coverage", Coverage, true, this.fuzzing.runHandler as RunHandler);
    this.covering.loadDetailedCoverage = loadDetails;
    this.debugging = profile("Debug", Debug, true, (request) => this.debugOne(request));
  }

  /** @param optionsFor By default, the settings. */
  async fuzz(
    targets: readonly TestSelection[],
    optionsFor: (file: string) => JobOptions = searchOptions,
  ): Promise<void> {
    const { tree, server } = this.services;
    await server.settle();
    const request = this.request(
      targets.map((it) => tree.itemFor(it)),
      this.fuzzing,
    );
    const focus = targets[0]?.focus;
    await this.runner.fuzz(request, planOf(request, tree), (file) => ({ ...optionsFor(file), focus }));
  }

  async mutate(targets: readonly TestSelection[]): Promise<void> {
    const { tree, server } = this.services;
    await server.settle();
    const request = this.request(
      targets.map((it) => tree.itemFor(it)),
      this.mutating,
    );
    await this.runner.mutate(request, planOf(request, tree));
  }

  async replay(what: string | KnownFinding, mode: ReplayMode): Promise<void> {
    const { tree, server } = this.services;
    const profile = mode === "debug" ? this.debugging : this.replaying;
    if (typeof what !== "string") return this.runner.replayFinding(this.request([], profile), what, mode);
    await server.settle();
    await this.runner.replay(this.request([tree.reproItem(what) ?? []].flat(), profile), [what], mode);
  }

  private request(items: readonly vscode.TestItem[], profile: vscode.TestRunProfile): vscode.TestRunRequest {
    return new vscode.TestRunRequest(items, undefined, profile, false, true);
  }

  /** Runs once, and in a continuous run again for the files whose inputs change. */
  private repeating(run: (request: vscode.TestRunRequest, plan: Plan) => Promise<void>): RunHandler {
    const { tree, server } = this.services;
    return async (request, token) => {
      await server.settle();
      const watch = new InputWatch();
      const plan = (): Plan => planOf(request, tree);
      /** The suite's file of each repro that has been seen, as editing or deleting one may change that suite's verdict. */
      const owners = new Map<string, string | undefined>();
      const inputs = (): string[] => {
        for (const repro of plan().repros) owners.set(repro, tree.suiteFileOf(repro));
        return [...filesOf(plan()).flatMap((file) => tree.inputsOf(file)), ...owners.keys()];
      };
      if (request.continuous) await watch.look(inputs());
      await run(request.continuous ? renewed(request) : request, plan());
      while (request.continuous && !token.isCancellationRequested) {
        const changed = await watch.nextChange(inputs, token);
        const isTouched = (file: string): boolean =>
          changed.some((it) => tree.inputsOf(file).includes(it) || owners.get(it) === file);
        if (changed.length === 0) return;
        await server.settle();
        const { targets, repros } = plan();
        await run(renewed(request), {
          targets: targets.filter(({ file }) => isTouched(file)),
          repros: repros.filter(isTouched),
        });
      }
    };
  }

  /** Those that were chosen, and those that are about a chosen invariant. */
  private reprosFor({ targets, repros }: Plan): string[] {
    const { tree } = this.services;
    const about = targets.flatMap(({ file, suite, invariant }) =>
      descendantsOf(tree.itemFor({ file, suite }))
        .map((item) => tree.nodeOf(item))
        .flatMap((node) =>
          node.kind === "repro" && invariant !== undefined && node.about.includes(invariant) ? node.file : [],
        ),
    );
    return [...new Set([...repros, ...about])];
  }

  private async replaySaved(request: vscode.TestRunRequest, plan: Plan): Promise<void> {
    const repros = this.reprosFor(plan);
    if (repros.length > 0) await this.runner.replay(request, repros);
    else inform("There is no saved failure to replay. Fuzz saves each one that it finds.");
  }

  private async debugOne(request: vscode.TestRunRequest): Promise<void> {
    const { tree, runs } = this.services;
    const plan = planOf(request, tree);
    const isChosen = ({ report, finding, snapshot }: KnownFinding): boolean =>
      plan.targets.some((it) =>
        isWithin({ file: snapshot.path(report.file), suite: report.suite, invariant: finding.violation.source }, it),
      );
    const saved = this.reprosFor(plan).map((file) => ({ label: label(basename(file)), value: file }));
    const choices = saved.length > 0 ? saved : runs.findings.filter(isChosen).map(findingChoice);
    if (choices.length === 0) {
      inform("Debug replays a failure, and there is none yet. Fuzz first, or write a .squall file.");
      return;
    }
    const chosen = await chooseOne<string | KnownFinding>(choices, "The failure to debug");
    if (typeof chosen === "string") await this.runner.replay(request, [chosen], "debug");
    else if (chosen) await this.runner.replayFinding(request, chosen, "debug");
  }
}
