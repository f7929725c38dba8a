// What an order's fields and a bridge's functions can be, and what must be refused.

/** The contract must enforce the first four. The rest it rightly leaves to settlement. */
export const GUARDED_CLASSES = ["uniqueness", "deadline", "origin chain", "destination chain"] as const;
export const EXPOSED_CLASSES = ["recipient", "token", "amount"] as const;
/** These only help to make a call succeed. */
const PARTS = [
  "hashlock",
  "secret",
  "payload",
  "signature",
  "public key",
  "depositor",
  "solver",
  "caller",
  "authority",
  "chain",
  "moment",
  "fee",
  "payment",
  "other",
] as const;

export const ROLES = [...GUARDED_CLASSES, ...EXPOSED_CLASSES, ...PARTS] as const;
export type FieldRole = (typeof ROLES)[number];

/**
 * A settlement repays a solver for a fill made elsewhere. A step only prepares the way for another call. A message
 * handler is told of an order by a messenger, whose own guards decide what arrives.
 */
export const STAGES = ["deposit", "fill", "refund", "settlement", "step", "message handler"] as const;
export type OrderStage = (typeof STAGES)[number];

export const VIOLATIONS = {
  deposit_replay: "An order's identifier may be deposited only once.",
  deposit_wrong_chain: "A deposit must name this chain as its origin.",
  deposit_expired: "An order may not be deposited after its deadline.",
  fill_replay: "An order may be filled only once.",
  fill_wrong_chain: "A fill must name this chain as its destination.",
  fill_expired: "An order may not be filled after its deadline.",
  wrong_preimage: "Only the preimage of its hash may unlock an order.",
  early_refund: "An order may not be refunded while it can still be filled.",
  refund_replay: "An order may be refunded only once.",
  fill_and_refund: "An order may be filled or refunded, and not both.",
  lapsed_replay: "A guard against replay must last as long as its order.",
} as const;
export type IntentViolation = keyof typeof VIOLATIONS;

export const VIOLATIONS_AT: Readonly<Record<OrderStage, readonly IntentViolation[]>> = {
  deposit: ["deposit_replay", "deposit_wrong_chain", "deposit_expired", "lapsed_replay"],
  fill: ["fill_replay", "fill_wrong_chain", "fill_expired", "wrong_preimage", "fill_and_refund", "lapsed_replay"],
  refund: ["early_refund", "refund_replay", "fill_and_refund", "lapsed_replay"],
  settlement: ["fill_replay", "fill_and_refund", "lapsed_replay"],
  step: [],
  "message handler": [],
};

export const isAmong = <T>(list: readonly T[], value: unknown): value is T => list.includes(value as T);

export const isChain = (role: FieldRole): boolean => role.endsWith("chain");
