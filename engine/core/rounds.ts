// The order of a search, which makes its result the same on any number of workers.
import { emptyTally, mergeTally, type Sighting, type Tally, timesEnded } from "./tally.js";

/** What earlier rounds teach a case. With the seed and its index, it is all that a case depends on. */
export interface Lessons {
  /** The identities of violations that are already found. */
  readonly found: readonly string[];
  /** Handlers that mostly run out of budget, which takes thousands of times as long as an ordinary call. */
  readonly costly: readonly string[];
}

export interface Batch {
  readonly first: number;
  readonly count: number;
  readonly lessons: Lessons;
}

export interface Discovery {
  readonly sighting: Sighting;
  readonly lessons: Lessons;
}

interface Played {
  readonly batch: Batch;
  readonly tally: Tally;
}

const SMALLEST_ROUND = 8;
const LARGEST_ROUND = 512;

/** Early rounds are small, so that their lessons come soon. Later ones are large, so that many workers stay busy. */
const roundSize = (round: number): number => Math.min(SMALLEST_ROUND * 2 ** Math.max(0, round - 1), LARGEST_ROUND);

function lessonsOf(tally: Tally): Lessons {
  const costly = [...tally.handlers].filter(([, handler]) => timesEnded(handler, "over_limit") * 2 > handler.calls);
  return { found: [...tally.sightings.keys()], costly: costly.map(([name]) => name) };
}

/**
 * Hands out cases and merges their tallies in case order. A round learns from all but the round just before it, so
 * that no worker waits at the end of one.
 */
export class Rounds {
  /** The tally of an unbroken run of cases from the first. */
  readonly total = emptyTally();
  private readonly finished = new Map<number, Played>();
  private readonly abandoned: Played[] = [];
  /** The lessons of the round being handed out, and of any later ones that are settled. */
  private readonly lessons: Lessons[];
  private readonly handedOut = { cases: 0, round: 0, end: roundSize(0) };
  private readonly merged = { round: 0, end: roundSize(0) };

  constructor(
    start: Tally,
    private readonly cases: number,
  ) {
    mergeTally(this.total, start);
    this.lessons = [lessonsOf(this.total), lessonsOf(this.total)];
  }

  get remaining(): number {
    return this.cases - this.handedOut.cases;
  }

  /** Up to `most` cases, or nothing when there are no more or the next must wait for its lessons. */
  take(most: number): Batch | undefined {
    const { handedOut } = this;
    const [lessons] = this.lessons;
    if (!lessons || this.remaining === 0) return undefined;
    const batch = {
      first: handedOut.cases,
      count: Math.min(most, this.remaining, handedOut.end - handedOut.cases),
      lessons,
    };
    handedOut.cases += batch.count;
    if (handedOut.cases === handedOut.end) {
      handedOut.end += roundSize(++handedOut.round);
      this.lessons.shift();
    }
    return batch;
  }

  /** Returns the violations whose lowest failing case is now known. */
  finish(batch: Batch, tally: Tally): Discovery[] {
    this.finished.set(batch.first, { batch, tally });
    const discoveries: Discovery[] = [];
    for (let next; (next = this.finished.get(this.total.cases));) {
      const { first, lessons } = next.batch;
      this.finished.delete(first);
      discoveries.push(...mergeTally(this.total, next.tally).map((sighting) => ({ sighting, lessons })));
      if (this.total.cases === this.merged.end) {
        this.merged.end += roundSize(++this.merged.round);
        this.lessons.push(lessonsOf(this.total));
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
}
