// What an oracle is told, and what it answers.
import type { Now } from "../../../core/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { OrderDeadlines } from "../calls/deadlines.js";
import type { Transition } from "../calls/lifecycle.js";
import type { CallHistory, PerformedCall, PlannedCall } from "../calls/order-call.js";

/** A call that is about to be made, with what its order has been through. */
export interface OrderSituation extends PlannedCall {
  readonly orderHistory: CallHistory;
  readonly now: Now;
  readonly deadlines: OrderDeadlines | undefined;
}

export interface ViolationProof {
  readonly text: string;
  /** Why it may be as intended. It is then only a warning. */
  readonly excuse?: string;
  /** Why it may not be so with the bridge's real neighbours. It then decides nothing. */
  readonly doubt?: string;
}

export interface ViolationOracle {
  readonly applies: (situation: OrderSituation, bridge: BridgeUnderTest) => boolean;
  /** Undefined where accepting the call was harmless. */
  readonly proof: (
    situation: OrderSituation,
    call: PerformedCall,
    bridge: BridgeUnderTest,
  ) => ViolationProof | undefined;
}

export const isUntouched = ({ orderHistory, tampering }: OrderSituation): boolean =>
  !tampering && orderHistory.every((call) => !call.tampering);
export const isPayout = ({ stage }: Transition): boolean => stage === "fill" || stage === "settlement";
