// What SEP-41 says that each of its calls does.
import { isStrkey } from "../../index.js";
import type { Move } from "../observing/move.js";
import type { Situation } from "../observing/situation.js";

export interface Operation {
  /** Who loses the amount, who gains it, and whose allowance it uses or sets. */
  readonly from?: string;
  readonly to?: string;
  readonly spender?: string;
  readonly amount: bigint;
  /** Of an approval. */
  readonly lastLedger?: number;
}

const PARTS: Record<string, readonly (keyof Operation)[] | undefined> = {
  transfer: ["from", "to", "amount"],
  transfer_from: ["spender", "from", "to", "amount"],
  burn: ["from", "amount"],
  burn_from: ["spender", "from", "amount"],
  approve: ["from", "spender", "amount", "lastLedger"],
  mint: ["to", "amount"],
};

/** Undefined for a function that is not the standard's, or has not its types. */
export function operationOf({ function: name, args }: Move, { subject }: Situation): Operation | undefined {
  const [parts, inputs = []] = [
    Object.hasOwn(PARTS, name) ? PARTS[name] : undefined,
    subject.functions.find((it) => it.name === name)?.inputs,
  ];
  const values = inputs.map((input) => args[input.name]);
  const fits = (part: keyof Operation, at: number): boolean =>
    part === "amount"
      ? typeof values[at] === "bigint"
      : part === "lastLedger"
        ? typeof values[at] === "number"
        : isStrkey(values[at]);
  if (parts?.length !== values.length || !parts.every(fits)) return undefined;
  return Object.fromEntries(parts.map((part, at) => [part, values[at]])) as unknown as Operation;
}

export function expectedChange({ from, to, amount, lastLedger }: Operation, holder: string): bigint {
  return lastLedger === undefined ? (holder === to ? amount : 0n) - (holder === from ? amount : 0n) : 0n;
}

/** What is left of the last approval. Undefined if a function outside the standard may have changed it since. */
export function modelAllowance(
  from: string,
  spender: string,
  situation: Situation,
): Required<Pick<Operation, "amount" | "lastLedger">> | undefined {
  let spent = 0n;
  for (const move of situation.past.moves.toReversed()) {
    const operation = operationOf(move, situation);
    const named = move.scalars.map(({ value }) => value);
    if (!operation && named.includes(from) && named.includes(spender)) return undefined;
    if (operation?.from !== from || operation.spender !== spender) continue;
    if (operation.lastLedger !== undefined)
      return { amount: operation.amount - spent, lastLedger: operation.lastLedger };
    spent += operation.amount;
  }
  return undefined;
}
