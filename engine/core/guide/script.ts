// A step is remembered as the random choices that made it, and never as its values. Whatever is done to the choices,
// they pass through the suite's own `advance` and `args` again, and so can only give what those could have drawn.
// A step of a start is remembered by its place there.
import { Random } from "fast-check";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

export type Whole = number | bigint;

export interface RandomChoice<T extends Whole = Whole> {
  readonly min: T;
  readonly max: T;
  readonly value: T;
}

export const valuesOf = (choices: readonly RandomChoice[]): Whole[] => choices.map(({ value }) => value);

/** fast-check leans to small and extreme values in one draw out of this many. */
export const BIASES = [2, 4, 16] as const;

/** A step of one of the suite's starts, whose gap and arguments are given there. */
export interface GivenStep {
  readonly start: string;
  readonly step: number;
  /** Which of its values is drawn again, counting round from 1. With 0, all are. */
  readonly redrawn?: number;
}

export interface ScriptedStep {
  readonly handler: string;
  readonly actor: string;
  readonly bias: number;
  readonly gap: readonly Whole[];
  readonly args: readonly Whole[];
  /** If that start is gone, the step is drawn like any other. */
  readonly given?: GivenStep;
}

export type Script = readonly ScriptedStep[];

/** How a case begins. A hole is a step that is left to chance, as are those after the last. */
export interface CasePlan {
  readonly steps: readonly (ScriptedStep | undefined)[];
  /** Whether it only tests a guess, so that its last step is traced and few follow. */
  readonly isTrial: boolean;
  /** How many of its first steps are just as an earlier case of this run took them. */
  readonly known?: number;
  /** How much to favour each handler after that, by name. Without it the case has a taste of its own. */
  readonly favour?: ReadonlyMap<string, number>;
}

const UNUSED = xoroshiro128plusFromState([1, 1, 1, 1]);

/** Makes the given choices, each pulled into the range that is asked for, and then those of `source`. */
export class ScriptedRandom extends Random {
  /** The actions that the drawn arguments select, in any words. Guidance keeps a sequence for each that succeeds. */
  readonly selections: string[] = [];

  constructor(
    private readonly source: Random,
    private readonly script: readonly Whole[] = [],
    readonly made: RandomChoice[] = [],
  ) {
    super(UNUSED);
  }

  /** Whether the given choices have just run out. */
  get isAtEndOfScript(): boolean {
    return this.script.length > 0 && this.made.length === this.script.length;
  }

  override clone(): ScriptedRandom {
    return new ScriptedRandom(this.source.clone(), this.script, [...this.made]);
  }

  override next(bits: number): number {
    return this.nextInt(0, (1 << bits) - 1);
  }

  override nextBoolean(): boolean {
    return this.nextInt(0, 1) === 1;
  }

  override nextInt(min = -(2 ** 31), max = 2 ** 31 - 1): number {
    return this.scripted(min, max) ?? this.note(min, max, this.source.nextInt(min, max));
  }

  override nextBigInt(min: bigint, max: bigint): bigint {
    return this.scripted(min, max) ?? this.note(min, max, this.source.nextBigInt(min, max));
  }

  /** One choice that `pick` makes out of several, for a generator that can give any value in its range. */
  choose(min: bigint, max: bigint, pick: (source: Random) => bigint): bigint {
    return this.scripted(min, max) ?? this.note(min, max, pick(this.source));
  }

  private scripted<T extends Whole>(min: T, max: T): T | undefined {
    const value = this.script[this.made.length] as T;
    if (typeof value !== typeof min) return undefined;
    return this.note(min, max, value < min ? min : value > max ? max : value);
  }

  private note<T extends Whole>(min: T, max: T, value: T): T {
    this.made.push({ min, max, value });
    return value;
  }
}
