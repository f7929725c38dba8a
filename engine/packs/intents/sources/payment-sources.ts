// How much of the chain's coin a call may have to carry.
import { isWhole } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import type { ArgumentLayout } from "../interface/layout.js";
import { AMOUNT, WHOLE_COIN } from "./made-up.js";
import { type CallPurpose, fixed, type ValueSource } from "./value-source.js";

/** Unlikely to be compared by chance, so that a comparison with it shows the price. */
const PLACEHOLDER = 7_777_777_777_777n;
const MOST_AMOUNTS = 2;

const sumOf = (values: readonly unknown[]): bigint =>
  values.filter(isWhole).reduce((sum: bigint, it) => sum + BigInt(it), 0n);

/** Nothing comes first, and then the amounts that the order's own side pays. */
export function paymentSources({ fields }: ArgumentLayout, { stage }: CallPurpose): ValueSource[] {
  const isOwnSide = (path: string): boolean => says(path, "input side") === (stage === "deposit");
  const amounts = fields
    .filter(({ role }) => role === "amount")
    .map(({ path }) => path)
    .sort((left, right) => Number(isOwnSide(right)) - Number(isOwnSide(left)))
    .slice(0, MOST_AMOUNTS);
  const ofFields = (paths: readonly string[]): ValueSource => ({
    label: paths.join(" and "),
    value: () => AMOUNT,
    follows: (values) => sumOf(paths.map((path) => values.get(path))),
  });
  const fees = fields.filter(({ role }) => role === "fee").map(({ path }) => path);
  return [
    fixed(0n),
    ...amounts.map((path) => ofFields([path])),
    { label: "what the contract compares it with", value: () => PLACEHOLDER, late: "compared" },
    ...(fees.length > 0 ? [ofFields([...amounts.slice(0, 1), ...fees])] : []),
    ...[AMOUNT, WHOLE_COIN / 100n, WHOLE_COIN].map(fixed),
  ];
}
