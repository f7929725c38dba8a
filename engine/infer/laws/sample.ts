// The steps from which laws are learned.
import { isHolding, type Quantity, type StoredPath } from "../../contract/index.js";
import type { Now } from "../../core/chain/chain.js";
import { deltaOf, judgeLaw, type NumberChange, type NumericLaw, type Transition } from "./judge.js";
import { keyOf } from "./paths.js";

/** A quantity that the sample has met. */
export interface Measure {
  readonly quantity: Quantity<string>;
  readonly contract: string;
  /** The nearest field's. A holding has none. */
  readonly name: string;
  /** Whether it is filed under people. */
  readonly isPersonal: boolean;
  /** Whether its type can hold an amount. */
  readonly isWide: boolean;
  /** The most general path to the same numbers. Measures that share one may overlap. */
  readonly shape: string;
}

export type StoredMeasure = Measure & { readonly quantity: StoredPath<string> };

export type Values = ReadonlyMap<string, ReadonlyMap<string, bigint>>;

/** A token among a call's arguments. */
export interface TokenArgument {
  readonly parameter: string;
  /** Whether the contract had stored it before the call, or else did so in it. */
  readonly stored: "before" | "now" | "never";
  /** Whether the call was paid for, and changed the contract's holding of it. */
  readonly isTraded: boolean;
}

export interface SampledCall {
  readonly contract: string;
  readonly function: string;
  readonly isAdmins: boolean;
  readonly tokens: readonly TokenArgument[];
}

const NO_VALUES: ReadonlyMap<string, bigint> = new Map();

// Learning asks for the same few quantities at every step.
const keys = new WeakMap<Quantity<string>, string>();

function knownKeyOf(quantity: Quantity<string>): string {
  const key = keys.get(quantity) ?? keyOf(quantity);
  keys.set(quantity, key);
  return key;
}

export class SampledStep implements Transition {
  /** Tells its function from every other. */
  readonly functionId: string;

  constructor(
    readonly call: SampledCall,
    readonly now: Now,
    readonly changes: ReadonlyMap<string, readonly NumberChange[]>,
    private readonly values: Values,
  ) {
    this.functionId = `${call.contract} ${call.function}`;
  }

  changesOf(quantity: Quantity<string>): readonly NumberChange[] {
    return this.changes.get(knownKeyOf(quantity)) ?? [];
  }

  valuesOf(quantity: Quantity<string>): ReadonlyMap<string, bigint> {
    return this.values.get(knownKeyOf(quantity)) ?? NO_VALUES;
  }
}

export interface Sample {
  /** By their quantities' keys, in the order in which they were met. */
  readonly measures: ReadonlyMap<string, Measure>;
  /** As set-up left them. */
  readonly initial: Values;
  readonly steps: readonly SampledStep[];
}

export interface LawTally {
  readonly kept: readonly SampledStep[];
  readonly broken: readonly SampledStep[];
  /** How many functions kept it, and how many broke it. */
  readonly keepers: number;
  readonly breakers: number;
  /** Whether some function broke it more often than not, as one does that is meant to. */
  readonly isRoutinelyBroken: boolean;
}

const functionsOf = (steps: readonly SampledStep[]): Set<string> => new Set(steps.map(({ functionId }) => functionId));

export function tallyOf(law: NumericLaw, steps: readonly SampledStep[]): LawTally {
  const kept: SampledStep[] = [];
  const broken: SampledStep[] = [];
  const learned = { ...law, held: 0 };
  for (const step of steps) {
    const standing = judgeLaw(learned, step);
    if (standing !== undefined) (standing === "kept" ? kept : broken).push(step);
  }
  const countOf = (some: readonly SampledStep[], id: string): number =>
    some.filter(({ functionId }) => functionId === id).length;
  const breakers = [...functionsOf(broken)];
  const isRoutinelyBroken = breakers.some((id) => 2 * countOf(broken, id) > countOf(steps, id));
  return { kept, broken, keepers: functionsOf(kept).size, breakers: breakers.length, isRoutinelyBroken };
}

const stepsByKey = new WeakMap<Sample, Map<string, SampledStep[]>>();

/** Those that changed any of these. No other has a bearing on a law about them. */
export function stepsChanging(sample: Sample, ...quantities: readonly Quantity<string>[]): SampledStep[] {
  const index = stepsByKey.get(sample) ?? new Map<string, SampledStep[]>();
  stepsByKey.set(sample, index);
  const steps = quantities.flatMap((quantity) => {
    const key = knownKeyOf(quantity);
    if (!index.has(key))
      index.set(
        key,
        sample.steps.filter(({ changes }) => changes.has(key)),
      );
    return index.get(key) ?? [];
  });
  return [...new Set(steps)];
}

/** An admin may sweep, reset or override, and that says nothing of what users can do. */
export const usersStepsChanging = (sample: Sample, ...quantities: readonly Quantity<string>[]): SampledStep[] =>
  stepsChanging(sample, ...quantities).filter(({ call }) => !call.isAdmins);

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export function movesBothWays(quantity: Quantity<string>, steps: readonly SampledStep[]): boolean {
  return steps.some((step) => deltaOf(step, quantity) > 0n) && steps.some((step) => deltaOf(step, quantity) < 0n);
}

/** Those that the step changed. */
export const measuresIn = ({ measures }: Sample, { changes }: SampledStep): Measure[] =>
  [...changes.keys()].flatMap((key) => measures.get(key) ?? []);

export const storedMeasuresOf = ({ measures }: Sample): StoredMeasure[] =>
  [...measures.values()].filter((measure): measure is StoredMeasure => !isHolding(measure.quantity));

export const isMostGeneral = ({ quantity, shape }: Measure): boolean => knownKeyOf(quantity) === shape;
