// All that is worked out before the first case.
import type { AuthorityGate } from "../../../contract/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { Transition } from "../calls/lifecycle.js";
import type { CallTampering } from "../calls/order-call.js";
import type { Recovery } from "../recovery/recover.js";
import { openFarChain } from "./far-chain.js";
import { gateOf } from "./gates.js";
import { otherCallersOf } from "./other-callers.js";
import { tamperingsOf } from "./tamperings.js";
import { type Template, templatesOf } from "./templates.js";

export interface BridgeAnalysis extends Recovery {
  readonly bridge: BridgeUnderTest;
  readonly transitions: readonly Transition[];
  readonly tamperings: ReadonlyMap<Transition, readonly CallTampering[]>;
  /** For each fill. An open one has none. */
  readonly gates: ReadonlyMap<Transition, AuthorityGate | undefined>;
  readonly templates: readonly Template[];
}

export function analyse(recovery: Recovery, bridge: BridgeUnderTest): BridgeAnalysis {
  const transitions = recovery.lifecycles.flatMap((lifecycle) => lifecycle.transitions);
  const far = openFarChain(recovery.facts);
  const tamperings = new Map(
    transitions.map((transition) => [
      transition,
      [...tamperingsOf(transition, far, bridge), ...otherCallersOf(transition, bridge)],
    ]),
  );
  const fills = transitions.filter(({ stage, lifecycle }) => stage === "fill" && !lifecycle.isLocal);
  const gates = new Map(fills.map((transition) => [transition, gateOf(transition, bridge)]));
  const templates = templatesOf(recovery, {
    bridge,
    far,
    tamperings,
    isGated: (transition) => gates.get(transition) !== undefined,
  });
  return { ...recovery, bridge, transitions, tamperings, gates, templates };
}
