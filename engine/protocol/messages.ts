// Every message between the process that holds the findings and its workers.
import type { SetupPlan, TestState } from "../contract/set-up-plan.js";
import type { ContractsTarget, GeneratedTarget, PlannedTarget, ReadyTarget } from "../contract/target.js";
import type { CheckResult } from "../core/checks/verdict.js";
import type { Conclusion } from "../core/search/investigation.js";
import type { Acceptance } from "../core/verdict/acceptance.js";
import type { Outline } from "../core/suite/outline.js";
import type { Batch, Discovery } from "../core/search/rounds.js";
import type { Peak, Tally } from "../core/search/tally.js";
import type { ExplainedSample } from "../core/search/trap-samples.js";
import type { SecondBuild, WithNeeds } from "../contract/explainer.js";
import type { Chart } from "../core/chain/tracer.js";
import type { Played } from "../repro/play.js";
import type { Repro } from "../repro/syntax.js";
import type { LoadedSources } from "../run/loader.js";
import type { Review } from "../run/suite-code/review.js";
import type { ErrorTexts, SuiteTypes } from "./suite-types.js";
import type { Overrides } from "../contract/overrides.js";
import type { ChainUsage, Provenance } from "../contract/driver.js";
import type { LearningProgress } from "./events.js";
import type { SiftedTests, TestSource } from "../contract/test-states.js";
import type { MutationCase } from "../core/mutation/case-steps.js";
import type { TrialResult, TrialTerms } from "../core/mutation/mutant-trial.js";
import type { Contact, Survey } from "../core/mutation/survey.js";
import type { MutantSite } from "./mutation.js";
import type { Finding, Optimum, ProfileRow, SourceLocation } from "./report.js";

export interface Usage extends ChainUsage {
  readonly peakMemoryBytes: number;
  readonly stepsSaved: number;
  readonly profile: readonly ProfileRow[] | undefined;
}

export interface Fault {
  readonly message: string;
  readonly location: SourceLocation | undefined;
}

/** The plan on which a repro shows what it records, or else the one on which it comes nearest. */
export interface FittedPlan {
  readonly plan: SetupPlan;
  readonly showsRecord: boolean;
}

/** A worker does its tasks one at a time, in the order in which they were sent. */
export interface Tasks {
  /** Opens Node's inspector on loopback, and returns once a debugger has attached. */
  awaitDebugger: { input: object; output: null };
  /** One worker learns a plan, and the others are sent it. */
  learn: {
    input: { target: GeneratedTarget; measuresReach?: boolean };
    output: { plan: SetupPlan; seconds: number } | { refusal: Fault };
  };
  /** Reads the snapshots that tests left, and gives the few that are worth learning from. */
  sift: { input: { target: ContractsTarget; source: TestSource }; output: SiftedTests | { refusal: Fault } };
  /** Gives the blocks that a few calls reach from a state. */
  scoutState: { input: { target: ContractsTarget; state: TestState }; output: number[] | { refusal: Fault } };
  learnFromState: { input: { target: ContractsTarget; state: TestState }; output: SetupPlan | { refusal: Fault } };
  /** For a repro that carries no plan: varies the learned one until the file's steps show what it records. */
  fitPlan: { input: { target: PlannedTarget; repro: Repro; overrides: Overrides }; output: FittedPlan };
  /** Names a target's suites. */
  list: { input: { target: ReadyTarget; overrides: Overrides }; output: string[] };
  /** Runs a suite's set-up. Later tasks are about this suite. */
  open: {
    input: { target: ReadyTarget; suite: string; overrides: Overrides; accepted?: readonly Acceptance[] };
    output:
      | { outline: Outline; provenance: Provenance; location: SourceLocation | undefined; sources: LoadedSources }
      | { refusal: Fault };
  };
  /** The files of code that set-up has asked for since this was last asked, whether or not they could be read. */
  codeReads: { input: object; output: string[] };
  /** `isMuted` keeps what the suite prints off the worker's output. It is still kept with the steps. */
  replay: { input: { repro: Repro; builds: readonly SecondBuild[]; isMuted: boolean }; output: WithNeeds<Played> };
  /** For a repro that no longer shows these violations. */
  describeFix: { input: { repro: Repro; sources: readonly string[] }; output: Finding[] };
  /** The state as set-up or the last replay left it, in the chain's own form. Not every chain has one. */
  image: { input: object; output: unknown };
  /** Runs these checks at once. What they share stays until `endChecks`, which gives the faults of cleaning up. */
  check: { input: { seed: number; names: readonly string[] }; output: CheckResult[] };
  endChecks: { input: object; output: string[] };
  /** For the type check: what set-up showed of the contracts, and the names that undeclared events may have. */
  types: { input: object; output: SuiteTypes };
  undeclaredEvents: { input: object; output: string[] };
  errorTexts: { input: { compared: readonly string[] }; output: ErrorTexts | undefined };
  checkStart: { input: object; output: Tally };
  chart: { input: object; output: Chart[] };
  search: { input: { seed: number; batch: Batch }; output: { tally: Tally; complete: boolean; milliseconds: number } };
  /** A violation as its case met it, with no shrinking. */
  retrace: { input: { seed: number; discovery: Discovery }; output: Conclusion };
  investigate: { input: { seed: number; discovery: Discovery }; output: WithNeeds<Conclusion> };
  /** Describes again a violation that this worker has shrunk. */
  explainFinding: { input: { identity: string; builds: readonly SecondBuild[] }; output: WithNeeds<Conclusion> };
  /** The first few steps of this worker's that trapped at each site. */
  explainTraps: { input: { builds: readonly SecondBuild[] }; output: WithNeeds<ExplainedSample[]> };
  climb: { input: { seed: number; peak: Peak; effort: number }; output: Optimum };
  /** Looks for slips in the suite, once its search is over. */
  review: { input: { seed: number } & Pick<Tally, "code" | "transcripts">; output: Review };
  /** The line of each of these guards of some code, by another build of it. */
  guardLines: {
    input: { hash: string; offsets: readonly number[]; withLines: Uint8Array };
    output: (SourceLocation | undefined)[];
  };
  /** These are for mutation. `watchMutants` comes straight after `open`, and gives what set-up reached. */
  listMutants: {
    input: { hash: string; withLines: Uint8Array | undefined };
    output: MutantSite[] | { refusal: Fault };
  };
  watchMutants: { input: { hashes: readonly string[] }; output: Contact[] };
  /** These two give nothing if the parent was in a hurry. */
  survey: { input: { seed: number; cases: readonly MutationCase[] }; output: Survey | undefined };
  tryMutant: { input: { hash: string; terms: TrialTerms; isOfSetUp: boolean }; output: TrialResult | undefined };
  usage: { input: object; output: Usage };
}

export type TaskName = keyof Tasks;

export type ToWorker =
  | { [Name in TaskName]: { readonly task: Name; readonly input: Tasks[Name]["input"] } }[TaskName]
  /** From now on, cut every search and every shrinking short. */
  | { readonly task: "hurry" };

export type FromWorker =
  | { readonly output: Tasks[TaskName]["output"] }
  | { readonly fault: Fault }
  /** Its task goes on. */
  | { readonly learning: LearningProgress };

/** What a worker is running: the id of one of the suite's declarations, or one of these. */
export const ACTIVITY = { idle: -1, loading: -2, setUp: -3 } as const;

/** A worker that cannot use its channel says why on this file descriptor, as one line of JSON. */
export const DISTRESS_FD = 4;

export type Distress =
  | { readonly kind: "stuck"; readonly activity: number; readonly milliseconds: number }
  | { readonly kind: "exited"; readonly activity: number };
