// Sets flows beside fees. No token has a known price but the one in which fees are paid.
import type { Impact } from "../../../contract/index.js";
import { isWhole } from "../../../infer/state/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { flowReaderOf } from "../exploits/meter.js";
import type { CheckedContract } from "../model/checked-contract.js";

type Amount = Pick<Flow, "token" | "change">;

const STROOPS_IN_ONE_XLM = 10_000_000;
const MOST_DECIMALS = 38;

function readView(checked: CheckedContract, token: string, name: string): unknown {
  const { port } = checked;
  const contract = flowReaderOf(checked).tokens.get(token)?.contract;
  const isThere =
    contract && port.interfaceOf(contract).functions.some((it) => it.name === name && it.inputs.length === 0);
  return isThere ? port.read({ contract, function: name, args: {} }).value : undefined;
}

/** A token that gives none is counted in its smallest units. */
function decimalsOf(checked: CheckedContract, token: string): number {
  const decimals = readView(checked, token, "decimals");
  return isWhole(decimals) && decimals >= 0 && decimals <= MOST_DECIMALS ? Number(decimals) : 0;
}

/** Any contract may call itself "native", so the chain must vouch for it. */
function isXlm(checked: CheckedContract, token: string): boolean {
  const contract = flowReaderOf(checked).tokens.get(token)?.contract;
  return (
    contract !== undefined && checked.port.reportsTransfers(contract) && readView(checked, token, "name") === "native"
  );
}

export const inWholeTokens = (checked: CheckedContract, { token, change }: Amount): number =>
  Math.abs(Number(change)) / 10 ** decimalsOf(checked, token);

/** @param fee In stroops. Undefined where it is not known. */
export function whetherItPays(
  checked: CheckedContract,
  gain: readonly Amount[],
  fee: number | undefined,
): Pick<Impact, "pays" | "break_even"> {
  const gained = gain.filter(({ change }) => change > 0n);
  if (gained.length === 0) return { pays: "no" };
  if (fee === undefined || gained.length < gain.length) return { pays: "unknown" };
  const inXlm = gained.find(({ token }) => isXlm(checked, token));
  const uncovered = fee - Number(inXlm?.change ?? 0n);
  if (uncovered < 0) return { pays: "yes" };
  const [largest] = gained
    .filter((amount) => amount !== inXlm)
    .sort((left, right) => inWholeTokens(checked, right) - inWholeTokens(checked, left));
  if (!largest) return { pays: "no" };
  const xlm = uncovered / STROOPS_IN_ONE_XLM / inWholeTokens(checked, largest);
  const { token } = largest;
  return { pays: "above_price", break_even: { token, decimals: decimalsOf(checked, token), xlm } };
}
