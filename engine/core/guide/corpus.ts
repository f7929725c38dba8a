import type { Random } from "fast-check";
import { fraction, inWeightedOrder, randomFrom } from "../values/random.js";
import { type Tally, timesEnded } from "../search/tally.js";
import { type Feature, isBlock, type KnownCosts, knownFrom } from "./features.js";
import { RANK, type Rank } from "./leads.js";
import type { KnownFeedback } from "./feedback-collector.js";
import type { CasePlan, Script } from "./script.js";
import type { Feedback, Lead } from "./feedback.js";
import { vary } from "./variations.js";

const MOST_ENTRIES = 1024;
const MOST_FEATURES = 1 << 15;
const MOST_LEADS = 512;
/** So many cases in four owe nothing to the corpus, while coverage is growing and once it has stopped. */
const FRESH_CASES = { growing: 1, settled: 2 };
/** How much of the rest the leads of each rank may take. */
const SHARE_OF_LEADS = [3 / 4, 1 / 3, 1 / 6] as const;
/** How many planned cases go on with the handlers that seldom succeed. */
const SHARE_OF_FAVOUR = 3 / 4;
const CASES_TO_SETTLE = 256;
const TRACE_ONE_IN = { least: 16, most: 64 };

interface Entry {
  readonly script: Script;
  /** Those that nothing else has reached for less. */
  readonly features: Set<Feature>;
  picks: number;
}

/** The sequences that are worth going on from. It takes in surveys in case order, and plans the cases to come. */
export class Corpus {
  /** As `Feedback` has them. */
  readonly called = new Set<string | number>();
  /** How often a block has been reached for the first time, and the case in which one last was. */
  readonly growth = { times: 0, lastCase: 0 };
  /** For each block, the case that first reached it. */
  readonly firstCases = new Map<Feature, number>();
  private readonly costs = new Map<Feature, number>();
  private readonly hits = new Map<Feature, number>();
  private readonly guards = new Map<Feature, Script>();
  private readonly owners = new Map<Feature, Entry>();
  private readonly entries = new Set<Entry>();
  private readonly leads: Record<Rank, Lead[]> = [[], [], []];
  /** The first that were queued, whether or not they have been played. */
  private readonly firstLeads: Script[] = [];
  private readonly queued = new Set<Feature>();
  /** The case that each stored sequence has been given. */
  private readonly storedCases: number[] = [];
  private known: KnownCosts | undefined;
  /** The first case of the last round that was planned just after a new block had been reached. */
  private grewAt = 0;
  private hasGrown = false;

  /**
   * @param stored What an earlier run kept. It counts for nothing until it has been played again.
   * @param sequences How many of the first cases the suite gives. They take no plan.
   */
  constructor(
    private readonly seed: number,
    private readonly stored: readonly Script[] = [],
    private readonly sequences = 0,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  has(feature: Feature): boolean {
    return this.costs.has(feature) || this.guards.has(feature);
  }

  /** The sequences to store, the rarest first. */
  scripts(casesRun: number): Script[] {
    const unplayed = this.stored.filter((_, at) => (this.storedCases[at] ?? Infinity) >= casesRun);
    // They go first, or short runs would push out what a long one found.
    return [...unplayed, ...this.ranked().map(({ script }) => script)];
  }

  /** The sequences that reach each feature, those that a guard refused, and those that try a compared number. */
  kept(): Record<"reaching" | "refused" | "leads", readonly Script[]> {
    const refused = [...this.guards.values()].filter((script) => script.length > 0);
    return { reaching: this.ranked().map(({ script }) => script), refused, leads: this.firstLeads };
  }

  absorb({ candidates, leads, hits, guards, called }: Feedback): void {
    for (const it of called) this.called.add(it);
    for (const [guard, script] of guards) if (!this.guards.has(guard)) this.guards.set(guard, script);
    for (const lead of leads) {
      const { key, rank, script } = lead;
      const queue = this.leads[rank];
      if (this.queued.has(key) || queue.length >= MOST_LEADS) continue;
      this.queued.add(key);
      queue.push(lead);
      if (rank !== RANK.sum && this.firstLeads.length < MOST_LEADS) this.firstLeads.push(script);
    }
    for (const { script, costs, case: lastCase } of candidates) {
      const fresh = [...costs.keys()].filter((feature) => isBlock(feature) && !this.costs.has(feature));
      for (const block of fresh) this.firstCases.set(block, lastCase);
      if (fresh.length > 0) Object.assign(this.growth, { times: this.growth.times + 1, lastCase });
      const entry: Entry = { script, features: new Set(), picks: 0 };
      for (const [feature, cost] of costs) this.offer(entry, feature, cost);
      if (entry.features.size > 0) this.entries.add(entry);
    }
    for (const [feature, count] of hits) {
      if (this.costs.has(feature)) this.hits.set(feature, (this.hits.get(feature) ?? 0) + count);
    }
  }

  /** For one round. A case with no plan is drawn as it would be without guidance. */
  plan(
    first: number,
    count: number,
    total: Tally,
  ): { readonly knownFeedback: KnownFeedback; readonly plans: Map<number, CasePlan> } {
    if (this.hasGrown) {
      this.grewAt = first;
      this.hasGrown = false;
    }
    for (const entry of this.ranked().slice(MOST_ENTRIES)) this.entries.delete(entry);
    const random = randomFrom(this.seed, -2, first);
    const idle = first - this.grewAt;
    const entries = [...this.entries];
    const rarities = entries.map((entry) => this.timesReached(entry));
    const weights = entries.map(({ picks }, at) => weightOf((rarities[at] as number) + picks));
    const choose = (): Script => {
      const [at = 0] = inWeightedOrder([...entries.keys()], weights, random);
      const entry = entries[at] as Entry;
      weights[at] = weightOf((rarities[at] as number) + ++entry.picks);
      return entry.script;
    };
    const planOne = (index: number): CasePlan | undefined => {
      if (random.nextInt(1, 4) <= FRESH_CASES[idle < CASES_TO_SETTLE ? "growing" : "settled"]) return undefined;
      return this.nextInLine(index, random) ?? (entries.length > 0 ? vary(choose(), random, choose) : undefined);
    };
    const knownFeedback = {
      known: (this.known ??= knownFrom(this.costs, this.isFull)),
      traceOneIn: Math.min(Math.max(idle >> 2, TRACE_ONE_IN.least), TRACE_ONE_IN.most),
      epoch: Math.floor(Math.log2(1 + (first >> 6))),
    };
    const favour = favourOf(total);
    const plans = new Map<number, CasePlan>();
    for (let index = Math.max(first, this.sequences); index < first + count; index++) {
      const plan = planOne(index);
      if (plan) plans.set(index, fraction(random) < SHARE_OF_FAVOUR ? { ...plan, favour } : plan);
    }
    return { knownFeedback, plans };
  }

  private get isFull(): boolean {
    return this.costs.size >= MOST_FEATURES;
  }

  private nextInLine(index: number, random: Random): CasePlan | undefined {
    const stored = this.stored[this.storedCases.length];
    if (stored) {
      this.storedCases.push(index);
      return { steps: stored, isTrial: false };
    }
    for (const rank of Object.values(RANK)) {
      const lead = fraction(random) < SHARE_OF_LEADS[rank] && this.leads[rank].shift();
      if (lead) return { steps: lead.script, isTrial: true, known: lead.edited };
    }
    return undefined;
  }

  private offer(entry: Entry, feature: Feature, cost: number): void {
    const least = this.costs.get(feature) ?? (this.isFull && !isBlock(feature) ? 0 : Infinity);
    if (cost >= least) return;
    this.costs.set(feature, cost);
    this.known = undefined;
    this.hasGrown ||= least === Infinity && isBlock(feature);
    const former = this.owners.get(feature);
    if (former?.features.delete(feature) && former.features.size === 0) this.entries.delete(former);
    this.owners.delete(feature);
    if (cost === 0 || entry.script.length === 0) return;
    this.owners.set(feature, entry);
    entry.features.add(feature);
  }

  /** How often its rarest feature has been reached. */
  private timesReached({ features }: Entry): number {
    let least = Infinity;
    for (const feature of features) least = Math.min(least, this.hits.get(feature) ?? 0);
    return least;
  }

  private ranked(): Entry[] {
    const counted = [...this.entries].map((entry) => ({ entry, times: this.timesReached(entry) }));
    return counted.sort((left, right) => left.times - right.times).map(({ entry }) => entry);
  }
}

/** A state that is seldom reached is the place to try the handlers that seldom succeed. */
function favourOf({ handlers }: Tally): Map<string, number> {
  return new Map([...handlers].map(([name, counts]) => [name, 4 / Math.sqrt(16 + timesEnded(counts, "success"))]));
}

/** What chance reaches often needs no help. */
const weightOf = (timesReached: number): number => 1 / (4 + timesReached) ** 2;
