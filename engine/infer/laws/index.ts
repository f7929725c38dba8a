// Learns the laws that a contract's own functions keep, from a sample of their steps.
import type { Law } from "../../contract/index.js";
import { capsIn } from "./caps.js";
import { listedIn } from "./listed.js";
import type { Sample } from "./sample.js";
import { sumsIn } from "./sums.js";
import { deadlinesIn, productsIn, risesIn, worthsIn } from "./trends.js";

export {
  type Breach,
  judgeLaw,
  type LawOf,
  ledgersUntil,
  type NumberChange,
  type NumericLaw,
  type Transition,
} from "./judge.js";
export { lawText } from "./law-text.js";
export { bindingIn, keyOf, quantityText } from "./paths.js";
export { Sampler } from "./sampler.js";

export function lawsIn(sample: Sample): Law<string>[] {
  const sums = sumsIn(sample);
  const trends = [...worthsIn(sample, sums), ...productsIn(sample), ...risesIn(sample), ...deadlinesIn(sample)];
  return [...sums, ...trends, ...capsIn(sample), ...listedIn(sample)];
}
