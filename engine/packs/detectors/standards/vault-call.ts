// SEP-56's four ways in and out of a vault, and the views that go with each. A vault is known by these names.
import { isWhole } from "../../../infer/state/index.js";
import { Token } from "../../../infer/tokens/index.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";

export type VaultUnit = "assets" | "shares";

export interface VaultWay {
  readonly name: string;
  readonly isEntry: boolean;
  /** What its amount counts. The vault works out the other. */
  readonly unit: VaultUnit;
}

const VAULT_WAYS: readonly VaultWay[] = [
  { name: "deposit", isEntry: true, unit: "assets" },
  { name: "mint", isEntry: true, unit: "shares" },
  { name: "withdraw", isEntry: false, unit: "assets" },
  { name: "redeem", isEntry: false, unit: "shares" },
];

export interface VaultCall extends VaultWay {
  readonly amount: bigint;
  /** Who gets the shares of an entry, or the assets of an exit. */
  readonly receiver: string;
  /** Who gives up the other. */
  readonly source: string;
}

export const otherUnit = (unit: VaultUnit): VaultUnit => (unit === "assets" ? "shares" : "assets");

/** Within a probe or not. Undefined if the vault has no such view, or refuses. */
export function readVault(checked: CheckedContract, view: string, ...values: readonly unknown[]): unknown {
  const inputs = checked.functionNamed(view)?.inputs;
  if (inputs?.length !== values.length) return undefined;
  const args = Object.fromEntries(inputs.map(({ name }, at) => [name, values[at]]));
  const request = { contract: checked.contract, function: view, args };
  return checked.port.fits(request) ? checked.port.read(request).value : undefined;
}

export function readAmount(checked: CheckedContract, view: string, value: unknown): bigint | undefined {
  const result = readVault(checked, view, value);
  return isWhole(result) ? BigInt(result) : undefined;
}

export function assetOf(checked: CheckedContract): Token | undefined {
  const { port } = checked;
  const address = readVault(checked, "query_asset");
  const contract = port.addresses.isAddress(address) ? port.contractAt(address) : undefined;
  return contract && new Token(port, contract);
}

export function vaultCallOf(call: ExecutedCall, checked: CheckedContract): VaultCall | undefined {
  const way = VAULT_WAYS.find(({ name }) => name === call.function);
  if (!way || !checked.functionNamed("query_asset") || !checked.functionNamed(`preview_${way.name}`)) return undefined;
  const values = checked.functionNamed(way.name)?.inputs.map(({ name }) => call.args[name]) ?? [];
  const [amount, receiver, source] = values;
  const { isAddress } = checked.port.addresses;
  if (values.length !== 4 || !isWhole(amount) || !isAddress(receiver) || !isAddress(source)) return undefined;
  return { ...way, amount: BigInt(amount), receiver, source };
}
