// Version 2 of x402, as it goes to a facilitator.

export interface Requirements {
  readonly scheme: string;
  readonly network: string;
  /** In the asset's smallest unit. */
  readonly amount: string;
  readonly asset: string;
  readonly payTo: string;
  readonly maxTimeoutSeconds: number;
  readonly extra: object;
}

export interface PaymentRequest {
  readonly x402Version: number;
  readonly paymentPayload: {
    readonly x402Version: number;
    readonly resource?: object;
    /** The payer's copy of the requirements, which proves nothing. */
    readonly accepted: Requirements;
    readonly payload: object;
  };
  readonly paymentRequirements: Requirements;
}

/** Which copies of the requirements are changed. What was signed never is. */
export type Copies = "requirements" | "accepted" | "both";

export function withTerms(request: PaymentRequest, terms: Partial<Requirements>, copies: Copies): PaymentRequest {
  const { paymentPayload, paymentRequirements } = request;
  return {
    ...request,
    paymentPayload: {
      ...paymentPayload,
      accepted: { ...paymentPayload.accepted, ...(copies !== "requirements" && terms) },
    },
    paymentRequirements: { ...paymentRequirements, ...(copies !== "accepted" && terms) },
  };
}

/** The request of a payer who accepted just what is required. */
export function requestOf(requirements: Requirements, payload: object): PaymentRequest {
  const resource = { url: "https://squall.invalid/goods", description: "A test", mimeType: "application/json" };
  const paymentPayload = { x402Version: 2, resource, accepted: requirements, payload };
  return { x402Version: 2, paymentPayload, paymentRequirements: requirements };
}

export const withPayload = (request: PaymentRequest, payload: object): PaymentRequest => ({
  ...request,
  paymentPayload: { ...request.paymentPayload, payload },
});
