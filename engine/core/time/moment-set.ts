// Distinct numbers in order, of which a case adds and removes a few. Nothing but making one looks at them all.

/** Those of a set that lie in some range. */
export interface MomentsAhead {
  readonly count: number;
  /** Infinite if there is none. */
  readonly nearest: number;
  at(index: number): number;
}

export class MomentSet {
  /** How many places hold each. */
  private readonly counts = new Map<number, number>();
  private readonly sorted: Float64Array;

  constructor(moments: Iterable<number>) {
    for (const moment of moments) this.counts.set(moment, (this.counts.get(moment) ?? 0) + 1);
    this.sorted = Float64Array.from(this.counts.keys()).sort();
  }

  /** @param changes How many more places, or fewer, now hold each moment. */
  between(least: number, most: number, changes: ReadonlyMap<number, number>): MomentsAhead {
    const added: number[] = [];
    const removed: number[] = [];
    for (const [moment, change] of changes) {
      if (moment < least || moment > most) continue;
      const before = this.counts.get(moment) ?? 0;
      if (before === 0 && change > 0) added.push(moment);
      if (before > 0 && before + change <= 0) removed.push(this.firstFrom(moment));
    }
    added.sort((left, right) => left - right);
    removed.sort((left, right) => left - right);
    const first = this.firstFrom(least);
    const remaining = this.firstFrom(most + 1) - first - removed.length;
    const remainingAt = (index: number): number =>
      this.sorted[removed.reduce((place, gone) => (gone <= place ? place + 1 : place), first + index)] as number;
    return {
      count: remaining + added.length,
      nearest: Math.min(remaining > 0 ? remainingAt(0) : Infinity, added[0] ?? Infinity),
      at: (index) => (index < remaining ? remainingAt(index) : (added[index - remaining] as number)),
    };
  }

  /** The place of the first that is no less than this. */
  private firstFrom(moment: number): number {
    let low = 0;
    let high = this.sorted.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.sorted[middle] as number) < moment) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
