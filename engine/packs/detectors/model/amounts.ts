import { nameOf } from "../../../core/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { grouped } from "../../options.js";

/** A smaller amount may equal a count or a percentage by chance. */
export const LEAST_DISTINCTIVE_AMOUNT = 1000n;

export const absolute = (value: bigint): bigint => (value < 0n ? -value : value);

export function amountText({ token, change }: Pick<Flow, "token" | "change">): string {
  const units = absolute(change);
  return `${grouped(units)} ${units === 1n ? "unit" : "units"} of ${nameOf(token)}`;
}
