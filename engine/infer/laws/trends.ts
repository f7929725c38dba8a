// Finds what moves only one way: an index, a deadline, a share's worth and a product of reserves.
import { isHolding } from "../../contract/index.js";
import { meaningOf } from "../words/meaning.js";
import { says } from "../words/says.js";
import { deltaOf, type LawOf, ledgersUntil, type NumericLaw, totalsOf } from "./judge.js";
import { hasWildcard } from "./paths.js";
import {
  isMostGeneral,
  type LawTally,
  magnitude,
  type Measure,
  measuresIn,
  movesBothWays,
  type Sample,
  type SampledStep,
  storedMeasuresOf,
  stepsChanging,
  tallyOf,
  usersStepsChanging,
} from "./sample.js";

const LEAST_STEPS = 6;
/** That a number was never seen to fall is weak evidence: the call that lowers it may be a rare one. */
const LEAST_RISES_TO_WARN = 40;
/** A fee or a rounding moves a ratio by less than one part in so many. */
const NEARLY = 20n;
const MOST_ASSETS_OF_A_SHARE = 3;

const isMost = (steps: readonly SampledStep[], isSo: (step: SampledStep) => boolean): boolean =>
  steps.filter(isSo).length * 4 >= steps.length * 3;

const isKept = ({ kept, breakers }: LawTally): boolean => kept.length >= LEAST_STEPS && breakers <= 1;

/** One function alone shows nothing of what the others are meant to do. */
function withEvidence<Kind extends NumericLaw>(law: Kind, tally: LawTally, leastKeepers = 2): Kind {
  const isFirm = tally.kept.length >= LEAST_STEPS && tally.keepers >= leastKeepers;
  const isSeldomBroken = !tally.isRoutinelyBroken && tally.broken.length * 4 <= tally.kept.length;
  return { ...law, held: tally.kept.length, ...(!(isFirm && isSeldomBroken) && { warns: false }) };
}

/** Whether it moved by as much as something else did, as an amount does and an index does not. */
function movesWithAnother(sample: Sample, measure: Measure, step: SampledStep): boolean {
  const amount = magnitude(deltaOf(step, measure.quantity));
  const isAlike = (other: Measure): boolean =>
    other.shape !== measure.shape && !other.isPersonal && magnitude(deltaOf(step, other.quantity)) === amount;
  return amount > 1n && measuresIn(sample, step).some(isAlike);
}

const isSetToNow = ({ quantity }: Measure, step: SampledStep): boolean =>
  step.changesOf(quantity).every(({ after }) => after === step.now.timestamp || after === BigInt(step.now.ledger));

const isMoment = ({ name }: Measure): boolean => ["time", "ledger"].includes(meaningOf(name, "number") ?? "");

export function risesIn(sample: Sample): LawOf<"rises">[] {
  return storedMeasuresOf(sample).flatMap((measure) => {
    if (measure.isPersonal || !isMostGeneral(measure) || isMoment(measure)) return [];
    const law = { kind: "rises", value: measure.quantity } as const;
    const tally = tallyOf(law, usersStepsChanging(sample, law.value));
    const isIndexLike = (step: SampledStep): boolean =>
      !movesWithAnother(sample, measure, step) && !isSetToNow(measure, step);
    // Any amount rises by some functions and falls by another.
    const mayBeIndex =
      !tally.isRoutinelyBroken || ["rate", "price", "id"].includes(meaningOf(measure.name, "number") ?? "");
    if (!isKept(tally) || !mayBeIndex || !isMost(tally.kept, isIndexLike)) return [];
    return { ...withEvidence(law, tally), ...(tally.kept.length < LEAST_RISES_TO_WARN && { warns: false }) };
  });
}

/** Whoever sets a deadline may be the one who gains by it, so an admin's steps count, and any that is rewritten is a law. */
export function deadlinesIn(sample: Sample): LawOf<"deadline">[] {
  return storedMeasuresOf(sample).flatMap((measure) => {
    if (!isMostGeneral(measure) || !isMoment(measure)) return [];
    const liesAhead = (step: SampledStep): boolean =>
      step.changesOf(measure.quantity).some(({ after = 0n }) => ledgersUntil(after, step.now) > 0);
    const law = { kind: "deadline", value: measure.quantity } as const;
    // An allowance is its owner's to end.
    const steps = stepsChanging(sample, law.value).filter(({ call }) => !says(call.function, "token's approval"));
    const tally = tallyOf(law, steps);
    const isRewritten = tally.kept.length + tally.broken.length > 0;
    return isRewritten && steps.some(liesAhead) ? withEvidence(law, tally) : [];
  });
}

const isNear = (left: bigint, right: bigint): boolean => magnitude(left - right) * NEARLY <= magnitude(right);

/** One number that is nobody's own, or a holding. */
const isPooled = ({ quantity, isWide }: Measure): boolean => isWide && !hasWildcard(quantity);

/** @param sums A share is what the users' records add up to. */
export function worthsIn(sample: Sample, sums: readonly LawOf<"sum" | "covers">[]): LawOf<"worth">[] {
  const stored = storedMeasuresOf(sample);
  const shapes = new Set(
    stored.filter(({ quantity }) => sums.some(({ total }) => total === quantity)).map(({ shape }) => shape),
  );
  const untotalled = stored.filter(
    (it) => it.isPersonal && it.isWide && isMostGeneral(it) && !sums.some(({ of }) => of.includes(it.quantity)),
  );
  const candidates = [...stored.filter((it) => isPooled(it) && shapes.has(it.shape)), ...untotalled];
  return candidates.flatMap(({ quantity: shares, shape }) => {
    const steps = usersStepsChanging(sample, shares);
    const companions = new Set(steps.flatMap((step) => measuresIn(sample, step)));
    const laws = [...companions].filter(isPooled).flatMap(({ quantity: assets, shape: other }) => {
      const law = { kind: "worth", assets, shares } as const;
      const tally = tallyOf(law, steps);
      const isProportional = (step: SampledStep): boolean => {
        const [sharesBefore] = totalsOf(step, shares);
        const [assetsBefore] = totalsOf(step, assets);
        return isNear(deltaOf(step, assets) * sharesBefore, deltaOf(step, shares) * assetsBefore);
      };
      const proportional = other !== shape && isKept(tally) ? tally.kept.filter(isProportional) : [];
      const isAtPar = proportional.every((step) => deltaOf(step, assets) === deltaOf(step, shares));
      const isWorth = proportional.length * 2 > tally.kept.length && !isAtPar && movesBothWays(shares, proportional);
      return isWorth ? withEvidence(law, tally) : [];
    });
    // A stored reserve says the same as the holding that covers it, and is quicker to read.
    const isRecorded = ({ assets }: LawOf<"worth">): boolean =>
      sums.some(({ total, of }) => total === assets && laws.some((law) => of.some((path) => path === law.assets)));
    return laws.filter((law) => !isRecorded(law)).slice(0, MOST_ASSETS_OF_A_SHARE);
  });
}

export function productsIn(sample: Sample): LawOf<"product">[] {
  const pooled = [...sample.measures.values()].filter(isPooled);
  const byContract = new Map<string, LawOf<"product">>();
  for (const [at, left] of pooled.entries()) {
    const steps = usersStepsChanging(sample, left.quantity);
    for (const right of pooled.slice(at + 1)) {
      if (left.contract !== right.contract || isHolding(left.quantity) !== isHolding(right.quantity)) continue;
      const law = { kind: "product", of: [left.quantity, right.quantity] } as const;
      const tally = tallyOf(law, steps);
      // Each side moves by about the same part of itself, which a sum or a fixed price would not bring about.
      const isTrade = (step: SampledStep): boolean => {
        const [leftBefore, leftAfter] = totalsOf(step, left.quantity);
        const [rightBefore, rightAfter] = totalsOf(step, right.quantity);
        return isNear((leftAfter - leftBefore) * rightAfter, (rightBefore - rightAfter) * leftBefore);
      };
      const trades = isKept(tally) && tally.broken.length * 8 <= tally.kept.length ? tally.kept.filter(isTrade) : [];
      const isBetter = !byContract.has(left.contract) || !isHolding(left.quantity);
      if (trades.length >= LEAST_STEPS && movesBothWays(left.quantity, trades) && isBetter)
        byContract.set(left.contract, withEvidence(law, tally, 1));
    }
  }
  return [...byContract.values()];
}
