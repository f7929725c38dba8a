// A bridge that takes both tokens and the chain's coin has a path for each, and a guard may be on one alone.
import { fit } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { pin } from "../calls/decision.js";
import { fieldsOf, openerOf, type OrderLifecycle } from "../calls/lifecycle.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import { type ArgumentField, PAYMENT } from "../interface/layout.js";
import { party } from "../sources/party-sources.js";
import { FEW_TRIES, type LifecycleBuilder } from "./lifecycle-builder.js";

/** @param followers Those of the lifecycle in tokens. */
export function nativeLifecycleOf(
  lifecycle: OrderLifecycle,
  followers: readonly FunctionCandidate[],
  builder: LifecycleBuilder,
): OrderLifecycle | undefined {
  const { port, tokens } = builder.facts.bridge;
  const opener = openerOf(lifecycle);
  if (!port.coin || opener.honest.outcome.isInCoin || !opener.plan.layout.entry.isPayable) return undefined;
  const all = fieldsOf(opener).filter(({ role }) => role === "token");
  const paying = all.filter(({ path }) => says(path, "input side") === (opener.stage === "deposit"));
  // A wrapped coin's address may stand for the coin too.
  const spellings = [...port.coin.spellings, ...tokens.slice(1)];
  const choices: ArgumentField[][] = paying.length % Math.max(1, all.length) > 0 ? [all, paying] : [all];
  for (const fields of choices) {
    for (const spelling of fields.length > 0 ? spellings : spellings.slice(0, 1)) {
      const transition = builder.copy(lifecycle, lifecycle.clock.chosen, { isNative: true });
      const { sources } = transition.plan;
      for (const { path, form } of fields) {
        const decision = sources.get(path);
        if (decision && fit(spelling, form, port.addresses) !== undefined) pin(decision, party(spelling));
      }
      const payment = sources.get(PAYMENT.path);
      if (payment && !payment.chosen.late) payment.chosen = payment.candidates[1] ?? payment.chosen;
      if (!builder.solved(transition, FEW_TRIES)) continue;
      builder.follow(transition.lifecycle, followers, 3 * FEW_TRIES);
      return transition.lifecycle;
    }
  }
  return undefined;
}
