import type { Payment, TermTampering } from "./adapter.js";
import { type Requirements, withTerms } from "./wire.js";

/** @param instead What to ask for in place of each term. The amount is tripled. */
export function withTermChanged<Changed extends Payment>(
  payment: Changed,
  { term, copies }: TermTampering,
  { network, asset, payTo }: Pick<Requirements, "network" | "asset" | "payTo">,
): Changed {
  const terms = {
    network: { network },
    asset: { asset },
    recipient: { payTo },
    amount: { amount: String(payment.amount * 3n) },
  };
  return { ...payment, request: withTerms(payment.request, terms[term], copies) };
}
