// One mutation report from those of a run's shards.
import { SuiteError } from "../../core/errors.js";
import { isRecord } from "../../core/values/plain-data.js";
import { isSameViolation } from "../../core/verdict/judgement.js";
import { parseStored } from "../../io/stored-json.js";
import { MUTATION_FORMAT, type MutationReport, mutationSchema } from "../../protocol/mutation.js";
import { asWritten } from "../open-suite.js";
import { withScores } from "./scores.js";

const KIND = { format: MUTATION_FORMAT, noun: "mutation report", schema: mutationSchema };

export const isMutationJson = (json: unknown): boolean =>
  isRecord(json) && typeof json.format === "string" && json.format.startsWith("squall-mutation-");

export const mutationIn = (json: unknown, file: string): MutationReport => parseStored(json, file, KIND);

export interface NamedShard {
  /** What to call it in a message. */
  readonly from: string;
  readonly report: MutationReport;
}

function requireOneRun(shards: readonly NamedShard[], first: NamedShard): void {
  const fail = (message: string): never => {
    throw new SuiteError(message, null);
  };
  for (const {
    from,
    report: { shard },
  } of shards) {
    if (!shard) return fail(`${from} is not a shard's report: it was made without --shard`);
    if (shard.of !== first.report.shard?.of || shard.basis !== first.report.shard.basis)
      fail(`${from} and ${first.from} are not of one run: their code, suites, options or version of Squall differ`);
    const twin = shards.find((it) => it.report.shard?.index === shard.index) as NamedShard;
    if (twin.from !== from) fail(`${twin.from} and ${from} are both shard ${shard.index} of ${shard.of}`);
  }
}

export function mergeNamedMutations(shards: readonly NamedShard[]): MutationReport {
  const [first] = shards;
  if (!first) throw new SuiteError("there is no report to merge", null);
  requireOneRun(shards, first);
  const reports = shards
    .map(({ report }) => report)
    .sort((left, right) => (left.shard?.index ?? 0) - (right.shard?.index ?? 0));
  const of = first.report.shard?.of ?? 1;
  const missing = Array.from({ length: of }, (_, at) => at + 1).filter(
    (index) => !reports.some(({ shard }) => shard?.index === index),
  );
  // The shards took the mutants in turn.
  const rounds = Math.max(...reports.map(({ mutants }) => mutants.length));
  const mutants = Array.from({ length: rounds }, (_, round) => reports.flatMap((it) => it.mutants[round] ?? [])).flat();
  const violations = reports.flatMap((it) => it.violations);
  return withScores({
    ...first.report,
    mutants,
    violations: violations.filter((it, at) => violations.findIndex((other) => isSameViolation(it, other)) === at),
    incomplete:
      missing.length > 0
        ? `no report is of shard ${missing.join(", ")} of ${of}`
        : reports.find((it) => it.incomplete)?.incomplete,
    shard: undefined,
    timing: {
      seconds: Math.max(...reports.map(({ timing }) => timing.seconds)),
      workers: reports.reduce((sum, { timing }) => sum + timing.workers, 0),
    },
  });
}

/**
 * Makes one report of those that `mutate` gave for each `shard` of a run.
 * @throws SuiteError if they are not of one run.
 */
export const mergeMutations = (reports: readonly MutationReport[]): MutationReport =>
  asWritten(
    mergeNamedMutations(
      reports.map((json, at) => ({ from: `report ${at + 1}`, report: mutationIn(json, `report ${at + 1}`) })),
    ),
  );
