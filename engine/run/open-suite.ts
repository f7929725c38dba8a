import { isDeepStrictEqual } from "node:util";
import type { Provenance } from "../contract/driver.js";
import type { ReadyTarget } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import type { Acceptance } from "../core/verdict/acceptance.js";
import { version } from "../package/info.js";
import type { Tasks } from "../protocol/messages.js";
import { type Note, type Report, REPORT_FORMAT } from "../protocol/report.js";
import type { Overrides } from "../contract/overrides.js";
import { plannedContracts } from "./no-suite/planned-contracts.js";
import { openOnBuiltCode } from "./built-code.js";
import { reportedTarget } from "./targets.js";
import type { WorkerProcess } from "./worker-process.js";

export interface SuiteJob {
  readonly target: ReadyTarget;
  readonly suite: string;
  /** The names of all the suites in the file, or of all those that Squall wrote for the same contracts. */
  readonly siblings: readonly string[];
  readonly overrides: Overrides;
  /** What its saved files accept. */
  readonly accepted?: readonly Acceptance[];
  /** What planning has to tell, before what set-up has. */
  readonly notes?: readonly Note[];
}

export type OpenedSuite = Exclude<Tasks["open"]["output"], { refusal: unknown }>;

const titleOf = ({ suite, target }: SuiteJob): string => `suite "${suite}" in ${displayPath(target.file)}`;

/** Runs the suite's set-up in one worker, which lives on if that fails. */
export async function tryOpen(worker: WorkerProcess, job: SuiteJob): Promise<OpenedSuite | SuiteError> {
  const title = titleOf(job);
  worker.subject = { title, declared: [] };
  const opened = await openOnBuiltCode(worker, job);
  if ("refusal" in opened) return new SuiteError(opened.refusal.message, opened.refusal.location ?? null);
  const { handlers, invariants, checks, watches, measures, objectives, milestones } = opened.outline;
  worker.subject = {
    title,
    declared: [...handlers, ...invariants, ...checks, ...watches, ...measures, ...objectives, ...milestones],
  };
  return opened;
}

/** Runs the suite's set-up in each worker. */
export async function openSuite(workers: readonly WorkerProcess[], job: SuiteJob): Promise<OpenedSuite> {
  const open = async (worker: WorkerProcess): Promise<OpenedSuite> => {
    const opened = await tryOpen(worker, job);
    if (opened instanceof SuiteError) throw opened;
    return opened;
  };
  const [first, ...others] = (await Promise.all(workers.map(open))) as [OpenedSuite, ...OpenedSuite[]];
  if (others.every((other) => isDeepStrictEqual(other, first))) return first;
  const changed = first.provenance.wasm.find(({ hash }) =>
    others.some((it) => it.provenance.wasm.every((other) => other.hash !== hash)),
  );
  if (changed)
    throw new SuiteError(`${titleOf(job)} cannot begin: ${changed.file} changed while it was being read`, null);
  const advice = "Use neither the real clock nor Math.random in it.";
  throw new SuiteError(
    `${titleOf(job)} is nondeterministic: its set-up came out differently in two workers. ${advice}`,
    null,
  );
}

/** Runs the set-up once more, in a worker that has been used for something else or is new. */
export async function reopenSuite(worker: WorkerProcess, job: SuiteJob, before: OpenedSuite): Promise<void> {
  const { provenance } = await openSuite([worker], job);
  if (provenance.fingerprint === before.provenance.fingerprint) return;
  const changed = before.provenance.wasm.find(({ hash }) => !provenance.wasm.some((it) => it.hash === hash));
  const cause = changed ? `${changed.file} changed during the run` : "its set-up came out differently the second time";
  throw new SuiteError(`${titleOf(job)} cannot go on: ${cause}`, null);
}

/** A suite of nothing but checks of another chain has made no use of its own, and so its report says nothing of that. */
function reportedProvenance({ outline, provenance }: OpenedSuite): Provenance {
  const { handlers, invariants, checks } = outline;
  const chain = checks[0]?.chain;
  const isUnused = handlers.length + invariants.length + provenance.wasm.length === 0;
  if (chain === undefined || !isUnused || checks.some((it) => it.chain !== chain)) return provenance;
  const setup = { ledger_sequence: 0, timestamp: 0, actions: [] };
  return { ...provenance, chain, settings: { limits: {} }, addresses: {}, setup };
}

/** The parts of a report that are known before any step. */
export function reportHead(
  { suite, target, notes = [] }: Pick<SuiteJob, "suite" | "target" | "notes">,
  opened: OpenedSuite,
): Pick<
  Report,
  | "format"
  | "version"
  | "chain"
  | "suite"
  | "file"
  | "others"
  | "pack"
  | "contract"
  | "workspace"
  | "deployed"
  | "plan"
  | "contracts"
  | "notes"
  | "location"
  | "watches"
  | "settings"
  | "addresses"
  | "wasm"
  | "setup"
> {
  const { outline, location } = opened;
  const provenance = reportedProvenance(opened);
  const { chain, addresses, wasm, setup } = provenance;
  const watches = outline.watches.map(({ name, limit, invariant, unit, decimals }) => ({
    name,
    limit,
    invariant,
    unit,
    decimals,
  }));
  const settings = { ...outline.settings, ...provenance.settings };
  const head = {
    format: REPORT_FORMAT,
    version,
    chain,
    suite,
    ...reportedTarget(target),
    contracts: plannedContracts(target),
    notes: notes.length + outline.notes.length > 0 ? [...notes, ...outline.notes] : undefined,
    location,
  } as const;
  return { ...head, watches, settings, addresses, wasm, setup };
}

/** A program gets just what the file would hold, with no undefined fields. */
export const asWritten = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;
