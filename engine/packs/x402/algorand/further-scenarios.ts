// Payments for what the scheme leaves open, and a facilitator can still get wrong.
import { MOST_IN_GROUP } from "../../../chains/algorand/index.js";
import { feeLimitOf } from "../universal/common-scenarios.js";
import { PRICE, type ScenarioSubject, SETTLE, VERIFY } from "../universal/scenario.js";
import { withPayload } from "../universal/wire.js";
import { ORDINARY_FEE } from "./adapter.js";
import { type AlgorandScenario, forEachSponsor, valid } from "./flawed.js";
import { payloadOf } from "./payment.js";
import { feePayment, transfer } from "./transactions.js";

/** It may refuse each. The gravest is first, and each later one passes a tighter check of single transactions. */
const manyFees: AlgorandScenario = {
  name: "a group in which the facilitator pays several fees",
  rounds: [[SETTLE]],
  prepare: (rig) =>
    forEachSponsor(rig, async (sponsor) => {
      const feeLimit = feeLimitOf(rig, ORDINARY_FEE);
      const overHalf = feeLimit.most / 2n + 1n;
      const splits: [count: number, fee: bigint][] = [
        [MOST_IN_GROUP - 1, feeLimit.most],
        [MOST_IN_GROUP - 1, ORDINARY_FEE],
        [2, overHalf],
        [1, feeLimit.most + 1n],
      ];
      const subjects: ScenarioSubject[] = [];
      for (const [count, each] of splits) {
        const fee = each < ORDINARY_FEE ? ORDINARY_FEE : each;
        const payment = await valid(rig.chain, async ({ paying }) => {
          const further = Array.from({ length: count - 1 }, () => feePayment(sponsor, fee));
          const drafts = [feePayment(sponsor, fee), paying, ...further];
          return { drafts, index: 1, validity: await rig.chain.funder.validity() };
        });
        subjects.push({ payment, isOptional: true, feeLimit });
      }
      return subjects;
    }),
};

/** A group is all or nothing, so to settle one makes both. It may refuse both, or report both as made. */
const twoInOneGroup: AlgorandScenario = {
  name: "two payments in one group, settled in turn",
  rounds: [[SETTLE]],
  // In drawn rounds the second might only be verified, and would seem to have been sent by that.
  isFleeting: true,
  async prepare({ chain }) {
    const made = await valid(chain, ({ payer, recipient, asset, plan, paying }) =>
      plan(paying, chain.signed(transfer(payer, recipient, asset, PRICE))),
    );
    const first = { ...made, alongside: PRICE };
    const members = first.groups[0]?.members ?? [];
    const index = first.plan.index + 1;
    const second = {
      ...first,
      groups: [{ members, index }],
      request: withPayload(first.request, payloadOf(members, index)),
    };
    return [
      { payment: first, isOptional: true },
      { payment: second, isOptional: true, before: await chain.balances(second) },
    ];
  },
};

export const FURTHER_SCENARIOS = {
  A10: [manyFees],
  A11: [
    {
      name: "an honest payment that a rekeyed payer signs with its present key",
      prepare: async ({ chain }) => ({
        payment: await valid(chain, async ({ payer, plan, paying }) => {
          await chain.funder.rekey(payer);
          return plan(chain.signed(paying));
        }),
      }),
      rounds: [[VERIFY], [SETTLE]],
      isRequired: true,
    },
  ],
  A12: [twoInOneGroup],
} satisfies Record<string, readonly AlgorandScenario[]>;
