// The order of a search, which makes its result the same on any number of workers.
import type { Corpus } from "../guide/corpus.js";
import type { KnownFeedback } from "../guide/feedback-collector.js";
import type { CasePlan } from "../guide/script.js";
import { emptyTally, mergeTally, type Sighting, type Tally, timesEnded } from "./tally.js";

/** What earlier rounds teach a case. With the seed and its index, it is all that a case depends on. */
export interface Lessons {
  /** The identities of violations that are already found. */
  readonly found: readonly string[];
  /** Handlers that mostly run out of budget, which takes thousands of times as long as an ordinary call. */
  readonly costly: readonly string[];
  /** How often each kind of slow probe has been wanted. */
  readonly probes?: ReadonlyMap<number, number>;
  /** The invariants that have a finding. */
  readonly fruitful?: readonly string[];
  /** By case, for those that begin from the corpus. */
  readonly plans: ReadonlyMap<number, CasePlan>;
}

export const NO_LESSONS: Lessons = { found: [], costly: [], plans: new Map() };

export interface Batch {
  readonly first: number;
  readonly count: number;
  readonly lessons: Lessons;
  /** Undefined when the search is not guided. */
  readonly knownFeedback: KnownFeedback | undefined;
}

export interface Discovery {
  readonly sighting: Sighting;
  readonly lessons: Lessons;
}

interface PlayedBatch {
  readonly batch: Batch;
  readonly tally: Tally;
}

const SMALLEST_ROUND = 8;
const LARGEST_ROUND = 512;
/** Guidance gets one step deeper every other round, so its rounds stay small for longer. */
const GUIDED_CASES_TO_A_ROUND = 32;

const endOf = (batch: Batch | undefined): number => (batch ? batch.first + batch.count : 0);

/**
 * Hands out cases and merges their tallies in case order. A round learns from all but the round just before it, so
 * that no worker waits at the end of one.
 */
export class Rounds {
  /** The tally of an unbroken run of cases from the first. */
  readonly total = emptyTally();
  private readonly finished = new Map<number, PlayedBatch>();
  private readonly abandoned: PlayedBatch[] = [];
  /** The rounds that are planned and not yet merged, each as one batch. */
  private readonly planned: Batch[] = [];
  private handedOut = 0;

  /** @param corpus Undefined when the search is not guided. */
  constructor(
    start: Tally,
    private readonly cases: number,
    private readonly corpus?: Corpus,
  ) {
    this.merge(start);
    this.planRound();
    this.planRound();
  }

  get remaining(): number {
    return this.cases - this.handedOut;
  }

  /** Up to `most` cases, or nothing when there are no more or the next must wait for its lessons. */
  take(most: number): Batch | undefined {
    const first = this.handedOut;
    const round = this.planned.find((it) => first < endOf(it));
    if (!round || this.remaining === 0) return undefined;
    const count = Math.min(most, this.remaining, endOf(round) - first);
    this.handedOut += count;
    const plans = new Map([...round.lessons.plans].filter(([index]) => index >= first && index < first + count));
    return { ...round, first, count, lessons: { ...round.lessons, plans } };
  }

  /** Returns the violations whose lowest failing case is now known. */
  finish(batch: Batch, tally: Tally): Discovery[] {
    this.finished.set(batch.first, { batch, tally });
    const discoveries: Discovery[] = [];
    for (;;) {
      const next = this.finished.get(this.total.cases);
      if (!next) break;
      const { first, lessons } = next.batch;
      this.finished.delete(first);
      discoveries.push(...this.merge(next.tally).map((sighting) => ({ sighting, lessons })));
      if (this.total.cases === endOf(this.planned[0])) {
        this.planRound();
        this.planned.shift();
      }
    }
    return discoveries;
  }

  /** Keeps a batch that was cut short, for `salvage`. Its counts are left out, as they belong to no whole case. */
  abandon(batch: Batch, tally: Tally): void {
    this.abandoned.push({ batch, tally });
  }

  /** After an interruption: the violations that were seen beyond the unbroken run of cases. */
  salvage(): Discovery[] {
    const stranded = [...this.finished.values(), ...this.abandoned.splice(0)];
    stranded.sort((left, right) => left.batch.first - right.batch.first);
    this.finished.clear();
    return stranded.flatMap(({ batch: { lessons }, tally: { sightings } }) =>
      mergeTally(this.total, { ...emptyTally(), sightings }).map((sighting) => ({ sighting, lessons })),
    );
  }

  private merge(tally: Tally): Sighting[] {
    this.corpus?.absorb(tally.feedback);
    return mergeTally(this.total, tally);
  }

  /** Early rounds are small, so that their lessons come soon. Later ones are large, so that many workers stay busy. */
  private planRound(): void {
    const { total, corpus } = this;
    const first = endOf(this.planned.at(-1));
    const wanted = corpus ? Math.floor(first / GUIDED_CASES_TO_A_ROUND) : first;
    const count = Math.min(Math.max(wanted, SMALLEST_ROUND), LARGEST_ROUND);
    const { plans = NO_LESSONS.plans, knownFeedback } = corpus?.plan(first, count, total) ?? {};
    const costly = [...total.handlers].filter(([, handler]) => timesEnded(handler, "over_limit") * 2 > handler.calls);
    const findings = [...total.sightings.values()].filter(({ violation }) => !violation.warning);
    const lessons = {
      found: [...total.sightings.keys()],
      costly: costly.map(([name]) => name),
      probes: new Map(total.probes),
      fruitful: findings.map(({ violation }) => violation.source),
      plans,
    };
    this.planned.push({ first, count, lessons, knownFeedback });
  }
}
