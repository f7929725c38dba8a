// Finds broken guards in an intent bridge or an escrow.
import { type CommonContext, portOf, type WorldPort } from "../../contract/index.js";
import { advance, checkOptions, Inconclusive, type Participant } from "../../core/index.js";
import { packContext } from "../options.js";
import type { BridgeUnderTest } from "./bridge.js";
import type { PerformedCall } from "./calls/order-call.js";
import { candidatesOf } from "./interface/candidates.js";
import { nameFunctions } from "./interface/function-names.js";
import type { PayloadType } from "./interface/layout.js";
import { payloadsToTry } from "./recovery/seen-payloads.js";
import { type CheckedOptions, checkNames, intentsOptions, type IntentsOptions, requireKnown } from "./options.js";
import { grantSpareCoin, prepareTokens, readyTokens } from "./recovery/ready-tokens.js";
import { recover, type Recovery, withDeadline } from "./recovery/recover.js";
import { callLogOf, momentsIn } from "./suite/call-log.js";
import { Declarer } from "./suite/declare.js";
import { NO_ORDER, noOrderNote } from "./suite/no-order.js";
import { noteRecovery } from "./suite/notes.js";
import { analyse } from "./templates/analysis.js";
import { invariantNameOf } from "./templates/templates.js";

function recoverPrepared(bridge: BridgeUnderTest, options: CheckedOptions): Recovery {
  // The calls that one recovery adds to set-up stay, even if it is then begun again.
  const prepared: PerformedCall[] = [];
  let seen: PayloadType[] = [];
  const recoverOnce = (onTrial?: string): Recovery => {
    const facts = { bridge, pins: options.arguments, hints: options.hints, chains: { own: [], foreign: [] } };
    const recovery = recover(candidatesOf(bridge, { ...options, onTrial, seen }), facts, options);
    prepared.push(...recovery.prepared);
    return { ...recovery, prepared };
  };
  if (bridge.obstacle !== undefined) return recoverOnce();
  if (options.prepare) prepareTokens(bridge);
  let recovery = recoverOnce();
  if (options.prepare && readyTokens(recovery, bridge)) recovery = recoverOnce();
  seen = payloadsToTry(recovery);
  if (seen.length > 0) recovery = recoverOnce();
  recovery = withDeadline(recovery, bridge, recoverOnce);
  if (options.prepare) grantSpareCoin(recovery, bridge);
  return recovery;
}

function bridgeOf(port: WorldPort, { contract, actors, admins, tokens, obstacle }: CheckedOptions): BridgeUnderTest {
  const [depositor, solver, recipient, rival] = actors as [Participant, Participant, Participant, Participant];
  const parties = { depositor, solver, recipient, rival };
  const functions = nameFunctions(port.interfaceOf(contract), port.sourceFactsOf?.(contract));
  return { port, contract, ...functions, tokens, parties, admins, obstacle };
}

/** Works out a bridge's order and functions by calling it, and then tries to replay, misroute and mistime orders. */
export function intents(suite: CommonContext, given: IntentsOptions): void {
  const context = packContext(suite, "intents");
  const options = checkOptions(intentsOptions, given, "intents");
  const port = portOf(context.world, "intents");
  const bridge = bridgeOf(port, options);
  const candidates = candidatesOf(bridge, options);
  checkNames(options, bridge.shape, candidates);
  if (!candidates.some(({ takesOrder }) => takesOrder)) {
    context.note(...noOrderNote(candidates));
    context.check("intents", { run: () => Promise.reject(new Inconclusive(NO_ORDER)) });
    return;
  }

  const analysis = analyse(recoverPrepared(bridge, options), bridge);
  requireKnown("accept", "invariant", options.accept, ["gated_fill", ...analysis.templates.map(invariantNameOf)]);
  noteRecovery(context, analysis, options);
  const log = port.stage.ghosts.create(callLogOf({ history: [], latest: undefined }), "the calls that took effect");
  new Declarer(context, analysis, log).declare(options.accept);
  const toDeadlines = advance.aimed(() => momentsIn(log.value));
  context.prefer({ steps: [2, 8], advance: advance.oneOf(0, toDeadlines) });
}
