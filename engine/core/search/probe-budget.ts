// How often an invariant's slow probes run. One that has shown nothing many times runs less, and leaves time for new steps.
import type { Random } from "fast-check";
import { featureOf } from "../guide/features.js";
import type { Invariant } from "../suite/suite.js";
import { fraction } from "../values/random.js";
import type { Lessons } from "./rounds.js";
import type { Tally } from "./tally.js";

/** A probe of one kind runs every time until it has been wanted so often. After that its chance falls as the count grows. */
const ALWAYS_RUN = 3;
const LEAST_CHANCE = 1 / 16;

/** For one case. It goes by the lessons and the case's own counts, so it is the same on any worker. */
export class ProbeBudget {
  private readonly wanted = new Map<number, number>();

  constructor(
    private readonly lessons: Lessons,
    private readonly tally: Tally,
    private readonly random: Random,
  ) {}

  isDue({ name }: Invariant, kind: string): boolean {
    const { lessons, tally, wanted } = this;
    const key = featureOf(name, kind);
    const inCase = (wanted.get(key) ?? 0) + 1;
    wanted.set(key, inCase);
    tally.probes.set(key, (tally.probes.get(key) ?? 0) + 1);
    // Where a contract has one fault of a kind, it is likely to have more.
    if (lessons.fruitful?.includes(name)) return true;
    const times = inCase + (lessons.probes?.get(key) ?? 0);
    return times <= ALWAYS_RUN || fraction(this.random) < Math.max(ALWAYS_RUN / times, LEAST_CHANCE);
  }
}
