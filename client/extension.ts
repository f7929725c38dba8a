import * as vscode from "vscode";
import { registerCommands } from "./commands/register.js";
import { Engine } from "./engine.js";
import { History } from "./history.js";
import { LanguageServer } from "./language.js";
import { Panel } from "./panel/panel.js";
import { RunStore } from "./run-store.js";
import { Runs } from "./runs.js";
import type { Services } from "./services.js";
import { showStatus } from "./status.js";
import { Survivors } from "./survivors.js";
import { followCodeFiles } from "./tests/code-files.js";
import { EarlierResults } from "./tests/earlier-results.js";
import { Profiles } from "./tests/profiles.js";
import { Runner } from "./tests/runner.js";
import { TestTree } from "./tests/tree.js";

/** For the extension's own tests: VS Code has no API that reads a controller's items or results. */
export interface TestHandle extends Services {
  readonly profiles: Profiles;
}

let running: LanguageServer | undefined;

export function activate(context: vscode.ExtensionContext): TestHandle | undefined {
  const controller = vscode.tests.createTestController("squall", "Squall");
  const history = new History(context.workspaceState);
  const store = new RunStore(context.storageUri);
  const runs = new Runs(store.read(), (run) => void store.write(run));
  const tree = new TestTree(controller);
  const server = (running = new LanguageServer(context, history));
  const engine = new Engine(context.asAbsolutePath("dist/lib/engine.js"));
  const survivors = new Survivors();
  const services = { engine, history, server, runs, survivors, tree };
  const runner = new Runner(services);
  const profiles = new Profiles(services, runner);
  const panel = new Panel(context.extensionUri, services, profiles);
  controller.refreshHandler = (): Promise<void> => server.settle(true);
  const earlier = new EarlierResults(services);
  registerCommands(context, { services, runner, profiles, panel });
  context.subscriptions.push(
    controller,
    engine,
    panel,
    survivors,
    showStatus(runs),
    followCodeFiles(services, () => panel.draw()),
    server.onCatalogue((change) => {
      tree.apply(change);
      earlier.show();
    }),
    server.startWhenNeeded(),
  );
  earlier.show();
  return context.extensionMode === vscode.ExtensionMode.Test ? { ...services, profiles } : undefined;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
