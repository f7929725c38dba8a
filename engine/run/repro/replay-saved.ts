// Replays the repros that a run has given to one suite.
import { isDeepStrictEqual } from "node:util";
import { join as shellJoin } from "shlex";
import type { Target } from "../../contract/target.js";
import { isSameViolation } from "../../core/verdict/judgement.js";
import { displayPath } from "../../core/location.js";
import { spell } from "../../core/values/spell.js";
import type { Finding, Replay, ReplayedOn } from "../../protocol/report.js";
import { withOnlyLaws } from "../../repro/print-plan.js";
import { problemAt } from "../../repro/cursor.js";
import type { Overrides } from "../../contract/overrides.js";
import type { SecondBuilds } from "../explain/second-builds.js";
import type { SuiteJob, OpenedSuite } from "../open-suite.js";
import type { WorkerProcess } from "../worker-process.js";
import type { Placed } from "./placement.js";
import { asArgument, playedOn, type Replayed, Replayer, staleReplay } from "./replayer.js";
import { pathFrom, type ReproFile } from "./repro-file.js";
import { isChosen } from "../../core/suite/choice.js";

const ttlText = ({ name, min_persistent, min_temporary, max }: NonNullable<ReplayedOn["settings"]["ttl"]>): string =>
  name === "custom" ? `{minPersistent: ${min_persistent}, minTemporary: ${min_temporary}, max: ${max}}` : name;

function differencesOf(repro: ReplayedOn, run: ReplayedOn): string[] {
  const wordsOf = ({
    settings: { auth, credentials, ttl },
    others = [],
  }: ReplayedOn): Record<string, string | undefined> => ({
    auth,
    credentials,
    ttl: ttl && ttlText(ttl),
    others: `[${others.join(", ")}]`,
  });
  const ofRun = wordsOf(run);
  const settings = Object.entries(wordsOf(repro))
    .filter(([name, value]) => value !== ofRun[name])
    .map(([name, value]) => `played with ${name}: ${value ?? ""}, where this run has ${ofRun[name] ?? ""}`);
  const setUpOf = ({ plan = [] }: ReplayedOn): string[] => withOnlyLaws(plan, []);
  const hasOtherPlan = run.plan !== undefined && !isDeepStrictEqual(setUpOf(repro), setUpOf(run));
  return hasOtherPlan ? [...settings, "played on its own set-up, where this run has learned another"] : settings;
}

/** What a repro is played on if its own file has become this one. A plan is of use only on files of code. */
function movedTo(present: Target, own: Target | undefined): Target {
  return present.kind === "contracts" && own?.kind === "contracts" ? { ...own, file: present.file } : present;
}

class SavedReplays {
  private readonly replayer: Replayer;
  private readonly overrides: Overrides;
  private readonly run: ReplayedOn;

  constructor(
    worker: WorkerProcess,
    private readonly job: SuiteJob,
    opened: OpenedSuite,
    secondBuilds: SecondBuilds,
  ) {
    const { only, timeout, shortcuts, chain, parameters } = job.overrides;
    this.replayer = new Replayer(worker, secondBuilds);
    this.overrides = { only, timeout, shortcuts, chain: { auth: chain?.auth }, parameters };
    this.run = playedOn(job, opened);
  }

  async replay(placed: Placed): Promise<Replay> {
    if (placed.kind === "unreadable") return staleReplay(placed.path, [placed.reason]);
    if (placed.kind === "lost") return this.replayLost(placed.file);
    if (placed.kind === "foreign") return this.replayForeign(placed.file);
    return this.replayOwn(placed.file, placed.kind === "adopted" ? this.adoption(placed.file) : []);
  }

  /** The suite's set-up and handlers may have parted from the generated ones, so it takes the user to move the file. */
  private adoption({ path, repro, target }: ReproFile): string[] {
    const line = `suite ${spell(this.job.suite)} from ${spell(pathFrom(path, this.job.target.file))}`;
    const edit = repro.setUp.length > 0 ? "delete its `setup` lines and write" : "write";
    const origin = displayPath(target?.file ?? "");
    return [`played on ${origin} with no suite, as it was found. To play it on this one, ${edit}: ${line}`];
  }

  private async replayOwn(file: ReproFile, remarks: readonly string[] = []): Promise<Replay> {
    const replayed = await this.replayer.replay(file, this.overrides);
    const { replay, on } = replayed;
    const wasMocked = on?.settings.auth === "mock" && this.run.settings.auth !== "mock" && file.repro.found.length > 0;
    if (wasMocked && replay.status === "violated") return this.replayUnmocked(file, replay, remarks);
    return this.compared(replayed, remarks);
  }

  /** Mocked auth lets through calls that no network would, so what it finds counts only if the run's own auth shows it. */
  private async replayUnmocked(file: ReproFile, mocked: Replay, remarks: readonly string[]): Promise<Replay> {
    const { auth } = this.run.settings;
    const replayed = await this.replayer.replay({ ...file, chain: { ...file.chain, auth } }, this.overrides);
    const again = this.compared(replayed, remarks);
    // What the file demands of its steps was written for mocked auth.
    const hasDemands =
      file.repro.expected.length > 0 || file.repro.lines.some((it) => it.kind === "call" && it.outcome);
    const counts = (finding: Finding): boolean =>
      !hasDemands ||
      finding.violation.kind !== "unexpected_outcome" ||
      mocked.findings.some((it) => isSameViolation(it, finding));
    const shows = again.findings.some(counts);
    const verdict = shows ? "It is also violated" : "It is not violated";
    const difference = `found with auth: mock. ${verdict} with this run's auth: ${auth ?? ""}`;
    const differences = [difference, ...(again.differences ?? [])];
    if (shows) return { ...again, differences };
    const { file: path, log, starting_watches } = again;
    return { file: path, status: "passed", problems: [], findings: [], log, starting_watches, differences };
  }

  /** A suite of the same name may be the one that was moved. It can show the bug, and cannot show that it is gone. */
  private async replayLost(file: ReproFile): Promise<Replay> {
    const { job } = this;
    const { suite } = file.repro;
    if (suite?.name.text !== job.suite || file.target?.kind === "snapshot")
      return (await this.replayer.replay(file, this.overrides)).replay;
    const lack = `there is no ${displayPath(file.target?.file ?? "")}`;
    const advice = `If its suite has moved, write: from ${spell(pathFrom(file.path, job.target.file))}`;
    const guessed = await this.replayOwn({ ...file, target: movedTo(job.target, file.target) });
    if (guessed.status !== "violated")
      return staleReplay(file.path, [...file.problems, problemAt(suite.from, `${lack}. ${advice}`)]);
    const difference = `played on ${displayPath(job.target.file)}, as ${lack}. ${advice}`;
    return { ...guessed, differences: [difference, ...(guessed.differences ?? [])] };
  }

  /** Its violation is not this suite's, and yet the run must not hold while it lies among the run's files. */
  private async replayForeign(file: ReproFile): Promise<Replay> {
    const replay = await this.replayOwn(file);
    const owner = `it is for ${displayPath(file.target?.file ?? "")}, which is not part of this run`;
    if (replay.status !== "violated")
      return { ...replay, differences: [owner], warnings: undefined, accepted: undefined };
    const message = `${owner}, and is still violated. To see how: ${shellJoin(["squall", "replay", asArgument(replay.file)])}`;
    return staleReplay(
      file.path,
      [file.repro.suite ? problemAt(file.repro.suite.from, message) : message],
      "inconclusive",
    );
  }

  /** Says how the file's settings differ from the run's. Its findings keep them, so that they can be played again. */
  private compared({ replay, on }: Replayed, remarks: readonly string[]): Replay {
    if (!on) return replay;
    const differences = [...remarks, ...(replay.differences ?? []), ...differencesOf(on, this.run)];
    if (differences.length === 0) return replay;
    const marked = (finding: Finding): Finding => ({ ...finding, replayed_on: on });
    const { findings, warnings, accepted } = replay;
    return {
      ...replay,
      differences,
      findings: findings.map(marked),
      warnings: warnings?.map(marked),
      accepted: accepted?.map(marked),
    };
  }
}

export async function replaySaved(
  worker: WorkerProcess,
  job: SuiteJob,
  opened: OpenedSuite,
  repros: readonly Placed[],
  secondBuilds: SecondBuilds,
): Promise<Replay[]> {
  const saved = new SavedReplays(worker, job, opened, secondBuilds);
  const { only } = job.overrides;
  const replays: Replay[] = [];
  for (const placed of repros) {
    const about = "file" in placed ? [...placed.file.repro.found, ...placed.file.repro.expected] : [];
    // With some invariants chosen, a file about another would look fixed.
    if (about.every(({ text }) => isChosen(only, text))) replays.push(await saved.replay(placed));
  }
  return replays;
}
