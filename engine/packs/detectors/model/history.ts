// What the earlier steps of a case have made legitimate.
import type { Effects } from "../../../contract/index.js";
import { says } from "../../../infer/words/says.js";
import { addressesIn } from "../../arguments.js";
import type { Approval } from "./approval.js";
import type { CheckedContract } from "./checked-contract.js";
import type { ExecutedCall } from "./executed-call.js";

export interface CaseHistory {
  /** The admins, and whoever they have named in a call. Any of those may have been given a role. */
  readonly trusted: ReadonlySet<string>;
  /** For each signer, the others whom it has named in a call, and so may have let act for it. */
  readonly named: ReadonlyMap<string, ReadonlySet<string>>;
  /** Whether someone trusted has done anything but hand out tokens, or a price has moved. A fault may then be that of a wild setting. */
  readonly wasReconfigured: boolean;
  /** Whether a step has changed a mock oracle. No market followed, so its prices may be at odds with a pool's. */
  readonly hasPriceMoved: boolean;
  /**
   * Whether a call has named the contract itself, as a transfer straight to it does, or a mock has paid it, perhaps too
   * much. Such tokens may be anyone's to take.
   */
  readonly wasDonatedTo: boolean;
  /** The calls to the contract that were judged. */
  readonly calls: readonly ExecutedCall[];
  /** The calls to any contract of the set that changed the state. */
  readonly callsToSet: readonly Effects[];
}

export const emptyHistory = ({ people }: CheckedContract): CaseHistory => ({
  trusted: new Set(people.admins),
  named: new Map(),
  wasReconfigured: false,
  hasPriceMoved: false,
  wasDonatedTo: false,
  calls: [],
  callsToSet: [],
});

/** An admin who moves their own tokens against their own record, as in a deposit, does only what anyone may. */
export const actsAsUser = ({ signers, flows, changes }: ExecutedCall, { records }: CheckedContract): boolean =>
  signers.every(
    (signer) =>
      flows.some(({ holder }) => holder === signer) &&
      changes.some(
        (change) => change.delta !== 0n && !records.isGlobal(change) && records.holdersOf(change).includes(signer),
      ),
  );

/** A contract in which set-up stored nothing has no admin but whom its first initialiser names. */
const isFirstInitializer = (
  call: ExecutedCall,
  { calls }: CaseHistory,
  { records, address }: CheckedContract,
): boolean =>
  calls.length === 0 &&
  says(call.function, "initializer", "initializer of a part") &&
  records.initialSlotsOf(address).length === 0;

/**
 * Adds a call to any contract.
 * @param judged The same call, if it is one that the rules judge.
 */
export function historyAfter(
  history: CaseHistory,
  effects: Effects,
  judged: ExecutedCall | undefined,
  checked: CheckedContract,
  approval: Approval | undefined,
): CaseHistory {
  if (checked.port.mockAt?.(effects.contract) === "oracle")
    return { ...history, wasReconfigured: true, hasPriceMoved: true };
  const { authorizers } = effects;
  const addresses = addressesIn(effects.args, checked.port.addresses);
  const isSignedByKey = approval?.by === "signature" && approval.coversAddresses && effects.transfers.length === 0;
  const isSignedByAdmin =
    authorizers.some((signer) => history.trusted.has(signer)) && !(judged && actsAsUser(judged, checked));
  const isFounding = judged !== undefined && isFirstInitializer(judged, history, checked);
  // To be given tokens is not to be given a role.
  const mayGrantRole =
    (isSignedByKey || isSignedByAdmin || isFounding) && !says(effects.function, "token's own function");
  const named = new Map(history.named);
  if (effects.contract === checked.address) {
    for (const signer of authorizers) named.set(signer, new Set([...(named.get(signer) ?? []), ...addresses]));
  }
  const isDonation = addresses.includes(checked.address) && !says(effects.function, "token's approval");
  return {
    trusted: mayGrantRole ? new Set([...history.trusted, ...addresses]) : history.trusted,
    named,
    wasReconfigured: history.wasReconfigured || mayGrantRole,
    hasPriceMoved: history.hasPriceMoved,
    wasDonatedTo: history.wasDonatedTo || isDonation || (judged?.isPaidByMock ?? false),
    calls: judged ? [...history.calls, judged] : history.calls,
    callsToSet: checked.contracts.has(effects.contract) ? [...history.callsToSet, effects] : history.callsToSet,
  };
}

/** Whether a signer is the holder, someone whom the holder has named, or someone whom those have named in turn. */
export function isSignedFor(holder: string, { signers }: ExecutedCall, { named }: CaseHistory): boolean {
  const agents = new Set([holder]);
  for (const agent of agents) for (const next of named.get(agent) ?? []) agents.add(next);
  return signers.some((signer) => agents.has(signer));
}
