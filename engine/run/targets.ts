// A target, to and from the fields that a command, a report and a repro have for it.
import {
  type ContractsTarget,
  type GeneratedTarget,
  isReady,
  type ReadyTarget,
  type Target,
} from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import type { RunEvent } from "../protocol/events.js";
import type { ReplayedOn } from "../protocol/report.js";
import { printLaws, printPlan } from "../repro/print-plan.js";
import { isScript, requireNoSource } from "./inputs.js";
import type { WorkerProcess } from "./worker-process.js";

/** Each suite file is a target. All the files of code together are one more, which the first of them names. */
export function targetsOf(files: readonly string[], options: Pick<ContractsTarget, "pack" | "hints"> = {}): Target[] {
  const [main, ...others] = files.filter((file) => !isScript(file));
  return files.flatMap((file): Target | [] => {
    if (isScript(file)) return { kind: "suite", file };
    requireNoSource(file);
    return file === main ? { kind: "contracts", file, others, ...options } : [];
  });
}

/** Has the worker learn a plan, if the target needs one. */
export async function tryPlanning(
  worker: WorkerProcess,
  target: Target,
  emit?: (event: RunEvent) => void,
  measuresReach?: boolean,
): Promise<ReadyTarget | SuiteError> {
  if (isReady(target)) return target;
  worker.subject = { title: displayPath(target.file), declared: [] };
  worker.onLearning = (progress): void => emit?.({ type: "learning", ...progress });
  const learned = await worker.ask("learn", { target, measuresReach });
  if ("refusal" in learned) return new SuiteError(learned.refusal.message, learned.refusal.location ?? null);
  emit?.({ type: "learned", seconds: learned.seconds });
  return { ...target, plan: learned.plan };
}

export async function planned(
  worker: WorkerProcess,
  target: Target,
  emit?: (event: RunEvent) => void,
): Promise<ReadyTarget> {
  const ready = await tryPlanning(worker, target, emit);
  if (ready instanceof SuiteError) throw ready;
  return ready;
}

/** What a report says of it. */
export function reportedTarget(
  target: Target,
): Pick<ReplayedOn, "file" | "others" | "pack" | "contract" | "workspace" | "deployed" | "plan"> {
  const file = displayPath(target.file);
  if (target.kind === "suite") return { file };
  const others = target.others.length > 0 ? target.others.map(displayPath) : undefined;
  const lines = target.plan ? [...printPlan(target.plan), ...printLaws(target.plan)] : [];
  const plan = lines.length > 0 ? lines : undefined;
  if (target.kind === "contracts") {
    const workspace = target.workspace && (displayPath(target.workspace.root) || ".");
    return { file, others, pack: target.pack, contract: target.contract, workspace, plan };
  }
  const deployed = {
    contracts: [...target.contracts],
    ...(target.isFork && { fork: true as const }),
    upgrade: target.upgrade && displayPath(target.upgrade),
  };
  return { file, others, pack: target.pack, contract: target.contract, deployed, plan };
}

function testWordsOf({ snapshot }: ContractsTarget, word: (path: string) => string): string[] {
  if (snapshot === undefined) return [];
  return snapshot === false ? ["--no-snapshots"] : ["--snapshot", word(snapshot)];
}

/** The words after `squall` that run it. */
export function commandWordsOf(target: Target): string[] {
  const word = (path: string): string => displayPath(path).replace(/^-/, "./-");
  const codeWords = (files: readonly string[], { contract }: GeneratedTarget): string[] =>
    files.map((file, at) => (at === 0 && contract !== undefined ? `${word(file)}:${contract}` : word(file)));
  switch (target.kind) {
    case "suite":
      return ["run", word(target.file)];
    case "contracts":
      if (target.workspace) {
        const { paths, packages } = target.workspace.choice;
        return [
          "run",
          ...paths.map(word).filter(Boolean),
          ...packages.flatMap((name) => ["-p", name]),
          ...testWordsOf(target, word),
        ];
      }
      return [
        target.pack ?? "run",
        ...codeWords([target.file, ...target.others], target),
        ...testWordsOf(target, word),
      ];
    case "snapshot": {
      const { file, others, contracts, upgrade } = target;
      const upgrading = upgrade === undefined ? [] : ["--upgrade", word(upgrade)];
      return [
        target.pack ?? "run",
        ...codeWords(others, target),
        target.isFork ? "--fork" : "--snapshot",
        word(file),
        "--contract",
        ...contracts,
        ...upgrading,
      ];
    }
  }
}
