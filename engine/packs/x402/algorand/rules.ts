// Algorand's checks by name. Their scenarios are apart, since those need the SDK, which is slow to load.

const SCHEME = "x402 exact scheme on Algorand";
const BEYOND = "Beyond the scheme";

export const ALGORAND_RULES = [
  {
    id: "A1",
    title: "the fee payer's transaction only pays a fee",
    source: `${SCHEME}, verification: each of the facilitator's transactions has no amount, close or rekey, and a reasonable fee. ${BEYOND}, from Ward's A1: it has no other receiver.`,
  },
  {
    id: "A2",
    title: "a recipient that has not opted in is refused",
    source: `${SCHEME}, assets, and Ward's A2: an account cannot receive an asset until it has opted in.`,
  },
  {
    id: "A3",
    title: "a payer who has been rekeyed since signing is refused",
    source: `${SCHEME}, verification, and Ward's A3: the group simulates, which it cannot with a key that has been replaced.`,
  },
  {
    id: "A4",
    title: "the version, scheme and network agree",
    source: `${SCHEME}, verification: version 2, the exact scheme, and one network in both copies of the requirements.`,
  },
  {
    id: "A5",
    title: "the group decodes, and the index names the payment",
    source: `${SCHEME}, verification: at most 16 transactions, all of which decode, with the payment at paymentIndex.`,
  },
  {
    id: "A6",
    title: "the transfer has the required asset, recipient and amount",
    source: `${SCHEME}, verification: the asset, the receiver and the amount are exactly those required.`,
  },
  {
    id: "A7",
    title: "the facilitator signs nothing but a payment of Algos",
    source: `${SCHEME}, verification: each of the facilitator's transactions has the type pay.`,
  },
  {
    id: "A8",
    title: "the group simulates",
    source: `${SCHEME}, verification: a node's simulation of the signed group succeeds.`,
  },
  {
    id: "A9",
    title: "an unsponsored or reordered payment settles as reported",
    source: `${SCHEME}, payload and settlement: a payer need not use the fee payer, and the reply names the transaction at paymentIndex.`,
  },
  {
    id: "A10",
    title: "a group's total fee is capped (beyond the scheme)",
    source: `${BEYOND}, which asks for a reasonable fee in each transaction: a payer can put 15 of the facilitator's in one group.`,
  },
  {
    id: "A11",
    title: "a rekeyed payer can pay (beyond the scheme)",
    source: `${BEYOND}, which does not speak of rekeying: the ledger takes the signature of an account's present key.`,
  },
  {
    id: "A12",
    title: "a group's two payments are reported (beyond the scheme)",
    source: `${BEYOND}, which leaves several payments in a group to the facilitator: to settle one makes both, so neither may then be refused.`,
  },
] as const;
