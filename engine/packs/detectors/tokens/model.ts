// What SEP-41 and SEP-50 say that each of their calls does.
import { isStrkey } from "../../../chains/soroban/index.js";
import type { Move } from "../observing/move.js";
import type { Situation } from "../observing/situation.js";
import type { Subject } from "../observing/subject.js";
import { isWhole } from "../observing/values.js";
import { says } from "../../../infer/words/says.js";

export interface Operation {
  /** Who loses the amount, who gains it, and whose allowance it uses or sets. */
  readonly from?: string;
  readonly to?: string;
  readonly spender?: string;
  readonly amount: bigint;
  /** The id of a non-fungible token, whose amount is one. */
  readonly item?: bigint;
  /** Of an approval. */
  readonly lastLedger?: number;
}

type Parts = ReadonlyMap<string, readonly (keyof Operation)[]>;

const FUNGIBLE: Parts = new Map([
  ["transfer", ["from", "to", "amount"]],
  ["transfer_from", ["spender", "from", "to", "amount"]],
  ["burn", ["from", "amount"]],
  ["burn_from", ["spender", "from", "amount"]],
  ["approve", ["from", "spender", "amount", "lastLedger"]],
  ["mint", ["to", "amount"]],
]);

/** SEP-50 leaves `mint` to each contract. */
const NON_FUNGIBLE: Parts = new Map([
  ["transfer", ["from", "to", "item"]],
  ["transfer_from", ["spender", "from", "to", "item"]],
  ["burn", ["from", "item"]],
  ["burn_from", ["spender", "from", "item"]],
  ["approve", ["from", "spender", "item", "lastLedger"]],
]);

export const hasFunction = ({ functions }: Subject, name: string): boolean => functions.some((it) => it.name === name);

/** SEP-50's `transfer` takes a token's id where SEP-41's takes an amount, and an id may be an integer of any width. */
export function isNonFungible(subject: Subject): boolean {
  const last = subject.functions.find(({ name }) => name === "transfer")?.inputs[2];
  return says(last?.name ?? "", "item's id") || (last?.type !== "i128" && hasFunction(subject, "owner_of"));
}

/** Undefined for a value that cannot play the part. */
function asPart(part: keyof Operation, value: unknown): unknown {
  if (part === "amount" || part === "item") return isWhole(value) ? BigInt(value) : undefined;
  if (part === "lastLedger") return typeof value === "number" ? value : undefined;
  return isStrkey(value) ? value : undefined;
}

/** Undefined for a function that is not the standard's, or has not its types. */
export function operationOf({ function: name, args }: Move, { subject }: Situation): Operation | undefined {
  const parts = (isNonFungible(subject) ? NON_FUNGIBLE : FUNGIBLE).get(name);
  const inputs = subject.functions.find((it) => it.name === name)?.inputs ?? [];
  if (parts?.length !== inputs.length) return undefined;
  // A Stellar Asset Contract's `approve` takes its last argument under either of two names.
  const values = inputs.map((input) => args[input.name] ?? args.live_until_ledger);
  const fields = parts.map((part, at) => [part, asPart(part, values[at])] as const);
  if (fields.some(([, value]) => value === undefined)) return undefined;
  return { amount: 1n, ...Object.fromEntries(fields) };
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
