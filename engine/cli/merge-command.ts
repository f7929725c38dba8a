import { statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { SuiteError } from "../core/errors.js";
import { readJson } from "../io/stored-json.js";
import { isMutationJson, mergeNamedMutations, mutationIn } from "../run/mutation/merge-mutations.js";
import { reportsIn } from "../run/read-reports.js";
import { mergeNamed, type MergeOptions } from "../run/shards/merge.js";
import { presentMutation } from "./mutate-command.js";
import { prepareMutationOutputs } from "./mutation-outputs.js";
import { errorDoubt, notRun } from "./not-run.js";
import { printError } from "./print-error.js";
import { prepareRunOutputs, presentStored, type ReportFlags } from "./report-command.js";

export type MergeFlags = ReportFlags & MergeOptions;

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = globSync("**/*.json", { cwd: path });
  if (names.length === 0) throw new SuiteError(`${path} has no .json file, so no shard has reported`, null);
  return names.sort().map((name) => join(path, name));
}

export async function mergeCommand(paths: readonly string[], { corpus, ...flags }: MergeFlags): Promise<void> {
  const files = paths.flatMap(filesAt);
  const stored = files.map((from) => ({ from, json: readJson(from) }));
  if (stored.some(({ json }) => isMutationJson(json))) {
    const outputs = await prepareMutationOutputs(flags, files);
    const shards = stored.map(({ from, json }) => ({ from, report: mutationIn(json, from) }));
    return presentMutation(mergeNamedMutations(shards), outputs, flags);
  }
  const outputs = await prepareRunOutputs(flags, files);
  const shards = stored.flatMap(({ from, json }) => reportsIn(json, from).map((report) => ({ from, report })));
  const merged = mergeNamed(shards, flags);
  const reports = [...merged.reports];
  try {
    if (corpus !== undefined) merged.store(corpus);
  } catch (error) {
    const doubt = errorDoubt(error);
    printError(doubt);
    reports.push(notRun(doubt));
  }
  await presentStored(reports, outputs, flags);
}
