// A refund that waits for the deadline when its owner asks may not wait when someone else does.
import { addressOf, nameOf } from "../../../core/index.js";
import { isSame } from "../../../infer/values/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { Transition } from "../calls/lifecycle.js";
import type { CallTampering } from "../calls/order-call.js";
import { mainTransfers } from "../calls/payments.js";

/** The same refund from each person. One that moves no tokens is left out, as it may cancel only the caller's own orders. */
export function otherCallersOf({ stage, honest, plan }: Transition, bridge: BridgeUnderTest): CallTampering[] {
  if (stage !== "refund" || mainTransfers(honest).length === 0) return [];
  // With no sender, a call's caller is the argument that signs it.
  const callerFields = plan.layout.fields.filter(
    ({ record, path }) =>
      !plan.sender &&
      record === undefined &&
      honest.outcome.authorizers.some((signer) => isSame(signer, honest.values.get(path))),
  );
  if (!plan.sender && callerFields.length === 0) return [];
  const admins = bridge.admins.filter((admin) => !bridge.port.isIdleAt?.(addressOf(admin)));
  return [...new Set([...Object.values(bridge.parties), ...admins])].map((caller) => ({
    name: `sent by ${nameOf(caller)}`,
    breaks: "waiting",
    caller,
    edits: new Map(callerFields.map(({ path }) => [path, (): unknown => caller])),
  }));
}
