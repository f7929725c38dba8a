// A bridge that is deployed already: who its admins are, and which tokens it names.
import type { InstallableCode } from "../../../contract/index.js";
import { nameOf, type Participant, SuiteError } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { viewAnswersOf } from "../sources/view-answers.js";
import type { InstallSite } from "./install.js";

export interface AdoptedBridge {
  readonly contract: Participant;
  readonly admins: readonly Participant[];
  readonly tokens: readonly Participant[];
}

const MOST_ADDRESSES = 12;

/** Its admins are acted as without their keys, so that routes and roles can be added and gated functions called. */
export function adoptBridge(
  code: InstallableCode,
  address: string,
  holders: readonly Participant[],
  funds: bigint,
  { port, installer, neighbours }: InstallSite,
): AdoptedBridge {
  if (port.addresses.isAccount(address))
    throw new SuiteError(`there is no contract at ${address} on chain ${port.chainId ?? ""}`, null);
  const contract = installer.adopt(neighbours.unused(code.name), address, code);
  const named = [
    ...viewAnswersOf(port, contract).map(({ name, value }) => ({ name, address: value })),
    ...(code.facts?.addresses ?? []),
  ].filter(
    (it): it is { name: string; address: string } => port.addresses.isAddress(it.address) && BigInt(it.address) > 0n,
  );
  const distinct = [...new Map(named.map((it) => [it.address, it.name]))].slice(0, MOST_ADDRESSES);
  const admins: Participant[] = [];
  const tokens: Participant[] = [];
  for (const [found, view] of distinct.filter(([it]) => nameOf(it) === it)) {
    const name = neighbours.unused(view);
    const isCoin = port.coin?.spellings.some((it) => port.addresses.baseOf(it) === found);
    if (says(view, "signature transfer")) neighbours.spenders.push(installer.placeSignatureTransfer(name, found));
    else if (!isCoin) {
      const token = installer.deal(found, name, [...holders, ...admins], funds);
      if (token) tokens.push(token);
      else admins.push(installer.impersonate(name, found));
    }
  }
  return { contract, admins, tokens };
}
