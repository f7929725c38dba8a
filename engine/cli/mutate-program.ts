import { type Command, InvalidArgumentError, type Option } from "commander";
import { positiveCount } from "../core/suite/settings.js";
import { MUTANT_KINDS } from "../protocol/mutation.js";
import { DEFAULT_EFFORT, mutantKind } from "../run/mutation/options.js";
import { checkedFlag, flag, listFlag, minScoreFlag, range, wholeNumber, withCrates, withSnapshot } from "./flags.js";
import type { MutateFlags } from "./mutate-command.js";

const repeatable = (
  usage: string,
  name: string,
  description: string,
  read: (text: string) => string[] = (text) => [text],
): Option =>
  listFlag(usage, name, `${description} (repeatable)`).argParser((text, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    ...read(text),
  ]);

function kinds(text: string): string[] {
  const named = text.split(",").map((it) => it.trim());
  if (named.every((it) => mutantKind.safeParse(it).success)) return named;
  throw new InvalidArgumentError(`Expected one of ${MUTANT_KINDS.join(", ")}.`);
}

export function addMutate(program: Command): void {
  withSnapshot(withCrates(program.command("mutate")))
    .description("put faults into the Wasm, one at a time, and score how many the suite notices")
    .argument("[paths...]", "as for run")
    .addOption(minScoreFlag())
    .addOption(
      checkedFlag(
        positiveCount,
        "--effort <steps>",
        `steps that a mutant meets before it survives (default: ${DEFAULT_EFFORT})`,
        wholeNumber,
      ),
    )
    .addOption(repeatable("--kind <kind>", "kinds", `only mutants of this kind: ${MUTANT_KINDS.join(", ")}`, kinds))
    .addOption(repeatable("--function <name>", "functions", "only mutants that this exported function can reach"))
    .addOption(repeatable("--wasm <file>", "wasm", "only mutants of this Wasm"))
    .addOption(flag("suite", "name", "score only this suite"))
    .addOption(flag("seed", "n", "(default: the suite's, or 1)", wholeNumber))
    .addOption(flag("cases", "n", "cases to run on the original code (default: the suite's, or 256)", wholeNumber))
    .addOption(flag("steps", "a..=b", "steps in a case (default: 1..=30)", range))
    .addOption(flag("auth", "mode", "mock, strict or real (default: strict)"))
    .addOption(flag("workers", "n", "worker processes (default: SQUALL_WORKERS, or one a core)", wholeNumber))
    .addOption(flag("timeout", "duration", "how long one handler or invariant may take (default: 10s)"))
    .addOption(flag("shard", "k/n", "try one of n shares of the mutants, for `squall merge`"))
    .option("--json <file>", "write the report to a file")
    .option("--html <file>", "write it as a page")
    .option("-v, --verbose", "print every survivor")
    .option("--no-color", "print without colour")
    .addHelpText(
      "after",
      "\nExit status: 0 scored, 1 below --min-score, 2 the suite does not hold or the Wasm cannot be mutated, 3 no score.",
    )
    .action(async (paths: string[], flags: MutateFlags) =>
      (await import("./mutate-command.js")).mutateCommand(paths, flags),
    );
}
