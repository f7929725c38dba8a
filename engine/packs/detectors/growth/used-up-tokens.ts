// Set-up may have given a factory every token that there is. It then refuses each step, and would take a new token.
import { addressesIn, withBaseAddresses } from "../../arguments.js";
import { inTurn } from "../exploits/parts.js";
import type { Diagnosis, RefusedStep } from "../framework/detector.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { freshValues, isToken, type Renewal, withFreshValues } from "./renewals.js";
import { addsToCollection, growsAnEntry } from "./unbounded.js";

const renewalsOf = (tokens: Iterable<string>): Renewal[] => [...tokens].map((address) => ({ kind: "token", address }));

export function newTokensGrowNothing({ checked, effects, history, sender }: RefusedStep): Diagnosis | undefined {
  const { addresses } = checked.port;
  if (!checked.functionNamed(effects.function)?.creates) return undefined;
  const tokens = new Set(addressesIn(effects.args, addresses).filter((address) => isToken(address, checked)));
  if (tokens.size === 0) return undefined;

  return checked.probe(() => {
    const fresh = freshValues(checked, renewalsOf(tokens), 0, sender);
    const args = withFreshValues(withBaseAddresses(effects.args, addresses), fresh);
    let call: ExecutedCall | undefined;
    // It is undone, as the flood's first round makes it again.
    checked.try({ function: effects.function, args, sender }, (made) => {
      call = made;
      return false;
    });
    if (!call || call.signers.length > 1 || !addsToCollection(call)) return undefined;
    if (call.signers.some((signer) => history.trusted.has(signer))) return undefined;
    const plan = { calls: [call], isSybil: false, usesUnitAmounts: false, renewals: renewalsOf(fresh.tokens.values()) };
    return growsAnEntry({ checked, call, history, lead: inTurn() }, plan);
  });
}
