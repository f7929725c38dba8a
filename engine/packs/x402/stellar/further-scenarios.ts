// Payments that test the fee, and those that the state of the ledger spoils.
import { Keypair, xdr } from "@stellar/stellar-sdk/base";
import { feeLimitOf, overtaken } from "../universal/common-scenarios.js";
import { playOrdinary } from "../universal/play.js";
import { PRICE, PURSE, SETTLE } from "../universal/scenario.js";
import type { Deviation, StellarAdapter } from "./adapter.js";
import { deviating, type StellarScenario } from "./flawed.js";

const TEN_XLM = 100_000_000n;
const MANY_INSTRUCTIONS = 100_000_000;

/** Small enough to pass under a facilitator's ceiling, which hides a larger excess by refusing it. */
const EXCESS = 2000n;

/** It may refuse, or settle for an ordinary fee. */
const costly = (name: string, envelope: Deviation["envelope"]): StellarScenario => ({
  name,
  prepare: async (rig) => ({
    ...(await deviating(rig.chain, () => ({ envelope }))),
    isOptional: true,
    feeLimit: feeLimitOf(rig),
  }),
  rounds: [[SETTLE]],
});

/** The facilitator's bid must not follow the payer's. An honest payment just before shows what it bids by itself. */
const padded = (name: string, envelope: Deviation["envelope"]): StellarScenario => ({
  name,
  async prepare(rig) {
    const { highestBid } = await rig.chain.balances(await playOrdinary(rig, [[SETTLE]]));
    const basis = "as it is to bid what it does for an honest payment, whatever the payer wrote";
    return {
      ...(await deviating(rig.chain, () => ({ envelope }))),
      isOptional: true,
      feeLimit: { most: highestBid + EXCESS / 2n, basis },
    };
  },
  rounds: [[SETTLE]],
});

/** Instructions are paid for as declared, whether or not they are used. */
const bloated = ({ ext, resources }: xdr.SorobanTransactionData): xdr.SorobanTransactionData =>
  new xdr.SorobanTransactionData({
    ext,
    resources: new xdr.SorobanResources(Object.assign({}, resources, { instructions: MANY_INSTRUCTIONS })),
    resourceFee: TEN_XLM,
  });

export const FURTHER_SCENARIOS = {
  S13: [
    costly("a fee of 10 XLM", () => ({ fee: TEN_XLM })),
    costly("a resource fee of 10 XLM", ({ data }) => ({ data: bloated(data) })),
    costly("a resource fee of 10 XLM under an ordinary total", ({ data }) => ({
      data: bloated(data),
      fee: data.resourceFee + 100n,
    })),
    padded("a fee that is 2,000 stroops too high", ({ data }) => ({ fee: data.resourceFee + 100n + EXCESS })),
    padded("a resource fee that is 2,000 stroops too high", ({ data: { ext, resources, resourceFee } }) => ({
      data: new xdr.SorobanTransactionData({ ext, resources, resourceFee: resourceFee + EXCESS }),
    })),
  ],
  S14: [
    {
      name: "a recipient with no trustline",
      async prepare({ chain }) {
        const recipient = Keypair.random().publicKey();
        chain.sandbox.served.setBalance(recipient, PURSE);
        const payment = await chain.build({ ...(await chain.fund(PURSE)), recipient }, PRICE);
        return { payment, flaw: "to a recipient with no trustline" };
      },
    },
  ],
  S15: [
    overtaken<StellarAdapter>("whose payer changed its signer after verify", "verify", ({ chain }, { payer }) =>
      chain.sandbox.served.setSigner(payer, Keypair.random().publicKey()),
    ),
  ],
} satisfies Record<string, StellarScenario[]>;
