// The seller's side of x402 over HTTP.
import * as z from "zod";
import { Facilitator } from "../../packs/x402/universal/facilitator.js";
import type { PaymentRequest, Requirements } from "../../packs/x402/universal/wire.js";
import { jsonOf, send } from "../../run/checks/send.js";
import type { Charge } from "./options.js";
import { HttpRefusal } from "./refusal.js";

const TIMEOUT_SECONDS = 60;
const MOST_REMEMBERED = 100_000;

const paymentPayload = z.looseObject({
  x402Version: z.literal(2),
  accepted: z.looseObject({}),
  payload: z.looseObject({}),
});
const encoded = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64");

export class Paywall {
  private readonly facilitator: Facilitator;
  private readonly requirements: Requirements;
  /** A facilitator may answer a repeated payment with its first success. */
  private readonly served = new Set<string>();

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
    await this.ask("verify", payment);
  }

  /** Gives the headers of the reply that it has paid for. */
  async settle(payment: PaymentRequest): Promise<Record<string, string>> {
    const receipt = await this.ask("settle", payment);
    const transaction = typeof receipt.transaction === "string" ? receipt.transaction.toLowerCase() : "";
    if (transaction === "") throw new HttpRefusal(502, "the facilitator named no transaction for the payment");
    if (this.served.has(transaction)) throw this.demand("this payment has already been served");
    if (this.served.add(transaction).size > MOST_REMEMBERED)
      this.served.delete(this.served.values().next().value ?? "");
    return { "payment-response": encoded(receipt) };
  }

  private async ask(
    endpoint: "verify" | "settle",
    payment: PaymentRequest,
  ): Promise<Readonly<Record<string, unknown>>> {
    const answer = await this.facilitator.ask(endpoint, payment);
    if (answer.kind === "accepted") return answer.fields;
    if (answer.kind === "refused") throw this.demand(`the payment was refused: ${answer.reason}`);
    const outcome = endpoint === "verify" ? "nothing was charged" : "the payment may have been made";
    throw new HttpRefusal(502, `the facilitator that takes payments gave no answer, and ${outcome}`);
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
