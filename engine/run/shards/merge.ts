import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { mergeEdges } from "../../core/search/call-graph.js";
import { total } from "../../core/values/arithmetic.js";
import { SuiteError } from "../../core/errors.js";
import { validate } from "../../core/validate.js";
import type { Replay, Report, ShardReport } from "../../protocol/report.js";
import { CorpusShelf, scriptsFrom } from "../corpus-shelf.js";
import { failingOn, type FailOnOption, failOnOption } from "../fail-on.js";
import { asWritten } from "../open-suite.js";
import { reportsIn } from "../read-reports.js";
import { groupsOf, mergeCoverage, mergeGuidance, mergeHandlers, mergeOptima, mergeTiming } from "./merge-figures.js";
import { mergeVerdicts } from "./merge-verdict.js";

export interface MergeOptions extends FailOnOption {
  /** A folder in which to store the shards' corpora as one. */
  readonly corpus?: string;
}

export interface NamedReport {
  /** What a message calls it. */
  readonly from: string;
  readonly report: Report;
}

type Shards = readonly [ShardReport, ...ShardReport[]];

/** What the shards of one run have in common, under the words for it. */
const SHARED: Readonly<Record<string, (report: ShardReport) => unknown>> = {
  "the number of shards": ({ shard }) => shard.of,
  "the version of Squall": ({ version }) => version,
  "their Wasm": ({ wasm }) => wasm.map(({ hash }) => hash),
  "their settings": ({ settings }) => settings,
  "their flags": ({ repeat }) =>
    repeat.filter((word, at) => ![word, repeat[at - 1]].some((it) => /^--(seed|cases|corpus|fail-on)$/.test(it ?? ""))),
  "their handlers or invariants": ({ handlers, invariants }) =>
    [handlers, invariants].map((all) => all.map(({ name }) => name)),
  "their set-up": ({ addresses, setup }) => [
    addresses,
    setup.actions.length,
    setup.origins?.map(({ ledger }) => ledger),
  ],
  "their suite's source": ({ shard }) => shard.source,
};

function shardsOf(group: readonly NamedReport[]): Shards {
  const sorted = group
    .map(({ from, report }) => {
      if (report.shard) return { from, report: report as ShardReport };
      throw new SuiteError(`${from} is not a shard's report. Write each with \`--shard K/N --json FILE\`.`, null);
    })
    .sort((left, right) => left.report.shard.index - right.report.shard.index);
  sorted.reduce((earlier, later) => {
    const both = `${earlier.from} and ${later.from}`;
    const { suite, shard } = later.report;
    for (const [what, read] of Object.entries(SHARED)) {
      if (!isDeepStrictEqual(read(earlier.report), read(later.report)))
        throw new SuiteError(`${both} are not shards of one run of suite "${suite}": they differ in ${what}`, null);
    }
    if (earlier.report.shard.index === shard.index)
      throw new SuiteError(`${both} are both shard ${shard.index} of suite "${suite}"`, null);
    return later;
  });
  return sorted.map(({ report }) => report) as unknown as Shards;
}

/** Each shard lists its rarest first, and a corpus keeps only so many, so they take turns. */
function sequencesOf(shards: Shards): unknown[] {
  const ranked = shards.flatMap(({ shard }) => (shard.corpus ?? []).map((sequence, rank) => ({ sequence, rank })));
  ranked.sort((left, right) => left.rank - right.rank);
  return groupsOf(ranked, ({ sequence }) => sequence).map(([{ sequence }]) => sequence);
}

/** Shards may differ on a saved file, as when the Wasm is stale on one machine. */
const worstReplay = (copies: readonly [Replay, ...Replay[]]): Replay =>
  copies.find(({ status }) => status === "violated") ?? copies.find(({ status }) => status === "stale") ?? copies[0];

function mergeSuite(shards: Shards): Report {
  const { of } = shards[0].shard;
  const missing = Array.from({ length: of }, (_, at) => at + 1).filter(
    (index) => !shards.some(({ shard }) => shard.index === index),
  );
  const verdict = mergeVerdicts(shards, mergeHandlers(shards), missing);
  const callGraph = mergeEdges(shards.flatMap(({ call_graph }) => call_graph ?? []));
  // Its seed and its command repeat the first finding.
  const leader = shards.find(({ shard }) => shard.index === verdict.findings[0]?.shard) ?? shards[0];
  return asWritten({
    ...leader,
    ...verdict,
    cases_run: total(shards.map(({ cases_run }) => cases_run)),
    steps_run: total(shards.map(({ steps_run }) => steps_run)),
    optima: mergeOptima(shards),
    guidance: mergeGuidance(shards, sequencesOf(shards).length),
    coverage: mergeCoverage(shards),
    call_graph: callGraph.length > 0 ? callGraph : undefined,
    replays: groupsOf(
      [leader, ...shards].flatMap(({ replays }) => replays),
      ({ file }) => file,
    ).map(worstReplay),
    shard: undefined,
    merged: {
      of,
      shards: shards.map(({ shard: { index }, outcome: { status }, seed, cases_run, steps_run, repeat }) => ({
        index,
        status,
        seed,
        cases_run,
        steps_run,
        repeat,
      })),
    },
    timing: mergeTiming(shards),
  });
}

/** What some shards could not run. An error that they all met is told of once. */
function notRunIn(all: readonly NamedReport[]): Report[] {
  const notRun = all.filter(({ report }) => report.not_run);
  return groupsOf(notRun, ({ report }) => [report.file, report.suite, report.doubts]).map((alike) => {
    const [{ report }] = alike;
    const where = alike.map(({ from }) => from).join(", ");
    return { ...report, doubts: report.doubts.map((it) => ({ ...it, message: `${it.message} (from ${where})` })) };
  });
}

/** Gives the reports, and then `store`, so that a corpus that cannot be written need not cost them. */
export function mergeNamed(
  all: readonly NamedReport[],
  { failOn }: FailOnOption,
): { readonly reports: Report[]; store(folder: string): void } {
  const ran = all.filter(({ report }) => !report.not_run);
  const suites = groupsOf(ran, ({ report }) => [report.file, report.suite]).map(shardsOf);
  const merged = suites.map((shards) =>
    failingOn(mergeSuite(shards), failOn ?? shards.find(({ fail_on }) => fail_on)?.fail_on),
  );
  return {
    reports: [...merged, ...notRunIn(all)],
    store(folder) {
      if (folder.endsWith(".json"))
        throw new SuiteError(`${folder} is no folder, so a corpus cannot be stored there`, null);
      for (const shards of suites.filter(([{ guidance }]) => guidance))
        new CorpusShelf(folder, shards[0]).write(scriptsFrom(sequencesOf(shards), shards[0].suite));
    },
  };
}

/**
 * Gives one report for each suite that some shards ran. With a shard missing, it is inconclusive at best.
 * @throws SuiteError if they are not shards of one run, or if one is there twice.
 */
export function merge(shards: readonly Report[], options: MergeOptions = {}): Report[] {
  const { corpus, failOn } = validate(
    z.strictObject({ corpus: z.string().min(1, "expected a folder").optional(), failOn: failOnOption }),
    options,
    "merge",
  );
  const given = validate(z.array(z.unknown()).min(1, "expected the shards' reports"), shards, "merge");
  const merged = mergeNamed(
    given.flatMap((json, at) =>
      reportsIn(json, `report ${at + 1}`).map((report) => ({ from: `report ${at + 1}`, report })),
    ),
    { failOn },
  );
  if (corpus !== undefined) merged.store(corpus);
  return merged.reports;
}
