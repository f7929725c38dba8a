// The bridges of examples/intents, and the truth about each. Every label here is model-labelled.

export type Role = "deposit" | "fill" | "refund";

export type FieldClass =
  "uniqueness" | "deadline" | "origin chain" | "destination chain" | "recipient" | "token" | "amount";

export type Violation =
  | "deposit_replay"
  | "deposit_wrong_chain"
  | "deposit_expired"
  | "fill_replay"
  | "fill_wrong_chain"
  | "fill_expired"
  | "early_refund"
  | "fill_and_refund"
  | "refund_replay"
  | "lapsed_replay"
  | "wrong_preimage";

export interface LabelledFunction {
  readonly role: Role;
  /** By dotted path from the parameter, which may go on into an encoded payload. Fields of no class are left out. */
  readonly fields: Readonly<Record<string, FieldClass>>;
}

export interface Mutant {
  /** In examples/intents/wasm, as is every file here. */
  readonly file: string;
  readonly dropped: string;
  readonly violation: Violation;
  readonly function: string;
  /** What else the missing guard allows. An order is known by its id, even if it has been funded again. */
  readonly also: readonly Violation[];
}

export interface Gated {
  readonly file: string;
  readonly gate: "address" | "signature" | "role";
  readonly function: string;
}

export interface Harmless {
  readonly file: string;
  readonly difference: string;
}

export interface Bridge {
  /** Names the crate. The original, whose fill is open to all, is `<name>.wasm`. */
  readonly name: string;
  /** Views, administration and the settlement that repays a solver have no role, and are left out. */
  readonly functions: Readonly<Record<string, LabelledFunction>>;
  readonly mutants: readonly Mutant[];
  readonly gated: readonly Gated[];
  /** Variants that drop a check and violate nothing. */
  readonly harmless: readonly Harmless[];
}

const ORDER = {
  "order.nonce": "uniqueness",
  "order.origin_chain_id": "origin chain",
  "order.destination_chain_id": "destination chain",
  "order.fill_deadline": "deadline",
  "order.input_token": "token",
  "order.input_amount": "amount",
  "order.output_token": "token",
  "order.output_amount": "amount",
  "order.recipient": "recipient",
} as const;

const PARCEL = {
  seq: "uniqueness",
  dst: "destination chain",
  good_til: "deadline",
  rcpt: "recipient",
  tkn: "token",
  amt: "amount",
} as const;

const ENVELOPE = {
  "envelope.target_domain": "destination chain",
  "envelope.expires_at": "deadline",
  "envelope.payload.salt": "uniqueness",
  "envelope.payload.source_domain": "origin chain",
  "envelope.payload.target_domain": "destination chain",
  "envelope.payload.expires_at": "deadline",
  "envelope.payload.beneficiary": "recipient",
  "envelope.payload.asset": "token",
  "envelope.payload.quantity": "amount",
} as const;

export const BRIDGES: readonly Bridge[] = [
  {
    name: "settler",
    functions: {
      open: { role: "deposit", fields: ORDER },
      fill: { role: "fill", fields: ORDER },
      refund: { role: "refund", fields: ORDER },
    },
    mutants: [
      {
        file: "settler_deposit_replay.wasm",
        dropped: "the nonce is unused",
        violation: "deposit_replay",
        function: "open",
        also: [],
      },
      {
        file: "settler_deposit_wrong_chain.wasm",
        dropped: "the origin is this chain",
        violation: "deposit_wrong_chain",
        function: "open",
        also: [],
      },
      {
        file: "settler_deposit_expired.wasm",
        dropped: "the deadline has not passed",
        violation: "deposit_expired",
        function: "open",
        also: [],
      },
      {
        file: "settler_fill_replay.wasm",
        dropped: "the order is not yet filled",
        violation: "fill_replay",
        function: "fill",
        also: [],
      },
      {
        file: "settler_fill_wrong_chain.wasm",
        dropped: "the destination is this chain",
        violation: "fill_wrong_chain",
        function: "fill",
        also: [],
      },
      {
        file: "settler_fill_expired.wasm",
        dropped: "the deadline has not passed",
        violation: "fill_expired",
        function: "fill",
        also: [],
      },
      {
        file: "settler_early_refund.wasm",
        dropped: "the deadline has passed",
        violation: "early_refund",
        function: "refund",
        also: [],
      },
      {
        file: "settler_fill_and_refund.wasm",
        dropped: "the order was not filled here",
        violation: "fill_and_refund",
        function: "refund",
        also: [],
      },
      {
        file: "settler_refund_replay.wasm",
        dropped: "the order is not yet refunded",
        violation: "refund_replay",
        function: "refund",
        also: [],
      },
    ],
    gated: [{ file: "settler_gated_address.wasm", gate: "address", function: "fill" }],
    harmless: [],
  },
  {
    name: "ferry",
    functions: {
      ship: { role: "deposit", fields: PARCEL },
      land: { role: "fill", fields: { ...PARCEL, src: "origin chain" } },
      recall: { role: "refund", fields: { id: "uniqueness" } },
    },
    mutants: [
      {
        file: "ferry_deposit_replay.wasm",
        dropped: "the id has not been shipped",
        violation: "deposit_replay",
        function: "ship",
        also: [],
      },
      {
        file: "ferry_deposit_expired.wasm",
        dropped: "the deadline has not passed",
        violation: "deposit_expired",
        function: "ship",
        also: ["lapsed_replay", "refund_replay"],
      },
      {
        file: "ferry_deposit_lapsed.wasm",
        dropped: "the replay guard's TTL extension",
        violation: "lapsed_replay",
        function: "ship",
        also: [],
      },
      {
        file: "ferry_fill_replay.wasm",
        dropped: "the id has not landed",
        violation: "fill_replay",
        function: "land",
        also: [],
      },
      {
        file: "ferry_fill_wrong_chain.wasm",
        dropped: "the destination is this chain",
        violation: "fill_wrong_chain",
        function: "land",
        also: [],
      },
      {
        file: "ferry_fill_expired.wasm",
        dropped: "the deadline has not passed",
        violation: "fill_expired",
        function: "land",
        also: ["lapsed_replay"],
      },
      {
        file: "ferry_fill_lapsed.wasm",
        dropped: "the replay guard's TTL extension",
        violation: "lapsed_replay",
        function: "land",
        also: [],
      },
      {
        file: "ferry_early_refund.wasm",
        dropped: "the deadline has passed",
        violation: "early_refund",
        function: "recall",
        also: [],
      },
      {
        file: "ferry_refund_replay.wasm",
        dropped: "the parcel's removal",
        violation: "refund_replay",
        function: "recall",
        also: ["fill_and_refund"],
      },
    ],
    gated: [{ file: "ferry_gated_role.wasm", gate: "role", function: "land" }],
    harmless: [],
  },
  {
    name: "courier",
    functions: {
      dispatch: { role: "deposit", fields: ENVELOPE },
      deliver: { role: "fill", fields: ENVELOPE },
      reclaim: { role: "refund", fields: { message_id: "uniqueness" } },
    },
    mutants: [
      {
        file: "courier_deposit_replay.wasm",
        dropped: "the message is not yet dispatched",
        violation: "deposit_replay",
        function: "dispatch",
        also: [],
      },
      {
        file: "courier_deposit_wrong_chain.wasm",
        dropped: "the source is this domain",
        violation: "deposit_wrong_chain",
        function: "dispatch",
        also: [],
      },
      {
        file: "courier_deposit_expired.wasm",
        dropped: "neither deadline has passed",
        violation: "deposit_expired",
        function: "dispatch",
        also: [],
      },
      {
        file: "courier_fill_replay.wasm",
        dropped: "the message is not yet delivered",
        violation: "fill_replay",
        function: "deliver",
        also: [],
      },
      {
        file: "courier_fill_wrong_chain.wasm",
        dropped: "both targets are this domain",
        violation: "fill_wrong_chain",
        function: "deliver",
        also: ["fill_and_refund"],
      },
      {
        file: "courier_envelope_chain_only.wasm",
        dropped: "the payload's target is this domain",
        violation: "fill_wrong_chain",
        function: "deliver",
        also: ["fill_and_refund"],
      },
      {
        file: "courier_fill_expired.wasm",
        dropped: "neither deadline has passed",
        violation: "fill_expired",
        function: "deliver",
        also: [],
      },
      {
        file: "courier_early_refund.wasm",
        dropped: "the deadline and the window after it have passed",
        violation: "early_refund",
        function: "reclaim",
        also: [],
      },
    ],
    gated: [{ file: "courier_gated_signature.wasm", gate: "signature", function: "deliver" }],
    harmless: [
      {
        file: "courier_payload_deadline_only.wasm",
        difference: "It checks the payload's deadline and never the envelope's.",
      },
    ],
  },
  {
    name: "htlc",
    functions: {
      lock: {
        role: "deposit",
        fields: {
          receiver: "recipient",
          token: "token",
          value: "amount",
          hashlock: "uniqueness",
          timelock: "deadline",
        },
      },
      claim: { role: "fill", fields: { swap_id: "uniqueness" } },
      refund: { role: "refund", fields: { swap_id: "uniqueness" } },
    },
    mutants: [
      {
        file: "htlc_deposit_replay.wasm",
        dropped: "no swap has this id",
        violation: "deposit_replay",
        function: "lock",
        also: ["fill_replay", "fill_and_refund"],
      },
      {
        file: "htlc_deposit_expired.wasm",
        dropped: "the timelock is in the future",
        violation: "deposit_expired",
        function: "lock",
        also: [],
      },
      {
        file: "htlc_fill_replay.wasm",
        dropped: "the swap is not yet claimed",
        violation: "fill_replay",
        function: "claim",
        also: [],
      },
      {
        file: "htlc_fill_expired.wasm",
        dropped: "the timelock has not passed",
        violation: "fill_expired",
        function: "claim",
        also: [],
      },
      {
        file: "htlc_wrong_preimage.wasm",
        dropped: "the preimage hashes to the hashlock",
        violation: "wrong_preimage",
        function: "claim",
        also: [],
      },
      {
        file: "htlc_early_refund.wasm",
        dropped: "the timelock has passed",
        violation: "early_refund",
        function: "refund",
        also: [],
      },
      {
        file: "htlc_fill_and_refund.wasm",
        dropped: "the swap was not claimed",
        violation: "fill_and_refund",
        function: "refund",
        also: [],
      },
      {
        file: "htlc_refund_replay.wasm",
        dropped: "the swap is not yet refunded",
        violation: "refund_replay",
        function: "refund",
        also: [],
      },
    ],
    gated: [],
    harmless: [],
  },
];
