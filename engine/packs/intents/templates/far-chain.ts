// The bridge's copy on a second chain, to which a call that was made for this one is sent.
import { isWhole } from "../../../infer/state/index.js";
import { fit, isSame } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { fieldsOf, isOpener, type Transition } from "../calls/lifecycle.js";
import type { CallTampering } from "../calls/order-call.js";
import { takesEffect, tamperedPath } from "../calls/rehearsal.js";
import { MADE_UP_CHAINS } from "../sources/made-up.js";
import type { BridgeFacts } from "../sources/value-source.js";
import { isChain } from "../taxonomy.js";

export interface FarChain {
  /** Gives the value for one of the two chains in place of that for the other. Any other value stays. */
  readonly swap: (value: unknown) => unknown;
}

export const SENT_FAR: CallTampering = {
  name: "sent to the far chain",
  breaks: "chain",
  edits: new Map(),
  far: "sent",
};

/** Undefined on a chain that cannot make one. It must come after all else that set-up does. */
export function openFarChain({ bridge, chains }: BridgeFacts): FarChain | undefined {
  const { port, obstacle } = bridge;
  const owns = [...chains.own, port.chainId];
  const foreigns = [
    ...chains.foreign.filter((it) => !owns.some((own) => isSame(own, it))),
    BigInt(MADE_UP_CHAINS.foreign),
  ];
  // A chain may go by a number in one place, and by a name or a word in another.
  const alike = (value: unknown, among: readonly unknown[]): unknown =>
    among.find((it) => (isWhole(value) ? isWhole(it) : typeof it === typeof value)) ?? value;
  const swap = (value: unknown): unknown => {
    if (owns.some((it) => isSame(it, value))) return alike(value, foreigns);
    return isSame(alike(value, foreigns), value) ? alike(value, owns) : value;
  };
  const translate = (name: string, value: unknown): unknown =>
    says(name, "about a chain", "origin", "destination", "local") ? swap(value) : value;
  const isOpen = obstacle === undefined && port.openFarChain?.(BigInt(foreigns.find(isWhole) ?? 0), translate);
  return isOpen ? { swap } : undefined;
}

/** A refusal there shows a guard only if a call that is made for that chain is accepted. */
export function worksOnFarChain(transition: Transition, far: FarChain | undefined, bridge: BridgeUnderTest): boolean {
  if (!far || !isOpener(transition) || (transition.stage !== "deposit" && transition.stage !== "fill")) return false;
  const edits: CallTampering["edits"] = new Map(
    fieldsOf(transition)
      .filter(({ role }) => isChain(role))
      .map(({ path, form }) => [
        path,
        (honest): unknown => fit(far.swap(honest.get(path)), form, bridge.port.addresses),
      ]),
  );
  return takesEffect(bridge, tamperedPath(transition, { name: "made for the far chain", edits, far: "made" }));
}

/** For a call that is refused there: whether that is for its id or its signature alone. */
export const isTiedToChain = (transition: Transition, bridge: BridgeUnderTest): boolean =>
  takesEffect(bridge, tamperedPath(transition, { ...SENT_FAR, far: "made" }));
