// The side panel. Its page is thrown away while it is hidden, and asks for everything again when it is back.
import { basename } from "node:path";
import * as vscode from "vscode";
import { fromPanel, type Screen, type ToPanel } from "../../engine/protocol/panel.js";
import { changedAmong } from "../../server/code-digest.js";
import { statusOf } from "../runs.js";
import type { Services } from "../services.js";
import { setting } from "../settings.js";
import type { Profiles } from "../tests/profiles.js";
import { complain } from "../text.js";
import { act } from "./actions.js";
import { openLine } from "./navigation.js";
import { panelPage } from "./page.js";

export class Panel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private readonly listeners: vscode.Disposable[];
  /** It opens by itself once in a batch of runs, so that closing it is respected. */
  private mayOpen = true;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly services: Services,
    private readonly profiles: Profiles,
  ) {
    const { runs } = services;
    this.listeners = [
      runs.onProgress((progress) => this.send({ progress })),
      runs.onChange(({ isTrouble }) => {
        const when = setting("openPanel");
        if (!runs.isBusy) this.mayOpen = true;
        else if (this.mayOpen && (when === "always" || (when === "onFailure" && isTrouble))) {
          this.mayOpen = false;
          this.open();
        }
        this.draw();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.draw()),
    ];
  }

  open(takesFocus = false): void {
    if (this.panel) return this.panel.reveal(undefined, !takesFocus);
    const folder = vscode.Uri.joinPath(this.extension, "dist", "editor");
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: !takesFocus };
    const options = { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [folder] };
    this.panel = vscode.window.createWebviewPanel("squall.run", "Squall", place, options);
    const { webview } = this.panel;
    webview.onDidReceiveMessage((message: unknown) => this.hear(message).catch(complain));
    webview.html = panelPage(webview.asWebviewUri(vscode.Uri.joinPath(folder, "panel.js")).toString());
    this.panel.onDidDispose(() => (this.panel = undefined));
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, ...(this.panel ? [this.panel] : [])).dispose();
  }

  private async hear(received: unknown): Promise<void> {
    const { data: message } = fromPanel.safeParse(received);
    const { runs } = this.services;
    if (!message) return;
    if ("sequence" in message) await act(message, this.services, this.profiles);
    else if (message.action === "show") runs.show(runs.all.find(({ view }) => view.id === message.run));
    else if (message.action === "openMutant") {
      if (runs.scoring) await openLine(runs.scoring, runs.scoring.report.mutants[message.at]?.location);
    } else if (message.action === "openDoubt") {
      const run = runs.all.find(({ view }) => view.id === message.run);
      if (run) await openLine(run, run.view.report?.doubts[message.at]?.location);
    } else if (message.action === "stop") await vscode.commands.executeCommand("squall.stop");
    else this.draw();
  }

  draw(): void {
    const { all, shown, scoring, faults, isBusy, activity } = this.services.runs;
    const runs: Screen["runs"] = all.map(({ view, title }) => ({ id: view.id, title, status: statusOf(view) }));
    this.send({
      screen: {
        runs,
        shown: shown?.view,
        changedCode: shown?.view.report ? changedAmong(shown.digests).map((path) => basename(path)) : [],
        mutation: scoring && { report: scoring.report, selected: scoring.selected },
        faults,
        isBusy,
        activity,
        isTrusted: vscode.workspace.isTrusted,
      },
    });
  }

  private send(message: ToPanel): void {
    if (this.panel?.visible) void this.panel.webview.postMessage(message);
  }
}
