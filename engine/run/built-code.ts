// Has the code that a target names built before it is used.
import type { CodeBuilder } from "../contract/code-builder.js";
import type { Target } from "../contract/target.js";
import type { Tasks } from "../protocol/messages.js";
import type { WorkerProcess } from "./worker-process.js";

/** A suite's are known only once its set-up has run. */
function codeFilesOf(target: Target): string[] {
  if (target.kind === "suite") return [];
  return target.kind === "contracts"
    ? [target.file, ...target.others]
    : [...target.others, target.upgrade ?? []].flat();
}

export async function buildCodeOf(target: Target, builder: CodeBuilder | undefined): Promise<void> {
  await builder?.refresh(codeFilesOf(target));
}

/** A set-up that met stale or missing code is run again once that is built, as it may then get further and name more. */
export async function openOnBuiltCode(
  worker: WorkerProcess,
  job: Tasks["open"]["input"],
): Promise<Tasks["open"]["output"]> {
  const { builder } = worker;
  for (;;) {
    const before = builder?.builds;
    const opened = await worker.ask("open", job);
    await builder?.refresh(await worker.ask("codeReads", {}));
    if (builder?.builds === before) return opened;
  }
}
