// Finds the totals that equal some records, and the holdings that cover some.
import { ANY_KEY, isHolding, type StoredPath } from "../../contract/index.js";
import { sum } from "../../core/values/arithmetic.js";
import { says } from "../words/says.js";
import { wordsOf } from "../words/split.js";
import { deltaOf, type LawOf } from "./judge.js";
import { hasWildcard, keyOf } from "./paths.js";
import {
  type LawTally,
  magnitude,
  type Measure,
  measuresIn,
  movesBothWays,
  type Sample,
  type SampledStep,
  stepsChanging,
  tallyOf,
  usersStepsChanging,
} from "./sample.js";

const MOST_TERMS = 3;
/** Of the terms that explain the most steps, so many are followed up. */
const MOST_BRANCHES = 4;
/** One amount may be met again by chance, as arguments are drawn from the state. */
const LEAST_AMOUNTS_OF_A_TERM = 3;
const LEAST_AGREEMENTS = 5;
/** Counts agree by chance, as each moves by one. */
const LEAST_DISTINCT_AMOUNTS = 4;

interface Term {
  readonly measure: Measure;
  readonly sign: 1n | -1n;
}

interface Explanation {
  readonly total: Measure;
  readonly terms: readonly Term[];
  readonly law: LawOf<"sum" | "covers">;
  readonly tally: LawTally;
  /** The steps in which the total and its terms moved just alike. */
  readonly agreements: readonly SampledStep[];
  readonly disagreements: number;
  /** The payouts that its terms do not account for. A surplus may have hidden them. */
  readonly unexplainedPayouts: number;
}

const residueOf = (total: Measure, terms: readonly Term[], step: SampledStep): bigint =>
  deltaOf(step, total.quantity) - sum(terms, ({ measure, sign }) => sign * deltaOf(step, measure.quantity));

const wildcardsIn = ({ quantity }: Measure): number =>
  isHolding(quantity) ? 0 : quantity.filter((key) => key === ANY_KEY).length;

/** A token's record of a holding is that holding, and explains nothing. */
const isIndependent = (measure: Measure, total: Measure): boolean =>
  isHolding(total.quantity) ? measure.contract !== total.quantity.token : measure.shape !== total.shape;

/** The terms that would account for what these leave unexplained, the likeliest first. */
function nextTerms(sample: Sample, steps: readonly SampledStep[], total: Measure, terms: readonly Term[]): Term[] {
  const votes = new Map<string, Term & { readonly amounts: Set<bigint> }>();
  for (const step of steps) {
    const residue = residueOf(total, terms, step);
    if (residue === 0n) continue;
    for (const measure of measuresIn(sample, step)) {
      const delta = deltaOf(step, measure.quantity);
      if (magnitude(delta) !== magnitude(residue) || isHolding(measure.quantity) || !measure.isWide) continue;
      if (!isIndependent(measure, total) || terms.some((term) => term.measure.shape === measure.shape)) continue;
      const sign = delta === residue ? 1n : -1n;
      const key = `${keyOf(measure.quantity)} ${sign}`;
      const vote = votes.get(key) ?? { measure, sign, amounts: new Set<bigint>() };
      if (sign > 0n || terms.length > 0) votes.set(key, { ...vote, amounts: vote.amounts.add(delta) });
    }
  }
  return [...votes.values()]
    .filter(({ amounts }) => amounts.size >= LEAST_AMOUNTS_OF_A_TERM)
    .sort(
      (left, right) => right.amounts.size - left.amounts.size || wildcardsIn(right.measure) - wildcardsIn(left.measure),
    )
    .slice(0, MOST_BRANCHES);
}

function explanationOf(total: Measure, terms: readonly Term[], steps: readonly SampledStep[]): Explanation {
  const paths = (sign: bigint): StoredPath<string>[] =>
    terms.filter((term) => term.sign === sign).map(({ measure }) => measure.quantity as StoredPath<string>);
  const parts = { of: paths(1n), ...(paths(-1n).length > 0 && { less: paths(-1n) }) };
  const { quantity } = total;
  const law: Explanation["law"] = isHolding(quantity)
    ? { kind: "covers", total: quantity, ...parts }
    : { kind: "sum", total: quantity, ...parts };
  const unexplained = steps.filter((step) => residueOf(total, terms, step) !== 0n);
  const agreements = steps.filter((step) => deltaOf(step, quantity) !== 0n && residueOf(total, terms, step) === 0n);
  const payouts = unexplained.filter((step) => deltaOf(step, quantity) < 0n && residueOf(total, terms, step) < 0n);
  const counts = { disagreements: unexplained.length, unexplainedPayouts: isHolding(quantity) ? payouts.length : 0 };
  return { total, terms, law, tally: tallyOf(law, steps), agreements, ...counts };
}

function isConvincing({ total, terms, law, tally, agreements, disagreements }: Explanation): boolean {
  const amounts = new Set(agreements.map((step) => magnitude(deltaOf(step, total.quantity))));
  if (agreements.length < LEAST_AGREEMENTS || amounts.size < LEAST_DISTINCT_AMOUNTS) return false;
  if (tally.breakers > 1 || disagreements > 2 * agreements.length) return false;
  // Two lone numbers of one contract that move alike are one number and its copy.
  const spans = ({ measure }: Term): boolean => hasWildcard(measure.quantity) || measure.contract !== total.contract;
  return law.kind === "covers" || terms.some(spans);
}

const generalityOf = ({ total, terms }: Explanation): number =>
  terms.reduce((count, { measure }) => count + wildcardsIn(measure), wildcardsIn(total));

/** Those that are not records of which the total has many. Two totals may be equal for a while, as at a price of one. */
const pooledTermsOf = ({ total, terms }: Explanation): Term[] =>
  terms.filter(({ measure }) => !measure.isPersonal && wildcardsIn(measure) <= wildcardsIn(total));

const byFit = (left: Explanation, right: Explanation): number =>
  left.tally.broken.length - right.tally.broken.length ||
  left.unexplainedPayouts - right.unexplainedPayouts ||
  (left.law.less?.length ?? 0) - (right.law.less?.length ?? 0) ||
  left.disagreements - right.disagreements ||
  pooledTermsOf(left).length - pooledTermsOf(right).length ||
  left.terms.length - right.terms.length ||
  generalityOf(right) - generalityOf(left);

function bestExplanation(sample: Sample, total: Measure): Explanation | undefined {
  const stepsOf = isHolding(total.quantity) ? usersStepsChanging : stepsChanging;
  const explanations: Explanation[] = [];
  function extend(terms: readonly Term[]): void {
    const steps = stepsOf(sample, total.quantity, ...terms.map(({ measure }) => measure.quantity));
    if (terms.length > 0) explanations.push(explanationOf(total, terms, steps));
    if (terms.length < MOST_TERMS) for (const term of nextTerms(sample, steps, total, terms)) extend([...terms, term]);
  }
  extend([]);
  return explanations.filter(isConvincing).sort(byFit)[0];
}

const partsOf = ({ terms }: Explanation): Measure[] => terms.map(({ measure }) => measure);

/** The sample may only have met no other. */
const singlesOutAnId = ({ quantity }: Measure): boolean =>
  !isHolding(quantity) && hasWildcard(quantity) && quantity.some((key) => typeof key === "number");

const stemsOf = ({ name }: Measure): string[] => wordsOf(name).map((word) => word.replace(/s$/, ""));

const isNamedAlike = ({ total, terms }: Explanation): boolean =>
  terms.some(({ measure }) => stemsOf(measure).some((stem) => stemsOf(total).includes(stem)));

/**
 * While a share is worth one unit, the users' shares add up to the assets as well as to the shares, and a gain or a loss
 * would seem to break that. The sample cannot tell the two totals apart, so it goes by their names.
 */
function mayBeAssets(sums: readonly Explanation[], explanation: Explanation): boolean {
  if (explanation.law.kind !== "sum" || isNamedAlike(explanation)) return false;
  const [records] = partsOf(explanation);
  const isRival = (other: Explanation): boolean =>
    other.total.shape !== explanation.total.shape && partsOf(other)[0]?.shape === records?.shape;
  const namesAssets = !says(explanation.total.name, "supply") && wordsOf(explanation.total.name).join() !== "total";
  return sums.some(isRival) || (says(records?.name ?? "", "shares") && namesAssets);
}

/** Whether the holding fell short by a payout that added to someone's record. */
function showsLoan(sample: Sample, { law, tally }: Explanation): boolean {
  const addsToRecord = (step: SampledStep): boolean =>
    measuresIn(sample, step).some(
      ({ isPersonal, isWide, quantity }) => isPersonal && isWide && deltaOf(step, quantity) > 0n,
    );
  return law.kind === "covers" && tally.broken.some((step) => deltaOf(step, law.total) < 0n && addsToRecord(step));
}

export function sumsIn(sample: Sample): LawOf<"sum" | "covers">[] {
  const totals = [...sample.measures.values()].filter(({ isPersonal, isWide }) => isWide && !isPersonal);
  // The general form of a law stands for all its cases, and no law is said twice with its terms moved.
  const found = new Map<string, Explanation>();
  for (const total of totals.sort((left, right) => wildcardsIn(right) - wildcardsIn(left))) {
    const isCovered = (it: Explanation): boolean =>
      it.total.shape === total.shape && wildcardsIn(it.total) > wildcardsIn(total);
    const explanation = [...found.values()].some(isCovered) ? undefined : bestExplanation(sample, total);
    if (!explanation) continue;
    const key = [total, ...partsOf(explanation)]
      .map(({ quantity }) => keyOf(quantity))
      .sort()
      .join();
    const earlier = found.get(key);
    if (!earlier || byFit(explanation, earlier) < 0) found.set(key, explanation);
  }

  const sums = [...found.values()].filter(({ law }) => law.kind === "sum");
  const explanations = [...found.values()].filter((it) => !mayBeAssets(sums, it));
  return explanations.map((explanation) => {
    const { total, law, tally, agreements } = explanation;
    // A contract that lends one token may lend its others too.
    const lends = [...found.values()].some(
      (other) => other.total.contract === total.contract && showsLoan(sample, other),
    );
    const isDoubtful =
      partsOf(explanation).some(singlesOutAnId) ||
      // A total that has only risen may be of all that ever came in.
      !movesBothWays(total.quantity, agreements) ||
      (law.kind === "sum"
        ? law.less !== undefined || pooledTermsOf(explanation).length > 0
        : lends || tally.isRoutinelyBroken || explanation.unexplainedPayouts > 1);
    return { ...law, held: tally.kept.length, ...(isDoubtful && { warns: false }) };
  });
}
