// Replays repro files and findings, with a debugger or without.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { JobEvent, Jobs, ReplayMode } from "../../engine/protocol/jobs.js";
import type { ReplayResult } from "../../engine/run/repro/replay.js";
import { acceptedText, findingText } from "../../engine/terminal/finding-text.js";
import { savedText } from "../../engine/terminal/replay-text.js";
import { printable } from "../../engine/wording/text.js";
import { EngineError } from "../engine.js";
import { folderOf, pathFrom, rootOf, Snapshot } from "../places.js";
import type { KnownFinding } from "../runs.js";
import { faultText } from "../text.js";
import { COLORS } from "./live-run.js";
import type { Session } from "./session.js";

async function attach(session: Session, root: string, address: string): Promise<void> {
  const configuration = {
    type: "node",
    request: "attach",
    name: "Squall replay",
    websocketAddress: address,
    continueOnAttach: true,
    // A suite is transpiled as it loads, so its map is known only then, and may be for a file anywhere.
    pauseForSourceMap: true,
    // Many libraries name maps that they do not ship.
    resolveSourceMapLocations: ["**", "!**/node_modules/**", "!**/dist/lib/**"],
    outFiles: [],
    autoAttachChildProcesses: false,
    skipFiles: ["<node_internals>/**", "**/dist/lib/*.js", "**/node_modules/**"],
  };
  if (!(await vscode.debug.startDebugging(folderOf(root), configuration, { testRun: session.testRun }))) session.stop();
}

async function perform(
  session: Session,
  snapshot: Snapshot,
  input: Jobs["replay"]["input"],
  items: readonly vscode.TestItem[],
): Promise<ReplayResult[]> {
  const { engine, runs } = session.services;
  const onEvent = (event: JobEvent): void => {
    session.log.tell(event);
    if (event.type === "awaiting-debugger") void attach(session, snapshot.root, event.url);
  };
  if (session.token.isCancellationRequested) return [];
  session.start(items);
  try {
    return await engine.perform(snapshot.root, "replay", input, { token: session.token, onEvent });
  } catch (error) {
    const fault = session.abandon(items, error, snapshot);
    if (!(error instanceof EngineError && error.why === "stopped")) runs.noteFault(fault);
    return [];
  }
}

function show(session: Session, title: string, result: ReplayResult, snapshot: Snapshot): void {
  const { report, file, problems, findings, warnings = [], accepted = [] } = result;
  const { runs } = session.services;
  session.print(
    [
      savedText(result, COLORS),
      ...[...findings, ...warnings].map((it) => findingText(it, report ?? { addresses: {} }, COLORS)),
      ...accepted.map((it) => acceptedText(it, report ?? { addresses: {} }, COLORS)),
    ].join("\n"),
  );
  if (report) runs.addFinished(title, report, snapshot, true);
  else for (const { line, message } of problems) runs.noteFault(faultText({ message, location: { file, line } }));
}

export async function replayFiles(
  session: Session,
  files: readonly string[],
  mode: ReplayMode = "plain",
): Promise<void> {
  const { tree } = session.services;
  for (const root of new Set(files.map(rootOf))) {
    const own = files.filter((file) => rootOf(file) === root);
    const snapshot = new Snapshot(
      root,
      own.flatMap((file) => tree.inputsOf(file)),
    );
    const what = own.map((file) => pathFrom(root, file));
    for (const result of await perform(
      session,
      snapshot,
      { what, mode },
      own.flatMap((it) => tree.reproItem(it) ?? []),
    )) {
      if (result.confirmed) {
        session.print(`Confirmed ${printable(result.file)}\n`);
        snapshot.forget(result.file);
      }
      session.noteReplay(result, result.report ?? { addresses: {} }, snapshot);
      show(session, basename(result.file), result, snapshot);
    }
  }
}

/** It changes no item's state: one sequence that now passes does not make an invariant hold. */
export async function replayFinding(session: Session, known: KnownFinding, mode: ReplayMode = "plain"): Promise<void> {
  const { report, finding } = known;
  const snapshot = new Snapshot(known.snapshot.root, session.services.tree.inputsOf(known.snapshot.path(report.file)));
  for (const result of await perform(session, snapshot, { what: { report, finding }, mode }, [])) {
    show(session, `${report.suite}, replay of ${finding.violation.source}`, result, snapshot);
  }
}
