import * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import { counted } from "../../engine/wording/text.js";
import type { FailedSeed } from "../history.js";
import type { Services } from "../services.js";
import { searchOptions } from "../settings.js";
import { isWithin } from "../tests/plan.js";
import type { Profiles } from "../tests/profiles.js";
import { label } from "../text.js";
import { type Choice, chooseOne } from "./choose.js";
import { suitesOf } from "./targets.js";

/** As it may be pasted: alone, from a run's heading, or in a whole command. */
function seedIn(text: string): number | undefined {
  const [, digits] = /^\s*(\d[\d,_]*)\s*$/.exec(text) ?? /\bseed[ =:]+(\d+)/i.exec(text) ?? [];
  const seed = Number(digits?.replace(/\D/g, ""));
  return Number.isSafeInteger(seed) ? seed : undefined;
}

const choiceOf = (failed: FailedSeed): Choice<FailedSeed> => ({
  label: String(failed.options.seed),
  description: label(`${failed.suite}: ${failed.sources.join(", ")}`),
  detail: `${counted(failed.options.cases ?? 0, "case")}, ${new Date(failed.when).toLocaleString(vscode.env.language)}`,
  value: failed,
});

function askForSeed(failed: readonly FailedSeed[]): Promise<FailedSeed | number | undefined> {
  const pick = vscode.window.createQuickPick<Choice<FailedSeed | number>>();
  const known = failed.map(choiceOf);
  pick.title = "Replay seed";
  pick.items = known;
  pick.placeholder = failed.length > 0 ? "Choose a seed that failed, or type one" : "Type a seed: a whole number";
  pick.onDidChangeValue((text) => {
    const seed = seedIn(text);
    const same = known.filter(({ value }) => value.options.seed === seed).map((it) => ({ ...it, alwaysShow: true }));
    const typed = { label: String(seed), description: "with the present settings", alwaysShow: true, value: seed ?? 0 };
    pick.items = seed === undefined ? known : same.length > 0 ? same : [typed, ...known];
  });
  pick.show();
  return new Promise<FailedSeed | number | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve(pick.selectedItems[0].value));
    pick.onDidHide(() => resolve(undefined));
  }).finally(() => pick.dispose());
}

export async function replaySeed(
  targets: readonly TestSelection[],
  services: Services,
  profiles: Profiles,
): Promise<void> {
  if (targets.length === 0) return;
  const isOffered = ({ file, suite, sources }: FailedSeed): boolean =>
    sources.some((invariant) => targets.some((target) => isWithin({ file, suite, invariant }, target)));
  const answer = await askForSeed(services.history.seeds.filter(isOffered).sort((a, b) => b.when - a.when));
  if (answer === undefined) return;
  if (typeof answer === "object") {
    const { invariant, ...options } = answer.options;
    return profiles.fuzz([{ file: answer.file, suite: answer.suite, invariant }], () => options);
  }
  const suites = targets.flatMap((target) => suitesOf(target, services));
  const choices = suites.map((value) => ({
    label: label(value.suite ?? ""),
    description: label(value.invariant ?? ""),
    value,
  }));
  const target = await chooseOne(choices, `Where to use seed ${answer}`);
  if (target) await profiles.fuzz([target], (file) => ({ ...searchOptions(file), seed: answer }));
}
