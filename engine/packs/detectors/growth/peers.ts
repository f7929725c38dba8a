// One of a multisig's owners, or of a council, is trusted only together with the others.
import { withAddressReplaced } from "../../arguments.js";
import type { JudgedStep } from "../model/judged-step.js";

/** Whether its one signer is in a stored list of people, another of whom could have made the same call. */
export function isByOneOfSeveral({ checked, call, instead }: JudgedStep): boolean {
  const [signer, ...others] = call.signers;
  if (signer === undefined || others.length > 0) return false;
  const lists = checked.records
    .slotsOf(checked.contract)
    .filter(({ isListItem, value }) => isListItem && value === signer)
    .map(({ parent }) => parent?.value as readonly unknown[]);
  const peers = lists.flatMap(
    (list) => list.filter(checked.port.addresses.isAddress).find((it) => it !== signer) ?? [],
  );
  return [...new Set(peers)].some((peer) =>
    instead(() => checked.tryAs([peer], call.function, withAddressReplaced(call.args, [signer], peer)) !== undefined),
  );
}
