// What `squall init` writes for a contract.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadEvmBridges, loadScaffolder } from "../chains/registry.js";
import type { Scaffolder, TypesFile, WrittenSuite } from "../contract/scaffolder.js";
import { stemOfPlan, unsolvedIn } from "../contract/set-up-plan.js";
import type { ContractsTarget, GeneratedTarget, PlannedTarget } from "../contract/target.js";
import { nameCodeFiles } from "../contract/usual-names.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { prepareToWrite, writeWhole } from "../io/files.js";
import { counted } from "../wording/text.js";
import { evmBridgeSource, isEvmBridge } from "./intents/evm-bridges.js";
import { pathFrom } from "./repro/repro-file.js";
import { writeSuite } from "./no-suite/generated-source.js";
import { learn, type LearningOptions, planBridge } from "./no-suite/learn.js";
import { planTarget, testSourceOf } from "./no-suite/with-tests.js";
import { Pool } from "./pool.js";
import { defaultWorkerCount } from "./worker-count.js";
import type { RunEvent } from "../protocol/events.js";
import { withOpenFunctionsKept } from "../infer/set-up/tests/choose-plans.js";

export interface Scaffolded {
  readonly suiteFile: string;
  /** What was done, in sentences. */
  readonly notes: readonly string[];
  /** For each call of its set-up that is refused, and each function that is shut: why, and what to supply. */
  readonly obstacles: readonly string[];
}

export interface ScaffoldOptions extends LearningOptions {
  /** Where the files go. The default is the working folder. */
  readonly folder?: string;
}

const fileIn = (folder: string, name: string): string => displayPath(join(folder, name));

/** How a suite in a folder spells a path. */
const spellingIn =
  (folder: string) =>
  (path: string): string =>
    pathFrom(join(folder, "suite"), path);

function writeTypesFile({ typesHeader }: Scaffolder, folder: string, file: TypesFile): string {
  const name = fileIn(folder, file.name);
  if (existsSync(name) && !readFileSync(name, "utf8").includes(typesHeader))
    throw new SuiteError(`${name} exists and squall init did not write it. Move it away first.`, null);
  prepareToWrite(name);
  writeWhole(name, file.source);
  return `Wrote ${name}, which types the contract's calls.`;
}

/** @throws SuiteError if a file is no contract's, before anything is written. */
export async function requireContracts(paths: readonly string[]): Promise<void> {
  const scaffolder = await loadScaffolder();
  for (const path of paths) scaffolder.readInterface(path);
}

/** Says what it did, in sentences. */
export async function writeTypes(paths: readonly string[], folder = "."): Promise<string[]> {
  const scaffolder = await loadScaffolder();
  const files = nameCodeFiles(paths).map((file) => scaffolder.typesFileOf(file));
  return files.map((file) => writeTypesFile(scaffolder, folder, file));
}

function leftAsItIs(suiteFile: string, typed: readonly string[]): Scaffolded {
  return { suiteFile, notes: [...typed, `Left ${suiteFile} as it is.`], obstacles: [] };
}

function saveSuite(
  suiteFile: string,
  { source, shut }: WrittenSuite,
  { plan }: PlannedTarget,
  notes: readonly string[],
): Scaffolded {
  writeWhole(suiteFile, source);
  const stuck = unsolvedIn(plan).map(
    ({ refusal, advice }) =>
      `Its set-up is stuck: ${refusal}. ${advice}, or mend the call inside \`unsolved\` in ${suiteFile}.`,
  );
  const heading = `No run holds until ${counted(shut.length, "function")} can take effect. Each is marked \`shut\` in ${suiteFile}:`;
  const reasons = shut.map(({ handler, reason }) => `  ${handler}: ${reason}`);
  return { suiteFile, notes, obstacles: [...stuck, ...(shut.length > 0 ? [heading, ...reasons] : [])] };
}

const withHandlers = (count: number): string => `with handlers for ${counted(count, "function")}`;

/** A suite for each plan. That of a test's state has the state in a file beside it. */
async function scaffoldWithTests(
  scaffolder: Scaffolder,
  target: ContractsTarget,
  folder: string,
  typed: readonly string[],
  { onProgress }: LearningOptions,
): Promise<Scaffolded[]> {
  const pool = new Pool(defaultWorkerCount(), () => undefined);
  const emit = (event: RunEvent): void => (event.type === "learning" ? onProgress?.(event) : undefined);
  const { targets, notes } = await planTarget(pool, target, true, emit).finally(() => pool.close());
  const told = notes.flatMap(({ title, rows }) => [title, ...rows.map((row) => `  ${row.join(": ")}`)]);
  return (targets as PlannedTarget[]).map((shared, at) => {
    const planned = { ...shared, plan: withOpenFunctionsKept(shared.plan) };
    const earlier = at === 0 ? [...told, ...typed] : [];
    const stem = fileIn(folder, stemOfPlan(planned.plan, nameCodeFiles([target.file])[0]?.name ?? ""));
    const suiteFile = `${stem}.squall.ts`;
    if (existsSync(suiteFile)) return leftAsItIs(suiteFile, earlier);
    const written = writeSuite(scaffolder, planned, spellingIn(folder));
    const { stateFile, functionCount } = written;
    if (stateFile) writeWhole(fileIn(folder, stateFile.name), stateFile.source);
    const contents = stateFile ? `and the state that it begins from, ${stateFile.name}` : withHandlers(functionCount);
    return saveSuite(suiteFile, written, planned, [...earlier, `Wrote ${suiteFile}, ${contents}.`]);
  });
}

async function scaffoldContracts(
  scaffolder: Scaffolder,
  target: ContractsTarget,
  folder: string,
  options: LearningOptions,
): Promise<Scaffolded[]> {
  const name = nameCodeFiles([target.file])[0]?.name ?? "";
  const suiteFile = fileIn(folder, target.pack ? `${name}.${target.pack}.squall.ts` : `${name}.squall.ts`);
  const typed = await writeTypes([target.file, ...target.others], folder);
  if (existsSync(suiteFile)) return [leftAsItIs(suiteFile, typed)];
  if (testSourceOf(target)) return scaffoldWithTests(scaffolder, target, folder, typed, options);
  // A bridge in which no order is found is set up all the same, for its user to say where the order is.
  const planned = {
    ...target,
    plan: target.pack ? planBridge(scaffolder, target, options) : await learn(target, options),
  };
  const written = writeSuite(scaffolder, planned, spellingIn(folder));
  const contents = target.pack ? `which applies the ${target.pack} pack` : withHandlers(written.functionCount);
  return [saveSuite(suiteFile, written, planned, [...typed, `Wrote ${suiteFile}, ${contents}.`])];
}

async function scaffoldEvmBridge(target: GeneratedTarget, folder: string): Promise<Scaffolded> {
  const suiteFile = fileIn(folder, `${(await loadEvmBridges()).bridgeNameOf(target)}.intents.squall.ts`);
  if (existsSync(suiteFile)) return leftAsItIs(suiteFile, []);
  writeWhole(suiteFile, await evmBridgeSource(target, spellingIn(folder)));
  return { suiteFile, notes: [`Wrote ${suiteFile}, which applies the intents pack.`], obstacles: [] };
}

export async function scaffold(
  target: GeneratedTarget,
  { folder = ".", ...options }: ScaffoldOptions = {},
): Promise<Scaffolded[]> {
  if (isEvmBridge(target)) return [await scaffoldEvmBridge(target, folder)];
  const scaffolder = await loadScaffolder();
  if (target.kind === "contracts") return scaffoldContracts(scaffolder, target, folder, options);
  const planned = { ...target, plan: target.plan ?? (await learn(target)) };
  const written = writeSuite(scaffolder, planned, spellingIn(folder));
  const { name, typesFiles, functionCount } = written;
  const suiteFile = fileIn(folder, `${name}.squall.ts`);
  const typed = typesFiles.map((file) => writeTypesFile(scaffolder, folder, file));
  if (existsSync(suiteFile)) return [leftAsItIs(suiteFile, typed)];
  return [saveSuite(suiteFile, written, planned, [...typed, `Wrote ${suiteFile}, ${withHandlers(functionCount)}.`])];
}
