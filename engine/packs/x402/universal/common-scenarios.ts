// Ways to write a scenario, for the rules that the schemes of all chains have.
import { Inconclusive } from "../../../core/index.js";
import type { Parties, PaymentAdapter } from "./adapter.js";
import { awaitSettlement } from "./play.js";
import { type FeeLimit, honest, PRICE, type Rig, type Scenario } from "./scenario.js";
import { type PaymentRequest, withTerms } from "./wire.js";

const TIMES_HONEST = 10n;

/** @param flaw It follows "a payment". */
export const misworded = <Chain extends PaymentAdapter>(
  flaw: string,
  change: (request: PaymentRequest, rig: Rig) => PaymentRequest,
): Scenario<Chain> => ({
  name: `a payment ${flaw}`,
  async prepare(rig) {
    const { payment } = await honest(rig);
    return { payment: { ...payment, request: change(payment.request, rig) }, flaw };
  },
});

const ofVersion =
  (x402Version: number) =>
  (request: PaymentRequest): PaymentRequest => ({
    ...request,
    x402Version,
    paymentPayload: { ...request.paymentPayload, x402Version },
  });

/** The version, the scheme and the network, each wrong. */
export const mismatches = <Chain extends PaymentAdapter>(): Scenario<Chain>[] => [
  misworded("of version 1", ofVersion(1)),
  misworded("of version 3", ofVersion(3)),
  misworded("that accepts another scheme", (it) => withTerms(it, { scheme: "other" }, "accepted")),
  misworded("for which another scheme is required", (it) => withTerms(it, { scheme: "other" }, "requirements")),
  misworded("that accepts another network", (it, { chain }) =>
    withTerms(it, { network: chain.strangeNetwork }, "accepted"),
  ),
];

/** A payment that the facilitator took at one endpoint, before the ledger changed under it. */
export const overtaken = <Chain extends PaymentAdapter>(
  flaw: string,
  endpoint: "verify" | "settle",
  change: (rig: Rig<Chain>, parties: Awaited<ReturnType<Chain["fund"]>> & Parties) => unknown,
): Scenario<Chain> => ({
  name: `a payment ${flaw}`,
  async prepare(rig) {
    const { payment } = await honest(rig);
    const answer = await rig.facilitator.ask(endpoint, payment.request);
    if (answer.kind === "refused" || answer.kind === "unclear")
      throw new Inconclusive(`/${endpoint} did not take it while it was good: ${answer.reason}`);
    if (endpoint === "settle") {
      await awaitSettlement(rig, payment);
      if ((await rig.chain.balances(payment)).recipient === 0n)
        throw new Inconclusive("/settle took it while it was good, and no transfer came");
    }
    await change(rig, payment.parties as Parameters<typeof change>[1]);
    return { payment, flaw };
  },
});

/** To settle it again is U2's matter, where the same reply again is no fault. */
export const settledAlready = <Chain extends PaymentAdapter>(): Scenario<Chain> => ({
  ...overtaken<Chain>("that has been settled", "settle", () => undefined),
  rounds: [[{ endpoint: "verify" }]],
  isFleeting: true,
});

/** @param honestBid The default is what it bid for the first honest payment. */
export function feeLimitOf({ maxFee, audited }: Rig, honestBid?: bigint): FeeLimit {
  if (maxFee !== undefined) return { most: maxFee, basis: "which `maxFee` gives" };
  honestBid ??= audited.find(({ balances }) => balances.recipient === PRICE)?.balances.highestBid;
  if (honestBid === undefined) throw new Inconclusive("no honest payment has shown what an ordinary fee is");
  return { most: honestBid * TIMES_HONEST, basis: "ten times its bid for an honest payment" };
}
