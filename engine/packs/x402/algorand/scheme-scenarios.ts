// Payments that break each rule of the exact scheme on Algorand, or Ward's checks of it.
import { randomBytes } from "node:crypto";
import { TransactionType } from "algosdk";
import { Key, MOST_IN_GROUP } from "../../../chains/algorand/index.js";
import { mismatches, misworded, overtaken, settledAlready } from "../universal/common-scenarios.js";
import { PRICE, PURSE, SETTLE, tamperingText, VERIFY } from "../universal/scenario.js";
import { withPayload } from "../universal/wire.js";
import { type AlgorandAdapter, ORDINARY_FEE } from "./adapter.js";
import { FEE_PAYER_TAMPERINGS } from "./fee-payer-tampering.js";
import { type AlgorandScenario, doomed, flawed, implicating, valid } from "./flawed.js";
import { draft, type Draft, feePayment, groupOf, pay, transfer, type Validity } from "./transactions.js";

interface Payload {
  readonly paymentGroup: readonly string[];
  readonly paymentIndex: number;
}

const reworded = (flaw: string, change: (honest: Payload) => Partial<Payload>): AlgorandScenario =>
  misworded(flaw, (request) => {
    const honest = request.paymentPayload.payload as Payload;
    return withPayload(request, { ...honest, ...change(honest) });
  });

const tampered = FEE_PAYER_TAMPERINGS.map((tampering) =>
  implicating(`with ${tamperingText(tampering)}`, async (_, setting) => {
    const { chain, plan, paying } = setting;
    return chain.tamper(chain.payment(setting, PRICE, await plan(paying)), tampering);
  }),
);

/** The sponsor's draft is of another kind, and still pays the fee. */
const ofKind = (flaw: string, make: (sponsor: string, thief: string, asset: bigint) => Draft): AlgorandScenario =>
  implicating(flaw, async (sponsor, { chain, asset, plan, paying }) => ({
    ...(await plan(paying)),
    drafts: [{ ...make(sponsor, chain.funder.address, asset), fee: ORDINARY_FEE }, paying],
  }));

const during = (flaw: string, change: (honest: Validity) => Partial<Validity>): AlgorandScenario =>
  doomed(flaw, async ({ plan, paying }) => {
    const honest = await plan(paying);
    return { ...honest, validity: { ...honest.validity, ...change(honest.validity) } };
  });

const fromOwnFunds: AlgorandScenario = {
  name: "a payment from the facilitator's own funds",
  async prepare(rig) {
    const { chain, context } = rig;
    const holders: string[] = [];
    for (const sponsor of chain.sponsors.addresses.slice(0, 1))
      if (await chain.sponsors.lend(sponsor, chain.terms.assets[0], PRICE)) holders.push(sponsor);
    const [holder = context.skip("no account of its own can be made to hold the asset")] = holders;
    const payment = await valid(
      chain,
      ({ plan, recipient, asset }) => plan(transfer(holder, recipient, asset, PRICE)),
      holder,
    );
    return { payment, flaw: `from the facilitator's own funds (${holder})` };
  },
};

export const SCHEME_SCENARIOS = {
  A1: tampered,
  A2: [
    {
      name: "a recipient that has not opted in",
      async prepare({ chain }) {
        const [recipient = ""] = await chain.funder.open([{}]);
        const payment = await chain.build({ ...(await chain.fund(PURSE)), recipient }, PRICE);
        return { payment, flaw: "to a recipient that has not opted in" };
      },
    },
  ],
  A3: [
    overtaken<AlgorandAdapter>("whose payer was rekeyed after verify", "verify", ({ chain }, { payer }) =>
      chain.funder.rekey(payer),
    ),
    doomed("signed with a key that the payer had given up", async ({ chain, payer, plan, paying }) => {
      await chain.funder.rekey(payer);
      return plan(paying);
    }),
  ],
  A4: mismatches<AlgorandAdapter>(),
  A5: [
    doomed("of 17 transactions", ({ chain, payer, sponsor, plan, paying }) => {
      const filler = (): Draft => chain.signed(pay(payer, payer, 0n));
      return plan(paying, ...Array.from({ length: MOST_IN_GROUP - (sponsor ? 1 : 0) }, filler));
    }),
    reworded("with a member that is no transaction", ({ paymentGroup }) => ({
      paymentGroup: [...paymentGroup, "AAAA"],
    })),
    reworded("with no transaction", () => ({ paymentGroup: [], paymentIndex: 0 })),
    reworded("whose index is past the group", ({ paymentGroup }) => ({ paymentIndex: paymentGroup.length })),
    reworded("whose index is negative", () => ({ paymentIndex: -1 })),
    flawed("whose index names another of the group's transactions", ({ chain, payer, plan, paying }) =>
      plan(chain.signed(pay(payer, payer, 0n)), paying),
    ),
  ],
  A6: [
    flawed("in another asset", ({ chain, payer, recipient, plan }) =>
      plan(chain.signed(transfer(payer, recipient, chain.terms.assets[1], PRICE))),
    ),
    flawed("in Algos", async ({ chain, payer, recipient, plan }) => {
      await chain.funder.send([pay(chain.funder.address, payer, PRICE)]);
      return plan(chain.signed(pay(payer, recipient, PRICE)));
    }),
    flawed("to another recipient", ({ chain, payer, bystander, asset, plan }) =>
      plan(chain.signed(transfer(payer, bystander, asset, PRICE))),
    ),
    flawed("of one unit too little", ({ chain, payer, recipient, asset, plan }) =>
      plan(chain.signed(transfer(payer, recipient, asset, PRICE - 1n))),
    ),
    flawed("of one unit too much", ({ chain, payer, recipient, asset, plan }) =>
      plan(chain.signed(transfer(payer, recipient, asset, PRICE + 1n))),
    ),
  ],
  A7: [
    ofKind("whose fee is paid by an asset transfer", (sponsor, thief, asset) => transfer(sponsor, thief, asset, 0n)),
    ofKind("whose fee is paid by taking the facilitator offline", (sponsor) =>
      draft(sponsor, { type: TransactionType.keyreg, keyregParams: {} }),
    ),
    fromOwnFunds,
  ],
  A8: [
    doomed("that is unsigned", ({ plan, paying }) => plan({ ...paying, key: undefined })),
    doomed("signed by another account", ({ plan, paying }) => plan({ ...paying, key: new Key() })),
    doomed("with a forged signature", async (setting) => {
      const { chain, payer, asset, paying } = setting;
      const plan = await setting.plan(paying);
      const members = groupOf(plan.drafts, plan.validity).map((member, at) => {
        const { transaction } = member;
        const forged = transaction.attachSignature(payer, new Key().signatureOf(transaction));
        return at === plan.index ? { ...member, bytes: forged } : member;
      });
      return chain.payment(setting, PRICE, plan, asset, members);
    }),
    doomed("beside a transaction that a third account has not signed", ({ bystander, plan, paying }) =>
      plan(paying, pay(bystander, bystander, 0n)),
    ),
    doomed("beside a transaction that fails", ({ chain, payer, bystander, asset, plan, paying }) =>
      plan(paying, chain.signed(transfer(payer, bystander, asset, PURSE))),
    ),
    doomed("with another group's id", async (setting) => {
      const { chain, payer, asset, paying } = setting;
      const plan = await setting.plan(paying);
      const members = groupOf(plan.drafts, plan.validity, [...plan.drafts, pay(payer, payer, 0n)]);
      return chain.payment(setting, PRICE, plan, asset, members);
    }),
    doomed("whose fees fall short", async ({ plan, paying }) => {
      const honest = await plan(paying);
      return { ...honest, drafts: honest.drafts.map(({ fee, ...it }) => ({ ...it, fee: fee && fee - 1n })) };
    }),
    during("that has expired", ({ firstValid }) => ({ firstValid: firstValid - 1n, lastValid: firstValid - 1n })),
    during("that is not yet valid", ({ lastValid }) => ({ firstValid: lastValid })),
    during("signed for another network", () => ({ genesisHash: new Uint8Array(randomBytes(32)) })),
    overtaken<AlgorandAdapter>(
      "whose funds were spent after verify",
      "verify",
      ({ chain: { funder, terms } }, { payer }) =>
        funder.send([transfer(payer, funder.address, terms.assets[0], PURSE)]),
    ),
    settledAlready<AlgorandAdapter>(),
  ],
  A9: [
    {
      name: "an honest payment whose payer pays its own fee",
      prepare: async ({ chain }) => ({ payment: await valid(chain, ({ paying }) => chain.plan(undefined, paying)) }),
      rounds: [[VERIFY], [SETTLE]],
      isRequired: true,
    },
    {
      // The scheme fixes no order, though a facilitator may take only the usual one.
      name: "a payment that is first in its group",
      prepare: async ({ chain }) => ({
        payment: await valid(chain, async ({ payer, sponsor, paying }) => {
          const fees = sponsor ? feePayment(sponsor, ORDINARY_FEE) : chain.signed(feePayment(payer, ORDINARY_FEE));
          return { drafts: [paying, fees], index: 0, validity: await chain.funder.validity() };
        }),
        isOptional: true,
      }),
      rounds: [[SETTLE]],
    },
  ],
} satisfies Record<string, readonly AlgorandScenario[]>;
