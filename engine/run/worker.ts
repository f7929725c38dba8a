// A worker process: the suite, the search and the sandbox. It holds nothing that cannot be made again.
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { takeCodeReads } from "../contract/code-reads.js";
import type { SecondBuild, WithNeeds } from "../contract/explainer.js";
import type { SuiteDefinition } from "../contract/declare-suite.js";
import type { MutatedCode } from "../contract/mutator.js";
import type { SetupPlan } from "../contract/set-up-plan.js";
import type { ReadyTarget } from "../contract/target.js";
import { isDeepStrictEqual } from "node:util";
import { Inconclusive } from "../core/checks/declarations.js";
import type { CheckRunner } from "../core/checks/runner.js";
import { messageOf, SuiteError } from "../core/errors.js";
import { Investigation } from "../core/search/investigation.js";
import { KeptStates } from "../core/search/kept-states.js";
import { displayPath, locationOf } from "../core/location.js";
import { Climb } from "../core/optimise/climb.js";
import { outlineOf } from "../core/suite/outline.js";
import { Profile } from "../core/search/profile.js";
import { checkStart, playBatch } from "../core/search/search.js";
import { timeoutOf } from "../core/suite/settings.js";
import { replayEarlyCases } from "../core/slips/replay-early-cases.js";
import type { Declared } from "../core/suite/suite.js";
import { emptyTally } from "../core/search/tally.js";
import { TrapSamples } from "../core/search/trap-samples.js";
import { suggest } from "../core/validate.js";
import {
  ACTIVITY,
  type Fault,
  type FromWorker,
  type TaskName,
  type Tasks,
  type ToWorker,
} from "../protocol/messages.js";
import { describeFix, type Played } from "../repro/play.js";
import { playAndAssess } from "../repro/play-and-assess.js";
import { buildSuite, type BuiltSuite } from "../contract/build-suite.js";
import type { Overrides } from "../contract/overrides.js";
import { hasRustTests, translatorFor } from "./condition/translate.js";
import { focused } from "./focus.js";
import { setProcessLink } from "../contract/process-link.js";
import { withBudget } from "./budget/metered-suite.js";
import { listenToOutput, muted } from "./explain/prints.js";
import { linkToParent } from "./fork/link.js";
import { type LoadedSuites, loadSuites } from "./loader.js";
import type * as Learning from "./no-suite/learn-from-tests.js";
import { MutantBench } from "./mutation/mutant-bench.js";
import { mapSources } from "./transpile.js";
import { Watchdog } from "./watchdog.js";

const LISTEN_EVERY_MILLISECONDS = 50;
/** Loading and set-up do more than one step does. */
const SET_UP_TIMEOUTS = 3;

const watchdog = new Watchdog(Number(process.argv[2]));
const link = linkToParent(watchdog);
setProcessLink(link);
/** A file that has been loaded and not yet used. Each suite starts from fresh module state, whichever ran before it. */
let unused: (LoadedSuites & { readonly target: ReadyTarget }) | undefined;
/** The repros of a run mostly name what the run itself does, so their plan is not learned again. */
const plans = new Map<string, SetupPlan>();
let opened: BuiltSuite | undefined;
/** The load that the open suite came from. */
let loaded: LoadedSuites | undefined;
/** Those of the open suite that have been shrunk, by their violations' identities. */
const investigations = new Map<string, Investigation>();
let folder = ".";
let checker: CheckRunner | undefined;
/** Undefined when the run takes no shortcuts. */
let kept: KeptStates | undefined;
let bench: MutantBench | undefined;
/** What the open suite was opened with. */
let job: Tasks["open"]["input"] | undefined;
const hurry = new AbortController();

function current(): BuiltSuite {
  if (!opened) throw new Error("no suite is open");
  return opened;
}

function explaining<T>(builds: readonly SecondBuild[], describe: () => T): WithNeeds<T> {
  return current().opened.explainer?.using(builds, describe) ?? { result: describe(), needs: [] };
}

/** Learning and what Squall writes run none of the user's code, and always end. */
function enterLoading(limit = Infinity): void {
  watchdog.limit = limit;
  watchdog.enter(ACTIVITY.loading);
}

async function learn({ target, measuresReach }: Tasks["learn"]["input"]): Promise<Tasks["learn"]["output"]> {
  enterLoading();
  const { kind, file, others } = target;
  const key = JSON.stringify([measuresReach, kind, file, others, kind === "snapshot" ? target.contracts : target.pack]);
  const learner = await import("./no-suite/learn.js");
  const started = performance.now();
  const plan =
    plans.get(key) ??
    (await learner.learn(target, { cache: true, measuresReach, onProgress: (learning) => send({ learning }) }));
  plans.set(key, plan);
  return { plan, seconds: (performance.now() - started) / 1000 };
}

/** An error in a suite or its files is the task's answer, and the worker lives on. */
async function orRefusal<T>(work: () => Promise<T>): Promise<T | { refusal: Fault }> {
  try {
    return await work();
  } catch (thrown) {
    if (!(thrown instanceof SuiteError)) throw thrown;
    return { refusal: { message: thrown.message, location: thrown.location } };
  }
}

function learning<T>(work: (learner: typeof Learning) => Promise<T>): Promise<T | { refusal: Fault }> {
  enterLoading();
  return orRefusal(async () => work(await import("./no-suite/learn-from-tests.js")));
}

async function load(target: ReadyTarget, overrides: Overrides): Promise<LoadedSuites> {
  enterLoading(target.kind === "suite" ? timeoutOf(overrides) * SET_UP_TIMEOUTS : undefined);
  if (!unused || !isDeepStrictEqual(unused.target, target)) unused = { target, ...(await loadSuites(target)) };
  return unused;
}

async function open({ target, suite: name, overrides, accepted }: Tasks["open"]["input"]): Promise<BuiltSuite> {
  const { file } = target;
  loaded = await load(target, overrides);
  const definitions = loaded.suites;
  const definition = definitions.find((it) => it.name === name);
  if (!definition)
    throw new SuiteError(
      `${displayPath(file)} has no suite "${name}". ${suggest(
        name,
        definitions.map((it) => it.name),
      )}`,
      null,
    );
  unused = undefined;
  investigations.clear();
  folder = dirname(file);
  watchdog.enter(ACTIVITY.setUp);
  const onEnter = ({ id }: Declared): void => watchdog.enter(id);
  const chosen = overrides.budget ? withBudget(definition) : definition;
  const built = buildSuite(chosen, folder, overrides, onEnter, link, (work) => watchdog.excusing(work));
  const { monitor } = loaded;
  monitor?.endSetUp(built.suite);
  const translate = monitor && hasRustTests(built.provenance) ? translatorFor(monitor.files) : undefined;
  return {
    ...built,
    suite: {
      ...focused(built.suite, target, overrides.focus),
      monitor,
      accepted,
      translate,
      trapSamples: new TrapSamples(),
      profile: overrides.profile ? new Profile() : undefined,
    },
  };
}

/** Runs work to its end unless the parent is in a hurry, and says which. */
async function drive(work: Iterator<unknown>): Promise<boolean> {
  let listenedAt = performance.now();
  while (!hurry.signal.aborted) {
    if (work.next().done) return true;
    watchdog.enter(ACTIVITY.idle);
    if (performance.now() - listenedAt < LISTEN_EVERY_MILLISECONDS) continue;
    await nextTurn();
    listenedAt = performance.now();
  }
  return false;
}

/** As `drive`, for work that has a result. */
async function resultOf<T>(work: Generator<void, T>): Promise<T | undefined> {
  let result: T | undefined;
  await drive(
    (function* () {
      result = yield* work;
    })(),
  );
  return result;
}

const currentBench = (): MutantBench => (bench ??= new MutantBench(current()));

/** Runs the open suite's set-up once more, on a chain of its own that has the mutant. */
async function setUpOn(mutant: MutatedCode): Promise<BuiltSuite | SuiteError> {
  const { target, suite, overrides } = job as Tasks["open"]["input"];
  watchdog.enter(ACTIVITY.setUp);
  const definition = (await loadSuites(target)).suites.find(({ name }) => name === suite) as SuiteDefinition;
  try {
    return buildSuite(
      definition,
      folder,
      { ...overrides, mutant },
      () => undefined,
      link,
      (work) => watchdog.excusing(work),
    );
  } catch (thrown) {
    if (thrown instanceof SuiteError) return thrown;
    throw thrown;
  }
}

const tasks: { [Name in TaskName]: (input: Tasks[Name]["input"]) => Promise<Tasks[Name]["output"]> } = {
  async awaitDebugger() {
    watchdog.lift();
    (await import("node:inspector")).open(0, "127.0.0.1", true);
    mapSources();
    return null;
  },

  learn: (input) => orRefusal(() => learn(input)),

  sift: ({ target, source }) => learning(({ sift }) => sift(target, source)),

  scoutState: ({ target, state }) => learning(({ scoutState }) => scoutState(target, state)),

  learnFromState: ({ target, state }) => learning(({ learnFromState }) => learnFromState(target, state)),

  async fitPlan({ target, repro, overrides }) {
    enterLoading();
    return (await import("./repro/planless/fit-plan.js")).fitPlan(target, repro, overrides);
  },

  list: async ({ target, overrides }) => (await load(target, overrides)).suites.map(({ name }) => name),

  open: (input) =>
    orRefusal(async () => {
      const { suite, provenance, location } = (opened = await open(input));
      job = input;
      bench = undefined;
      kept = input.overrides.shortcuts === false ? undefined : new KeptStates(suite);
      watchdog.limit = suite.settings.budget.timeoutMilliseconds;
      return { outline: outlineOf(suite), provenance, location, sources: loaded?.sources ?? new Map<string, string>() };
    }),

  codeReads: () => Promise.resolve(takeCodeReads()),

  replay({ repro, builds, isMuted }) {
    const play = (): Played => playAndAssess(current().suite, repro, muted);
    return Promise.resolve(explaining(builds, isMuted ? () => muted(play) : play));
  },

  describeFix: ({ repro, sources }) => Promise.resolve(describeFix(current().suite, repro, sources)),

  image: () => Promise.resolve(current().opened.image?.()),

  async check({ seed, names }) {
    const { suite } = current();
    const runner = (checker ??= (await import("./checks/checker.js")).checkerFor(suite, folder, seed, hurry.signal));
    const first = suite.checks.find(({ name }) => name === names[0]);
    return watchdog.whileTurning(first?.id ?? ACTIVITY.idle, () => runner.run(names));
  },

  async endChecks() {
    const runner = checker;
    checker = undefined;
    return (await runner?.cleanUp()) ?? [];
  },

  types: () => Promise.resolve(current().opened.types()),

  undeclaredEvents: () => Promise.resolve(current().opened.undeclaredEventNames()),

  errorTexts: ({ compared }) => Promise.resolve(current().opened.errorTexts?.(compared)),

  checkStart: () => Promise.resolve(checkStart(current().suite)),

  chart: () => Promise.resolve(current().suite.tracer?.charts() ?? []),

  async search({ seed, batch }) {
    const tally = emptyTally();
    const started = performance.now();
    const { suite } = current();
    const search = (): Promise<boolean> => drive(playBatch(suite, seed, batch, tally, kept));
    const complete = await (suite.profile?.measure(search) ?? search());
    return { tally, complete, milliseconds: performance.now() - started };
  },

  retrace: ({ seed, discovery }) => Promise.resolve(new Investigation(current().suite, seed, discovery).conclude()),

  async investigate({ seed, discovery }) {
    const investigation = new Investigation(current().suite, seed, discovery);
    await drive(investigation.shrink());
    investigations.set(discovery.sighting.identity, investigation);
    return explaining([], () => investigation.conclude());
  },

  explainFinding({ identity, builds }) {
    const investigation = investigations.get(identity) as Investigation;
    return Promise.resolve(explaining(builds, () => muted(() => investigation.conclude())));
  },

  explainTraps: ({ builds }) => Promise.resolve(explaining(builds, () => current().suite.trapSamples?.explain() ?? [])),

  async climb({ seed, peak, effort }) {
    const climb = new Climb(current().suite, seed, peak, effort);
    await drive(climb.run());
    return climb.conclude();
  },

  async review({ seed, code, transcripts }) {
    const { suite } = current();
    const monitor = loaded?.monitor;
    if (!monitor) return { doubts: [], callsRun: [] };
    const signatures = current().opened.functions();
    const { doubts, callsRun } = (await import("./suite-code/review.js")).reviewSource(
      suite,
      monitor,
      code,
      signatures,
    );
    return { doubts: [doubts, replayEarlyCases(suite, seed, transcripts) ?? []].flat(), callsRun };
  },

  guardLines: ({ hash, offsets, withLines }) =>
    Promise.resolve(current().opened.mutator?.guardLines(hash, offsets, withLines) ?? []),

  listMutants: ({ hash, withLines }) => orRefusal(() => Promise.resolve(currentBench().mutantsOf(hash, withLines))),

  watchMutants: ({ hashes }) => Promise.resolve(currentBench().watch(hashes)),

  survey: ({ seed, cases }) => resultOf(currentBench().survey(seed, cases)),

  async tryMutant({ hash, terms, isOfSetUp }) {
    const code = currentBench().codeOf({ hash, id: terms.mutant });
    return resultOf(
      isOfSetUp ? currentBench().trySetUp(code, terms, await setUpOn(code)) : currentBench().tryMutant(code, terms),
    );
  },

  usage: () =>
    Promise.resolve({
      ...current().opened.usage(),
      peakMemoryBytes: process.resourceUsage().maxRSS * 1024,
      stepsSaved: kept?.stepsSaved ?? 0,
      profile: current().suite.profile?.rows,
    }),
};

// Some libraries report to any parent that they find, which would take that for a task's result.
const sendToParent = process.send?.bind(process);
delete process.send;

function send(message: FromWorker): void {
  if (process.connected) sendToParent?.(message);
}

function reportFault(thrown: unknown, preface: string): void {
  const known = thrown instanceof SuiteError;
  const location = known ? thrown.location : locationOf(thrown);
  send({ fault: { message: known ? thrown.message : `${preface}: ${messageOf(thrown)}`, location } });
}

async function perform(message: Exclude<ToWorker, { task: "hurry" }>): Promise<void> {
  try {
    const output = await tasks[message.task](message.input as never);
    // A promise that the suite dropped must have its chance to fail before this counts as done.
    await nextTurn();
    send({ output });
  } catch (thrown) {
    reportFault(thrown, "Squall itself failed");
  }
  watchdog.enter(ACTIVITY.idle);
}

listenToOutput();

let queue = Promise.resolve();
process.on("message", (message: ToWorker) => {
  if (message.task === "hurry") hurry.abort(new Inconclusive("it was interrupted"));
  else queue = queue.then(() => perform(message));
});
process.on("uncaughtException", (thrown) => {
  reportFault(thrown, "the suite left behind a promise or a timer, which failed");
});
process.on("disconnect", () => process.exit());
// Ctrl-C reaches every process of the group, and it is for the parent to decide what stops.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
// Deep enough for the suite's own frame to show beneath the engine's.
Error.stackTraceLimit = 40;
