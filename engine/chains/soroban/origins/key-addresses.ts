// The addresses that an entry is about.
import { spell } from "../../../core/values/spell.js";
import { addressToXdr, isAccount } from "../address.js";
import type { EntryKey } from "../call-types.js";
import type { SorobanChain } from "../chain.js";
import { addressFor } from "../create.js";
import { accountKey, instanceKey } from "../sandbox/ledger-key.js";

/** Whether the snapshot or the network gave an entry under a key. */
type WasGiven = (key: Buffer) => boolean;

function isNew(address: string, chain: SorobanChain, wasGiven: WasGiven): boolean {
  if (isAccount(address))
    return (chain.keyring.has(address) || address === chain.setUpAccount) && !wasGiven(accountKey(address));
  if (wasGiven(instanceKey(address))) return false;
  const isDeployed = chain.sandbox.executable(addressToXdr(address)) !== null;
  return isDeployed || address === addressFor(chain, chain.nameOf(address) ?? "");
}

/** Those whose holdings it may be. The contract that stores it is none. */
export function holdersIn({ kind, owner, key }: EntryKey): string[] {
  if (kind === "account" || kind === "trustline") return [owner ?? []].flat();
  return spell(key).match(/\b[GC][A-Z2-7]{55}\b/g) ?? [];
}

/** The network can have no entry about an address that the suite made up. */
export function namesNewAddress(entry: EntryKey, chain: SorobanChain, wasGiven: WasGiven): boolean {
  return [entry.owner ?? [], holdersIn(entry)].flat().some((address) => isNew(address, chain, wasGiven));
}
