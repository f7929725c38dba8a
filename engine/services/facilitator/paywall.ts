// The seller's side of x402 over HTTP.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { withoutRequest } from "../../core/checks/request-secrets.js";
import { type Answer, Facilitator, transactionOf } from "../../packs/x402/universal/facilitator.js";
import type { PaymentRequest, Requirements } from "../../packs/x402/universal/wire.js";
import { jsonOf, send } from "../../run/checks/send.js";
import type { Charge } from "./options.js";
import { HttpRefusal } from "./refusal.js";

const TIMEOUT_SECONDS = 60;
const MOST_REMEMBERED = 100_000;
const PENDING_RETRIES = 2;
const PENDING_MILLISECONDS = 1000;

const paymentPayload = z.looseObject({
  x402Version: z.literal(2),
  accepted: z.looseObject({}),
  payload: z.looseObject({}),
});
const encoded = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64");
const keyOf = ({ paymentPayload: { payload } }: PaymentRequest): string =>
  createHash("sha256").update(JSON.stringify(payload)).digest("hex");

function forgetOldest(remembered: Set<string> | Map<string, string>): void {
  if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value ?? "");
}

export class Paywall {
  private readonly facilitatorUrl: string;
  private readonly facilitator: Facilitator;
  private readonly requirements: Requirements;
  /** A facilitator may answer a repeated payment with its first success. */
  private readonly served = new Set<string>();
  /** Payments that may have been made and are not yet served, each with its transaction, or "" if none was named. */
  private readonly unresolved = new Map<string, string>();

  constructor(
    { amount, asset, payTo, facilitator, network = "stellar:testnet" }: Charge,
    private readonly resourceUrl: () => string,
    signal: AbortSignal,
  ) {
    const terms = { maxTimeoutSeconds: TIMEOUT_SECONDS, extra: { areFeesSponsored: true } };
    this.requirements = { scheme: "exact", network, amount, asset, payTo, ...terms };
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      timeout: `${TIMEOUT_SECONDS + 10}s`,
    };
    this.facilitatorUrl = facilitator;
    this.facilitator = new Facilitator(facilitator, (url, given) =>
      send(new URL(url), { ...request, body: JSON.stringify(given?.body) }, signal),
    );
  }

  /** The requirements are always ours, whatever the payer says that it accepted. */
  read(header: unknown): PaymentRequest {
    if (typeof header !== "string") throw this.demand("the PAYMENT-SIGNATURE header is required");
    const { data } = paymentPayload.safeParse(jsonOf(Buffer.from(header, "base64").toString()));
    if (!data) throw this.demand("the PAYMENT-SIGNATURE header is not a payment of version 2, as JSON in base64");
    return {
      x402Version: 2,
      paymentPayload: data as unknown as PaymentRequest["paymentPayload"],
      paymentRequirements: this.requirements,
    };
  }

  async verify(payment: PaymentRequest): Promise<void> {
    // Its nonce may be spent by now, and verify would then refuse a payer who has paid.
    if (this.unresolved.has(keyOf(payment))) return;
    const answer = await this.facilitator.ask("verify", payment);
    if (answer.kind === "refused") throw this.refusal(answer.reason);
    if (answer.kind !== "accepted")
      throw new HttpRefusal(502, "the facilitator that takes payments gave no answer, and nothing was charged");
  }

  /**
   * Gives the headers of the reply that it has paid for.
   * @param gone Once the payer has left, a pending payment is kept for its return.
   */
  async settle(payment: PaymentRequest, gone: AbortSignal): Promise<Record<string, string>> {
    const key = keyOf(payment);
    let answer = await this.askToSettle(key, payment);
    for (let retry = 0; answer.kind === "pending" && retry < PENDING_RETRIES; retry++) {
      await sleep(PENDING_MILLISECONDS, undefined, { signal: gone });
      answer = await this.askToSettle(key, payment);
    }
    if (answer.kind === "accepted") return this.serve(key, answer);
    const sent = this.unresolved.get(key);
    // A refusal that does not name the transaction that was sent may only mean that this one spent the nonce.
    if (answer.kind === "refused" && (sent === undefined || (sent !== "" && sent === transactionOf(answer)))) {
      this.unresolved.delete(key);
      throw this.refusal(answer.reason);
    }
    // Never 402, which asks for a new payment.
    const advice = "Send the same payment again, and make no other.";
    const more = { headers: { "retry-after": "5" }, body: sent ? { transaction: sent } : {} };
    if (answer.kind === "pending") throw new HttpRefusal(503, `the payment is still pending. ${advice}`, more);
    throw new HttpRefusal(
      502,
      `the facilitator that takes payments gave no answer, and the payment may have been made. ${advice}`,
      more,
    );
  }

  private async askToSettle(key: string, payment: PaymentRequest): Promise<Answer> {
    const answer = await this.facilitator.ask("settle", payment);
    if (answer.kind === "pending" || answer.kind === "unclear") {
      this.unresolved.set(key, transactionOf(answer) || (this.unresolved.get(key) ?? ""));
      forgetOldest(this.unresolved);
    }
    return answer;
  }

  private serve(key: string, receipt: Answer & { readonly kind: "accepted" }): Record<string, string> {
    const transaction = transactionOf(receipt).toLowerCase();
    if (transaction === "") throw new HttpRefusal(502, "the facilitator named no transaction for the payment");
    this.unresolved.delete(key);
    if (this.served.has(transaction)) throw this.demand("this payment has already been served");
    forgetOldest(this.served.add(transaction));
    return { "payment-response": encoded(receipt.fields) };
  }

  /** The facilitator's path may be the operator's key, which its errors must not pass on to a payer. */
  private refusal(reason: string): HttpRefusal {
    return this.demand(`the payment was refused: ${withoutRequest(reason, this.facilitatorUrl)}`);
  }

  private demand(error: string): HttpRefusal {
    const resource = {
      url: this.resourceUrl(),
      description: "Tests an x402 facilitator",
      mimeType: "application/json",
    };
    const body = { x402Version: 2, error, resource, accepts: [this.requirements] };
    return new HttpRefusal(402, error, { headers: { "payment-required": encoded(body) }, body });
  }
}
