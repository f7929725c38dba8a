// Finds the stored caps that a number, or a ratio of two, comes close to and stays under.
import { ANY_KEY } from "../../contract/index.js";
import { says } from "../words/says.js";
import { type LawOf, raisedRatios } from "./judge.js";
import { hasWildcard, keyOf } from "./paths.js";
import {
  isMostGeneral,
  type Sample,
  type SampledStep,
  type StoredMeasure,
  storedMeasuresOf,
  tallyOf,
  usersStepsChanging,
} from "./sample.js";

const LEAST_STEPS = 6;
/** In which a ratio is stored: a percentage, basis points, or one of the usual numbers of decimals. */
const SCALES = [2n, 4n, 6n, 7n, 9n, 12n, 18n].map((digits) => 10n ** digits);
/** A cap on a ratio is at least one part in so many. */
const LEAST_RATIO_IN = 20n;
/** Amounts are drawn from every magnitude, so they come this close to a number only if it holds them back. */
const CLOSE_PERCENT = 95n;

interface Cap {
  readonly measure: StoredMeasure;
  readonly value: bigint;
}

function capsOf(sample: Sample): Cap[] {
  return storedMeasuresOf(sample).flatMap((measure) => {
    const { quantity, name } = measure;
    const value = sample.initial.get(keyOf(quantity))?.get("") ?? 0n;
    const isSetting = !hasWildcard(quantity) && usersStepsChanging(sample, quantity).length === 0;
    return isSetting && value > 1n && says(name, "ceiling") ? { measure, value } : [];
  });
}

const wildcardsIn = ({ quantity }: StoredMeasure): number => quantity.filter((key) => key === ANY_KEY).length;

function candidatesUnder({ measure: cap, value }: Cap, amounts: readonly StoredMeasure[]): LawOf<"cap">[] {
  const scale = SCALES.find((it) => it > value && it <= value * LEAST_RATIO_IN);
  const own = amounts.filter(({ contract }) => contract === cap.contract);
  return own.flatMap((measure) => {
    const plain = { kind: "cap", value: measure.quantity, cap: cap.quantity } as const;
    const isOfOneRecord = (other: StoredMeasure): boolean =>
      other !== measure && other.isPersonal === measure.isPersonal && wildcardsIn(other) === wildcardsIn(measure);
    const others = scale === undefined || !measure.isWide ? [] : own.filter(isOfOneRecord);
    return [plain, ...others.map((other) => ({ ...plain, per: other.quantity, scale }))];
  });
}

export function capsIn(sample: Sample): LawOf<"cap">[] {
  const amounts = storedMeasuresOf(sample).filter(
    (it) => isMostGeneral(it) && it.isWide && usersStepsChanging(sample, it.quantity).length > 0,
  );
  return capsOf(sample).flatMap((cap) =>
    candidatesUnder(cap, amounts).flatMap((law) => {
      const steps = usersStepsChanging(sample, law.value, law.per ?? law.value);
      const { kept, broken, breakers } = tallyOf(law, steps);
      const isClose = (step: SampledStep): boolean =>
        raisedRatios(law, step).some(
          ({ value, per }) => value * (law.scale ?? 1n) * 100n >= cap.value * per * CLOSE_PERCENT,
        );
      // The function that comes close is the one that is held back. If that goes over too, nothing holds it.
      const heldBack = kept.filter((step) => isClose(step) && broken.every((it) => it.functionId !== step.functionId));
      const isLaw = kept.length >= LEAST_STEPS && breakers <= 1 && heldBack.length >= 2;
      return isLaw ? { ...law, held: kept.length } : [];
    }),
  );
}
