// What outlasts the window: each suite's and each contract's last run, why that did not pass, and the seeds that failed.
import { existsSync } from "node:fs";
import type * as vscode from "vscode";
import type { ContractSummary, SuiteSummary } from "../engine/protocol/editor.js";
import type { JobOptions } from "../engine/protocol/jobs.js";
import type { Report } from "../engine/protocol/report.js";
import { everyFinding } from "../engine/wording/every-finding.js";

/** A change to the shape of one takes a new key. */
const SUMMARIES = "summaries.1";
const CONTRACTS = "contracts.1";
const SEEDS = "seeds.1";
const FAILURES = "failures.1";
const MOST_SEEDS_A_SUITE = 10;

export interface FailedSeed {
  readonly file: string;
  readonly suite: string;
  readonly sources: readonly string[];
  /** Those that repeat the run, whatever the settings have become. */
  readonly options: JobOptions & { readonly seed: number; readonly invariant?: string | undefined };
  readonly when: number;
}

type OfSuite = Pick<SuiteSummary, "file" | "suite">;

export interface Failure extends OfSuite {
  readonly state: "failed" | "errored";
  readonly reasons: readonly string[];
}

const isSameSuite = (left: OfSuite, right: OfSuite): boolean => left.file === right.file && left.suite === right.suite;

export class History {
  summaries: readonly SuiteSummary[];
  contracts: readonly ContractSummary[];
  /** The newest first. */
  seeds: readonly FailedSeed[];
  failures: readonly Failure[];

  constructor(private readonly store: vscode.Memento) {
    this.summaries = store.get<SuiteSummary[]>(SUMMARIES, []).filter(({ file }) => existsSync(file));
    this.contracts = store.get<ContractSummary[]>(CONTRACTS, []).filter(({ file }) => existsSync(file));
    this.seeds = store.get<FailedSeed[]>(SEEDS, []).filter(({ file }) => existsSync(file));
    this.failures = store.get<Failure[]>(FAILURES, []).filter(({ file }) => existsSync(file));
  }

  failureOf(suite: OfSuite): Failure | undefined {
    return this.failures.find((it) => isSameSuite(it, suite));
  }

  noteFailure(failure: Failure): void {
    this.failures = [...this.failures.filter((it) => !isSameSuite(it, failure)), failure];
    void this.store.update(FAILURES, this.failures);
  }

  forgetFailure(suite: OfSuite): void {
    this.failures = this.failures.filter((it) => !isSameSuite(it, suite));
    void this.store.update(FAILURES, this.failures);
  }

  summaryOf(suite: OfSuite): SuiteSummary | undefined {
    return this.summaries.find((it) => isSameSuite(it, suite));
  }

  noteSummary(summary: SuiteSummary): void {
    this.summaries = [...this.summaries.filter((it) => !isSameSuite(it, summary)), summary];
    void this.store.update(SUMMARIES, this.summaries);
  }

  /** For a file that is gone. */
  forgetSummaries(file: string): void {
    this.summaries = this.summaries.filter((it) => it.file !== file);
    void this.store.update(SUMMARIES, this.summaries);
  }

  noteContract(summary: ContractSummary): void {
    this.contracts = [...this.contracts.filter(({ file }) => file !== summary.file), summary];
    void this.store.update(CONTRACTS, this.contracts);
  }

  noteSeed(
    file: string,
    { suite, seed, findings, repeat }: Report,
    { steps, auth }: JobOptions,
    invariant: string | undefined,
  ): void {
    const sources = everyFinding(findings)
      .filter((it) => it.replayed_from === undefined)
      .map((it) => it.violation.source);
    if (sources.length === 0) return;
    const options = { seed, cases: Number(repeat[repeat.lastIndexOf("--cases") + 1]), steps, auth, invariant };
    const failed = { file, suite, sources, options, when: Date.now() };
    const earlier = this.seeds.filter((it) => isSameSuite(it, failed) && it.options.seed !== seed);
    const others = this.seeds.filter((it) => !isSameSuite(it, failed));
    this.seeds = [failed, ...earlier.slice(0, MOST_SEEDS_A_SUITE - 1), ...others];
    void this.store.update(SEEDS, this.seeds);
  }
}
