// What the token standards say that each of their calls does: SEP-41 and SEP-50, or ERC-20 and ERC-721.
import { isWhole } from "../../../infer/state/index.js";
import { isNonFungible, type TokenRole, tokenRoleOf } from "../../../infer/tokens/index.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";

export interface TokenOperation {
  readonly isApproval: boolean;
  /** Who loses the amount, who gains it, and whose allowance it uses or sets. */
  readonly from?: string;
  readonly to?: string;
  readonly spender?: string;
  readonly amount: bigint;
  /** The id of a non-fungible token, whose amount is one. */
  readonly item?: bigint;
  /** Of an approval, where the standard gives it an end. */
  readonly lastLedger?: number;
}

type OperationPart = Exclude<keyof TokenOperation, "isApproval">;

/** What each parameter is, in order. Contracts name them as they like. */
const FUNGIBLE: Partial<Record<TokenRole, readonly OperationPart[]>> = {
  transfer: ["from", "to", "amount"],
  transferFrom: ["spender", "from", "to", "amount"],
  burn: ["from", "amount"],
  burnFrom: ["spender", "from", "amount"],
  approve: ["from", "spender", "amount", "lastLedger"],
  mint: ["to", "amount"],
};

/** The standards leave `mint` to each contract. */
const NON_FUNGIBLE: typeof FUNGIBLE = {
  transfer: ["from", "to", "item"],
  transferFrom: ["spender", "from", "to", "item"],
  burn: ["from", "item"],
  burnFrom: ["spender", "from", "item"],
  approve: ["from", "spender", "item", "lastLedger"],
};

export const hasItems = ({ port, contract }: CheckedContract): boolean => isNonFungible(port.interfaceOf(contract));

/** Undefined for a value that cannot play the part. */
function asPart(part: OperationPart, value: unknown, { port }: CheckedContract): unknown {
  if (part === "amount" || part === "item") return isWhole(value) ? BigInt(value) : undefined;
  if (part === "lastLedger") return typeof value === "number" ? value : undefined;
  return port.addresses.isAddress(value) ? value : undefined;
}

/** Undefined for a function that is not the standard's, or has not its types. */
export function operationOf(call: ExecutedCall, checked: CheckedContract): TokenOperation | undefined {
  const role = tokenRoleOf(call.function);
  if (!role) return undefined;
  const isItem = hasItems(checked);
  let parts = (isItem ? NON_FUNGIBLE : FUNGIBLE)[role];
  let values = checked.functionNamed(call.function)?.inputs.map(({ name }) => call.args[name]) ?? [];
  if (checked.port.hasSender && role !== "mint") {
    // Whoever is approved for an item may burn it, so the sender need not be the one who loses it.
    if (isItem && role === "burn") return undefined;
    // The sender takes the place of the first parameter, and an approval has no end.
    values = [call.signers[0], ...values];
    parts = parts?.filter((part) => part !== "lastLedger");
  }
  if (parts?.length !== values.length) return undefined;
  const fields = parts.map((part, at) => [part, asPart(part, values[at], checked)] as const);
  if (fields.some(([, value]) => value === undefined)) return undefined;
  return { isApproval: role === "approve", amount: 1n, ...Object.fromEntries(fields) };
}

/** What the operation should do to this holder's balance. */
export function expectedChange({ isApproval, from, to, amount }: TokenOperation, holder: string): bigint {
  if (isApproval) return 0n;
  return (holder === to ? amount : 0n) - (holder === from ? amount : 0n);
}
