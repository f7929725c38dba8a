// What the token standards say that each of their calls does: SEP-41 and SEP-50, or ERC-20 and ERC-721.
import { isWhole } from "../../../infer/state/index.js";
import { argumentsInOrder, isNonFungible, type TokenRole, tokenRoleOf } from "../../../infer/tokens/index.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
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

export interface OperatorGrant {
  readonly owner: string;
  readonly operator: string;
  readonly lastLedger: number;
}

export type SignedCall = ProbeCall & { readonly sender: string };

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
  // An id whose type is an undefined alias comes with its type's name.
  const tagged = part === "item" ? (value as { readonly u32?: unknown } | undefined)?.u32 : undefined;
  if (isWhole(tagged)) return BigInt(tagged);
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

/** A call of one of the standard's functions. The first of its values is the party that acts. */
export function standardCall(
  checked: CheckedContract,
  role: TokenRole,
  ...values: readonly [string, ...unknown[]]
): SignedCall | undefined {
  const called = checked.asToken.functions[role];
  const given = checked.port.hasSender ? values.slice(1) : values;
  if (called?.inputs.length !== given.length) return undefined;
  return { function: called.name, args: argumentsInOrder(called, given), sender: values[0] };
}

/** What SEP-50's `approve_for_all` was given. A last ledger of 0 revokes. */
export function operatorGrantOf(call: ExecutedCall, checked: CheckedContract): OperatorGrant | undefined {
  const called = checked.asToken.functions.approveForAll;
  if (called?.name !== call.function || called.inputs.length !== 3) return undefined;
  const [owner, operator, lastLedger] = called.inputs.map(({ name }) => call.args[name]);
  const { isAddress } = checked.port.addresses;
  const fits = isAddress(owner) && isAddress(operator) && typeof lastLedger === "number";
  return fits ? { owner, operator, lastLedger } : undefined;
}

/** What the operation should do to this holder's balance. */
export function expectedChange({ isApproval, from, to, amount }: TokenOperation, holder: string): bigint {
  if (isApproval) return 0n;
  return (holder === to ? amount : 0n) - (holder === from ? amount : 0n);
}
