// Checks each suite's types beside its search, and adds what it finds to the report as doubts.
import { dirname, relative, resolve, sep } from "node:path";
import { messageOf } from "../../core/errors.js";
import { withDoubts } from "../../core/verdict/with-doubts.js";
import { packagePath } from "../../package/info.js";
import type { Doubt, Report, SourceLocation } from "../../protocol/report.js";
import type { SuiteJob, OpenedSuite } from "../open-suite.js";
import type { Pool } from "../pool.js";
import { Dismissed } from "../worker-process.js";
import { CheckerProcess } from "./checker-process.js";
import { readInput } from "./input-file.js";
import type { CheckRequest, FromChecker, NameUse } from "./messages.js";
import type { ErrorTexts, SuiteTypes } from "../../protocol/suite-types.js";
import { cachedResult, cacheResult } from "./result-cache.js";
import { slipDoubts } from "./slip-doubts.js";
import { unknownNames } from "./unknown-names.js";

/** How long a finished search waits for its check, unless the suite's timeout is longer still. */
const PATIENCE_MILLISECONDS = 180_000;

const INTERRUPTED: Doubt = { kind: "interrupted", message: "the run was interrupted before its types were checked" };

/** Squall writes the suite of a Wasm file, a snapshot or a facilitator itself, and a budget checks no invariant. */
const needsCheck = ({ target, overrides }: SuiteJob): boolean =>
  target.kind === "suite" && !target.file.startsWith(packagePath("dist/")) && !overrides.budget;

function requestFor({ target: { file }, siblings }: SuiteJob, opened: OpenedSuite, types: SuiteTypes): CheckRequest {
  const fromFolder = (path: string): string => relative(dirname(file), resolve(path)).split(sep).join("/");
  const moved = (location: SourceLocation): SourceLocation => ({ ...location, file: fromFolder(location.file) });
  const text = readInput(file);
  if (text === undefined) throw new Error("its file is gone");
  return {
    file: fromFolder(file),
    chain: opened.provenance.chain,
    text,
    declaredAt: opened.location && moved(opened.location),
    hasSiblings: siblings.length > 1,
    codes: types.codes,
    clients: types.clients.map((client) => ({ ...client, location: moved(client.location) })),
    isAllCodeKnown: types.isAllCodeKnown,
  };
}

/** The type checks of one run. They share a process, which is started only for a suite that the cache lacks. */
export class TypeCheck {
  private checker: CheckerProcess | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly signal: AbortSignal,
    private readonly patience = PATIENCE_MILLISECONDS,
  ) {}

  /** A run that has a finding does not wait. So that its report cannot depend on a race, it never has these doubts. */
  async beside(job: SuiteJob, opened: OpenedSuite, search: () => Promise<Report>): Promise<Report> {
    if (!needsCheck(job)) return search();
    const types = await this.pool.first.ask("types", {});
    const answer = this.check(job, opened, types);
    const report = await search();
    if (report.outcome.status === "violated") return report;
    try {
      return withDoubts(report, await this.doubtsOf(answer, job, opened, types));
    } catch (error) {
      if (!(error instanceof Dismissed)) throw error;
      return withDoubts(report, report.doubts.some(({ kind }) => kind === "interrupted") ? [] : [INTERRUPTED]);
    }
  }

  async close(): Promise<void> {
    await this.checker?.stop("the run ended");
  }

  private async check(job: SuiteJob, opened: OpenedSuite, types: SuiteTypes): Promise<FromChecker> {
    try {
      const folder = dirname(job.target.file);
      const request = requestFor(job, opened, types);
      const result = cachedResult(folder, request);
      if (result) return { result };
      if (!this.checker?.isAlive) this.checker = new CheckerProcess();
      const answer = await this.checker.ask({ folder, request });
      if ("result" in answer) cacheResult(request, answer.result);
      return answer;
    } catch (error) {
      return { fault: messageOf(error) };
    }
  }

  /** @throws Dismissed if the run is interrupted first. */
  private async waitFor(answer: Promise<FromChecker>, milliseconds: number): Promise<FromChecker> {
    const stop = (): void => void this.checker?.stop(`it had not finished ${milliseconds / 1000} s after the search`);
    const timer = setTimeout(stop, milliseconds);
    this.signal.addEventListener("abort", stop);
    if (this.signal.aborted) stop();
    this.checker?.hurry();
    const answered = await answer;
    clearTimeout(timer);
    this.signal.removeEventListener("abort", stop);
    if (this.signal.aborted) throw new Dismissed();
    return answered;
  }

  private async doubtsOf(
    answer: Promise<FromChecker>,
    { target: { file } }: SuiteJob,
    { outline, location }: OpenedSuite,
    { names, hasErrorTexts, isAllCodeKnown }: SuiteTypes,
  ): Promise<Doubt[]> {
    const answered = await this.waitFor(answer, Math.max(this.patience, outline.budget.timeoutMilliseconds));
    if ("fault" in answered) {
      const message = `the suite's types could not be checked, so a slip in it would go unseen: ${answered.fault}`;
      return [{ kind: "run_error", ...(location && { location }), message }];
    }
    const { slips, nameUses } = answered.result;
    const declared = { ...names, handler: outline.handlers.map(({ name }) => name) };
    const undeclaredEvents = await this.undeclaredEvents(nameUses, names.event);
    const errorTexts = hasErrorTexts ? await this.errorTexts(nameUses, names.error) : undefined;
    const misnamed = unknownNames(nameUses, { declared, undeclaredEvents, errorTexts, isAllCodeKnown });
    return slipDoubts([...slips, ...misnamed], dirname(file));
  }

  /** Asked after the search and of every worker, since each has seen the events of its own cases only. */
  private async undeclaredEvents(uses: readonly NameUse[], declared: readonly string[]): Promise<string[]> {
    if (uses.every(({ kind, name }) => kind !== "event" || declared.includes(name))) return [];
    const answers = await Promise.all(this.pool.workers.map((worker) => worker.ask("undeclaredEvents", {})));
    return [...new Set(answers.flat())].sort();
  }

  /** Asked in the same way. */
  private async errorTexts(uses: readonly NameUse[], declared: readonly string[]): Promise<ErrorTexts> {
    const compared = uses.flatMap(({ kind, name }) => (kind === "error" && !declared.includes(name) ? name : []));
    const asked = compared.length > 0 ? this.pool.workers : [];
    const answers = await Promise.all(asked.map((worker) => worker.ask("errorTexts", { compared })));
    return { possible: answers.flatMap((it) => it?.possible ?? []), likely: answers[0]?.likely ?? [] };
  }
}
