// Shrinking leaves every amount at its least. This raises them again, for as long as the exploit is worth more.
import type { Impact } from "../../protocol/report.js";
import type { IsKnown } from "../search/playthrough.js";
import type { Step } from "../search/step.js";
import { leavesOf, type Path } from "../shrink/leaves.js";
import { type NumberLeaf, numbersOf, type ShrinkingStep, withDraw, withNumbers } from "../shrink/shrinking-step.js";
import { type Judge, Trials } from "../shrink/trial.js";
import type { Invariant, Suite } from "../suite/suite.js";
import { spell } from "../values/spell.js";
import type { ImpactSource } from "../verdict/exploits.js";
import { isGreaterImpact } from "../verdict/impact.js";
import type { Breach } from "../verdict/judgement.js";
import { messageShape } from "../verdict/message-shape.js";
import { impactOf } from "../search/readings.js";

const FACTORS = [10n ** 8n, 10n ** 4n, 100n, 10n, 2n];
/** Counted in attempts and not in seconds, so that the result is the same on every machine. */
const MOST_ATTEMPTS = 80;

interface Measured {
  readonly steps: readonly ShrinkingStep[];
  readonly impact: Impact;
}

const keysOf = (path: Path): string[] => JSON.parse(path) as string[];

/** An item of a list goes by the list's name. */
const fieldNameOf = (path: Path): string => keysOf(path).findLast((key) => !/^\d+$/.test(key)) ?? "";

/** Gives a function that measures some steps, if they all can be taken and the last still shows the same violation. */
function measurer(
  suite: Suite,
  invariant: Invariant,
  target: Breach,
): (steps: readonly ShrinkingStep[]) => Measured | undefined {
  const shapeOf = ({ violation }: Breach): string => messageShape(violation, suite);
  const judge: Judge<Impact | undefined> = (play) => {
    const result = play.check(invariant);
    const isSame =
      typeof result === "object" && result.identity === target.identity && shapeOf(result) === shapeOf(target);
    return isSame ? impactOf(play, invariant, false) : undefined;
  };
  const isBesideThePoint: IsKnown = (_, subject) => subject !== target.violation.subject;
  const trials = new Trials(suite, judge, (impact) => impact !== undefined, isBesideThePoint);
  return (steps) => {
    const taken = trials.run({ steps });
    const impact = taken.length === steps.length ? taken.at(-1)?.verdict : undefined;
    return impact && { steps: taken.map(({ step }) => step), impact };
  };
}

/** Amounts that are raised together, each by the factor to its own power. */
type Scaling = readonly (NumberLeaf & { readonly power: bigint })[];

/**
 * First the amounts from each step on, since one mostly bounds the next. Then the same with that step's raised further,
 * as when a price must grow before a rounding error can. Then each alone.
 */
function scalingsOf(amounts: readonly NumberLeaf[]): Scaling[] {
  // A zero is often a limit that has been left open.
  const given = amounts.filter(({ value }) => value !== 0n);
  const steps = [...new Set(given.map(({ step }) => step))];
  const from = (first: number, power: bigint): Scaling =>
    given.filter(({ step }) => step >= first).map((it) => ({ ...it, power: it.step === first ? power : 1n }));
  return [
    ...steps.map((first) => from(first, 1n)).filter((scaling) => scaling.length > 1),
    ...steps.slice(0, -1).map((first) => from(first, 2n)),
    ...amounts.toReversed().map((amount) => [{ ...amount, power: 1n }]),
  ];
}

function scaled(steps: readonly ShrinkingStep[], scaling: Scaling, factor: bigint): ShrinkingStep[] {
  const raised = numbersOf(steps).flatMap((number) => {
    const power = scaling.find(({ step, path }) => step === number.step && path === number.path)?.power;
    return power === undefined ? [] : { ...number, value: (number.value || 1n) * factor ** power };
  });
  return withNumbers(steps, raised);
}

/** Yields between attempts, and returns the steps whose exploit was worth the most. */
export function* enlarge(
  suite: Suite,
  invariant: Invariant,
  { isAmount }: ImpactSource,
  target: Breach,
  steps: readonly Step[],
): Generator<void, readonly Step[]> {
  const measure = measurer(suite, invariant, target);
  let best = measure(steps.map((step) => withDraw(step, undefined)));
  if (!best) return steps;
  const first = best;
  const amounts = numbersOf(best.steps).filter(({ path, isBigint }) => isBigint && isAmount(fieldNameOf(path)));
  let attempts = 0;
  for (const scaling of scalingsOf(amounts)) {
    for (const factor of FACTORS) {
      while (attempts++ < MOST_ATTEMPTS) {
        const larger = measure(scaled(best.steps, scaling, factor));
        yield;
        if (!larger || !isGreaterImpact(larger.impact, best.impact)) break;
        best = larger;
      }
    }
  }
  return best === first ? steps : best.steps;
}

/** The numbers in which enlarged steps differ from the finding's. */
export function raisedAmounts(
  steps: readonly Step[],
  enlarged: readonly Step[],
): NonNullable<Impact["enlarged"]>["amounts"] {
  return enlarged.flatMap(({ args = {} }, step) => {
    const before = leavesOf(steps[step]?.args ?? {});
    return [...leavesOf(args)]
      .filter(([path, leaf]) => typeof leaf === "bigint" && leaf !== before.get(path))
      .map(([path, leaf]) => ({ step, name: keysOf(path).join("."), value: spell(leaf) }));
  });
}
