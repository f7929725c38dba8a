// All that is worked out before the first case.
import type { BridgeUnderTest } from "../bridge.js";
import type { Transition } from "../calls/lifecycle.js";
import type { CallTampering } from "../calls/order-call.js";
import type { Recovery } from "../recovery/recover.js";
import { type FillGate, gateOf } from "./gates.js";
import { tamperingsOf } from "./tamperings.js";
import { type Template, templatesOf } from "./templates.js";

export interface BridgeAnalysis extends Recovery {
  readonly bridge: BridgeUnderTest;
  readonly transitions: readonly Transition[];
  readonly tamperings: ReadonlyMap<Transition, readonly CallTampering[]>;
  /** For each fill. An open one has none. */
  readonly gates: ReadonlyMap<Transition, FillGate | undefined>;
  readonly templates: readonly Template[];
}

export function analyse(recovery: Recovery, bridge: BridgeUnderTest): BridgeAnalysis {
  const transitions = recovery.lifecycles.flatMap((lifecycle) => lifecycle.transitions);
  const tamperings = new Map(transitions.map((transition) => [transition, tamperingsOf(transition, bridge)]));
  const fills = transitions.filter(({ stage, lifecycle }) => stage === "fill" && !lifecycle.isLocal);
  const gates = new Map(fills.map((transition) => [transition, gateOf(transition, bridge)]));
  const templates = templatesOf(recovery, {
    bridge,
    tamperings,
    isGated: (transition) => gates.get(transition) !== undefined,
  });
  return { ...recovery, bridge, transitions, tamperings, gates, templates };
}
