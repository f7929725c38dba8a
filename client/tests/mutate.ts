// Scores a suite, or a contract's ready-made checks, against mutants.
import type { TestSelection } from "../../engine/protocol/editor.js";
import type { JobEvent, Jobs } from "../../engine/protocol/jobs.js";
import { mutationText } from "../../engine/terminal/mutation-text.js";
import { mutationProgressText, remarksOf } from "../../engine/wording/mutation.js";
import { progressText } from "../../engine/wording/text.js";
import { isSuiteFile } from "../../server/paths.js";
import { pathFrom, rootOf, Snapshot } from "../places.js";
import { searchOptions, setting } from "../settings.js";
import { COLORS } from "./live-run.js";
import { messageAt } from "./messages.js";
import type { Session } from "./session.js";
import type { TestTree } from "./tree.js";

/** A suite is scored whole, whichever of its invariants was chosen. */
export const suitesAmong = (targets: readonly TestSelection[]): TestSelection[] => [
  ...new Map(targets.map(({ file, suite }) => [JSON.stringify([file, suite]), { file, suite }])).values(),
];

function inputOf({ file, suite }: TestSelection, root: string, tree: TestTree): Jobs["mutate"]["input"] {
  const { steps, auth } = searchOptions(file);
  const options = { steps, auth, workers: setting("workers", file) ?? undefined };
  const contract = tree.contractAt(file);
  if (!contract) return { file: pathFrom(root, file), options: { ...options, suite } };
  return {
    file: pathFrom(root, contract.root) || ".",
    options: { ...options, packages: [contract.name], wasm: [contract.library] },
  };
}

export async function mutate(session: Session, target: TestSelection): Promise<void> {
  const { engine, runs, survivors, tree } = session.services;
  const item = tree.itemFor(target);
  const snapshot = new Snapshot(rootOf(target.file), tree.contractInputs);
  const onEvent = (event: JobEvent): void => {
    if (event.type === "mutating") runs.noteActivity(mutationProgressText(event));
    else if (event.type === "progress")
      runs.noteActivity(`Searching the original code: ${progressText(event)[0] ?? ""}`);
    else session.log.tell(event);
  };
  session.start([item]);
  try {
    const input = inputOf(target, snapshot.root, tree);
    const report = await engine.perform(snapshot.root, "mutate", input, { token: session.token, onEvent });
    session.print(`${mutationText(report, COLORS)}\n\n`);
    survivors.note(JSON.stringify(target), { report, snapshot });
    runs.showScoring({ report, snapshot });
    // The item's state stays the suite's verdict on the real code. Survivors are shown on their own lines.
    const isSetAside = report.suites.some(({ set_aside }) => set_aside !== undefined);
    const messages = remarksOf(report).map((remark) => messageAt(remark));
    if (report.violations.length > 0 || isSetAside) session.conclude(item, "failed", messages);
    else if (report.incomplete !== undefined) session.conclude(item, "errored", messages);
    // The ready-made checks are scored even where they are inconclusive, so that is no pass.
    else session.conclude(item, isSuiteFile(target.file) ? "passed" : "skipped");
  } catch (error) {
    runs.noteFault(session.abandon([item], error, snapshot));
  }
}
