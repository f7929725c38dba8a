import { messageOf } from "../core/errors.js";
import { Corpus } from "../core/guide/corpus.js";
import { coverageOf, gapsOf, growthOf, reachedIn } from "../core/guide/coverage.js";
import type { Outline } from "../core/suite/outline.js";
import type { Tally } from "../core/search/tally.js";
import type { Chart } from "../core/chain/tracer.js";
import { total } from "../core/values/arithmetic.js";
import type { Progress, RunEvent } from "../protocol/events.js";
import type { Report, ShardPart } from "../protocol/report.js";
import { CorpusShelf, sequencesFrom, type StoredCorpus } from "./corpus-shelf.js";
import type { SuiteJob } from "./open-suite.js";
import type { Pool } from "./pool.js";
import type { Feature } from "../core/guide/features.js";

type Reaches = (feature: Feature) => boolean;

/** The parent's part in guiding one suite: the corpus, its file, and what the report says of them. */
export class Guidance {
  readonly stored: StoredCorpus | undefined;
  readonly corpus: Corpus;
  private latest: Record<"times" | "reached" | "blocks" | "at", number> | undefined;

  private constructor(
    seed: number,
    { sequences }: Outline,
    private readonly shelf: CorpusShelf | undefined,
    private readonly charts: readonly Chart[],
  ) {
    this.stored = shelf?.read();
    this.corpus = new Corpus(seed, this.stored?.scripts, sequences);
  }

  /** The charts are fetched now, since an interruption may leave no worker to ask. */
  static async begin(
    job: SuiteJob,
    outline: Outline,
    seed: number,
    { pool, corpus }: { readonly pool: Pool; readonly corpus: string | undefined },
  ): Promise<Guidance | undefined> {
    if (!outline.guide) return undefined;
    const shelf =
      corpus === undefined ? undefined : new CorpusShelf(corpus, { file: job.target.file, suite: job.suite });
    return new Guidance(seed, outline, shelf, await pool.first.ask("chart", {}));
  }

  /** @param earlier For each earlier suite of the same contracts: whether it reached a feature. */
  describe(
    { replayed, known, traces, cases }: Tally,
    earlier: readonly Reaches[] = [],
  ): Pick<Report, "guidance" | "coverage"> {
    const { corpus, stored, charts } = this;
    const own: Reaches = (feature) => corpus.has(feature);
    const withEarlier = (chart: Chart): number | undefined =>
      earlier.length > 0
        ? coverageOf(chart, (feature) => [own, ...earlier].some((it) => it(feature))).reached
        : undefined;
    return {
      guidance: {
        sequences: corpus.size,
        steps_replayed: replayed,
        steps_known: known,
        calls_traced: traces,
        last_growth: { case: corpus.growth.lastCase, of: cases },
        growth: growthOf(charts, corpus.firstCases),
        corpus: stored && { file: stored.file, hash: stored.hash, sequences: stored.scripts.length },
      },
      coverage: charts.map((chart) => ({
        ...coverageOf(chart, own),
        ...gapsOf(chart, own, corpus.called),
        reached_with_earlier: withEarlier(chart),
      })),
    };
  }

  /** For progress. It is worked out again only when a new block has been reached. */
  get coverage(): Progress["coverage"] {
    const { times } = this.corpus.growth;
    if (times !== this.latest?.times) {
      const all = this.charts.map((chart) => coverageOf(chart, (feature) => this.corpus.has(feature)));
      const reached = total(all.map((it) => it.reached));
      const blocks = total(all.map((it) => it.blocks));
      this.latest = { times, reached, blocks, at: performance.now() };
    }
    const { reached, blocks, at } = this.latest;
    return blocks > 0 ? { reached, blocks, secondsSinceGrowth: (performance.now() - at) / 1000 } : undefined;
  }

  describeShard({ cases }: Tally): Pick<ShardPart, "reached" | "corpus"> {
    const { corpus, charts } = this;
    return {
      reached: charts.map((chart) => reachedIn(chart, (feature) => corpus.has(feature))),
      corpus: sequencesFrom(corpus.scripts(cases)),
    };
  }

  /** A full disk must not cost the run its report. */
  store({ cases }: Tally, emit: (event: RunEvent) => void): void {
    try {
      this.shelf?.write(this.corpus.scripts(cases));
    } catch (error) {
      emit({ type: "output", text: `The corpus was not stored: ${messageOf(error)}\n` });
    }
  }
}
