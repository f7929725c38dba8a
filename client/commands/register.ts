import * as vscode from "vscode";
import { isEvmCode } from "../../engine/protocol/file-names.js";
import type { ReplayMode } from "../../engine/protocol/jobs.js";
import { isReproFile } from "../../server/paths.js";
import type { Panel } from "../panel/panel.js";
import type { Services } from "../services.js";
import type { Profiles } from "../tests/profiles.js";
import type { Runner } from "../tests/runner.js";
import { complain, inform } from "../text.js";
import { openExample } from "./example.js";
import { exportRepro } from "./export.js";
import { newSuite } from "./new-suite.js";
import { openReport } from "./open-report.js";
import { replaySeed } from "./replay-seed.js";
import { targetsOf } from "./targets.js";

interface Parts {
  readonly services: Services;
  readonly runner: Runner;
  readonly profiles: Profiles;
  readonly panel: Panel;
}

const uriOf = (given: unknown): vscode.Uri | undefined => (given instanceof vscode.Uri ? given : undefined);

export function registerCommands(context: vscode.ExtensionContext, { services, runner, profiles, panel }: Parts): void {
  async function replay(given: unknown, mode: ReplayMode): Promise<void> {
    const file =
      typeof given === "string" ? given : (uriOf(given) ?? vscode.window.activeTextEditor?.document.uri)?.fsPath;
    if (file !== undefined && isReproFile(file)) await profiles.replay(file, mode);
    else inform("Open a .squall file first.");
  }
  const commands: Record<string, (given?: unknown) => unknown> = {
    async fuzz(given) {
      const targets = await targetsOf(given, services);
      if (targets.length > 0) await profiles.fuzz(targets);
    },
    async testBridge(given) {
      const file = (uriOf(given) ?? vscode.window.activeTextEditor?.document.uri)?.fsPath;
      if (file !== undefined && isEvmCode(file)) await profiles.fuzz([{ file }]);
      else inform("Open a bridge's .sol file first.");
    },
    async mutate(given) {
      const targets = await targetsOf(given, services);
      if (targets.length > 0) await profiles.mutate(targets);
    },
    showSurvivor(id) {
      const survivor = services.survivors.withId(id);
      if (!survivor) return;
      services.runs.showScoring(survivor.scoring, survivor.mutant.id);
      panel.open();
    },
    replaySeed: async (given) => replaySeed(await targetsOf(given, services), services, profiles),
    replay: (given) => replay(given, "plain"),
    debug: (given) => replay(given, "debug"),
    confirm: (given) => replay(given, "confirm"),
    stop: () => runner.stop(),
    exportRepro: () => exportRepro(services),
    openReport: async (given) => (await openReport(services, uriOf(given))) && panel.open(),
    newSuite: (given) => newSuite(services, uriOf(given)),
    showPanel: () => panel.open(true),
    openExample: () => openExample(context),
    fuzzExample: async () => profiles.fuzz([await openExample(context)]),
  };
  for (const [name, command] of Object.entries(commands)) {
    const guarded = (given?: unknown): Promise<unknown> => Promise.resolve(given).then(command).catch(complain);
    context.subscriptions.push(vscode.commands.registerCommand(`squall.${name}`, guarded));
  }
}
