// Which group of a workspace's contracts a saved repro is about.
import { basename, dirname } from "node:path";
import type { ContractsTarget, Target } from "../../contract/target.js";
import { isBuildFolder } from "../../io/build-folder.js";
import { isWithin } from "../../io/is-within.js";
import { isSameFile } from "../same-file.js";
import type { ReproFile } from "./repro-file.js";

const isOfContracts = (target: Target | undefined): target is ContractsTarget =>
  target?.kind === "contracts" && target.pack === undefined;

export const isGroup = (target: Target): boolean => target.kind === "contracts" && target.workspace !== undefined;

const codeOf = (group: Target): string[] =>
  group.kind === "contracts" ? (group.workspace?.members.flatMap(({ code }) => code ?? []) ?? []) : [];

/** Which of a group's contracts names its suite depends on their sizes and on what was asked for, so any may have. */
export const isOfGroup = (saved: Target, group: Target): boolean =>
  isOfContracts(saved) && codeOf(group).some((code) => isSameFile(code, saved.file));

/** A repro in a workspace means its crates, though another Rust or another target folder now builds them elsewhere. */
export function onPresentBuilds(file: ReproFile, targets: readonly Target[]): ReproFile {
  const { path, target } = file;
  if (!isOfContracts(target)) return file;
  const built = targets
    .filter((it) => it.kind === "contracts" && it.workspace && isWithin(it.workspace.root, path))
    .flatMap(codeOf);
  const present = (wasm: string): string =>
    (isBuildFolder(dirname(wasm)) ? built.find((code) => basename(code) === basename(wasm)) : undefined) ?? wasm;
  return { ...file, target: { ...target, file: present(target.file), others: target.others.map(present) } };
}
