// How much some fields look like an order.
import { type FieldRole, isChain } from "../taxonomy.js";
import type { ArgumentField } from "./layout.js";
import { WEIGHTS } from "./rules.js";

export interface OrderScore {
  readonly total: number;
  readonly parts: readonly (keyof typeof WEIGHTS)[];
}

export function scoreOf(fields: readonly ArgumentField[], canRefund: boolean): OrderScore {
  const roles = new Set(fields.filter(({ isWeak }) => !isWeak).map(({ role }) => role));
  const has: Partial<Record<keyof typeof WEIGHTS, boolean>> = {
    "a chain": [...roles].some(isChain),
    "a hashlock": roles.has("hashlock"),
    "a deadline and a way to refund": canRefund && roles.has("deadline"),
  };
  const parts = (Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]).filter(
    (it) => has[it] ?? roles.has(it as FieldRole),
  );
  return { total: parts.reduce((total, part) => total + WEIGHTS[part], 0), parts };
}

export const scoreText = ({ parts }: OrderScore): string =>
  parts.map((part) => `${part} ${WEIGHTS[part]}`).join(", ") || "nothing";
