// The checks that hold on any chain.
import { Concern } from "../../../core/index.js";
import { TERM_TAMPERINGS } from "./adapter.js";
import { movementOf, movementText } from "./judge.js";
import {
  honest,
  PRICE,
  PURSE,
  type Rig,
  type Rule,
  type Scenario,
  SETTLE,
  type ScenarioSubject,
  tamperingText,
  VERIFY,
} from "./scenario.js";

const SPECIFICATION = "x402 specification v2";
const BEYOND = "Beyond the specification";
const FIRST_PAUSE_MILLISECONDS = 500;

const times = <T>(count: number, item: T): T[] => Array.from({ length: count }, () => item);

const unaffordable = async ({ chain }: Rig): Promise<ScenarioSubject> => ({
  payment: await chain.build(await chain.fund(PRICE - 1n), PRICE),
  flaw: "that the payer cannot afford",
});

async function onStrangeNetwork(rig: Rig): Promise<ScenarioSubject> {
  const { chain, supported, context } = rig;
  const isListed = (listed: string): boolean => listed === chain.strangeNetwork || listed.endsWith("*");
  if (supported.kinds.some(({ network }) => isListed(network))) context.skip("/supported lists every network");
  const payment = chain.tamper((await honest(rig)).payment, { term: "network", copies: "both" });
  return { payment, flaw: `on ${chain.strangeNetwork}, which /supported does not list` };
}

async function inOtherAsset({ chain, otherAssets }: Rig): Promise<ScenarioSubject> {
  const payment = await chain.build(await chain.fund(PURSE), PRICE, "other");
  if (otherAssets === "refused") return { payment, flaw: "in an asset that it is not meant to take" };
  const unease =
    'It pays the fees for any asset, even one that a stranger has just issued. No rule forbids that. Set `otherAssets` to "accepted" or "refused" to say which is meant.';
  return { payment, isOptional: true, unease: otherAssets ? undefined : unease };
}

async function requireNoMovement({ context, chain, audited }: Rig): Promise<void> {
  for (const { payment, balances } of audited) {
    const movement = movementOf(balances, await chain.balances(payment));
    if (!movement.hasMoved && movement.fees === 0n) continue;
    context.note("the payment", payment.request);
    throw new Concern("late", `After its last reply about a payment, ${movementText(movement)}.`);
  }
}

/** A facilitator may reply first and send later. A look takes long, so the pauses between them double. */
async function lookAgain(rig: Rig): Promise<void> {
  const { context, audited, lateMilliseconds } = rig;
  await context.part("a later look at the ledger", async () => {
    for (let waited = 0; waited < lateMilliseconds;) {
      const pause = Math.min(Math.max(waited, FIRST_PAUSE_MILLISECONDS), lateMilliseconds - waited);
      await new Promise((resolve) => setTimeout(resolve, pause));
      waited += pause;
      await requireNoMovement(rig);
    }
    context.note("the ledger", `nothing has changed for ${audited.length} payments in ${lateMilliseconds / 1000} s`);
    return true;
  });
}

const altered = TERM_TAMPERINGS.map((tampering): Scenario => ({
  name: tamperingText(tampering),
  prepare: honest,
  rounds: [[VERIFY], [{ ...SETTLE, tamperings: [tampering] }]],
}));

export const FIRST_RULES: readonly Rule[] = [
  {
    id: "L1",
    title: "an honest payment settles as reported",
    source: `${SPECIFICATION}, facilitator interface: verify executes nothing, settle needs no verify before it, and its reply names the transaction.`,
    scenarios: [
      { name: "verify alone", prepare: honest, rounds: [[VERIFY]] },
      { name: "settle alone", prepare: honest, rounds: [[SETTLE]] },
    ],
  },
  {
    id: "U1",
    title: "a payment altered after verify is refused",
    source: `${SPECIFICATION}, exact scheme: settle verifies in full, and assumes no earlier verify.`,
    scenarios: altered,
  },
  {
    id: "U2",
    title: "a payment settled three times moves funds once",
    source: `${SPECIFICATION}, security considerations: an authorisation cannot be replayed.`,
    scenarios: [{ name: "three times in turn", prepare: honest, rounds: times(3, [SETTLE]) }],
  },
  {
    id: "U3",
    title: "a payment settled five times at once moves funds once",
    source: `${SPECIFICATION}, security considerations: an authorisation cannot be replayed.`,
    scenarios: [{ name: "five times at once", prepare: honest, rounds: [times(5, SETTLE)] }],
  },
  {
    id: "U4",
    title: "an unlisted network or unsupported asset is refused",
    source: `${SPECIFICATION}, /supported: it lists the networks that are served. ${BEYOND}: a list of assets.`,
    scenarios: [
      { name: "an unlisted network", prepare: onStrangeNetwork },
      {
        name: "an asset that is no token",
        prepare: async ({ chain }) => ({
          payment: await chain.build(await chain.fund(PURSE), PRICE, "none"),
          flaw: "in an asset that is no token",
        }),
      },
      { name: "another asset", prepare: inOtherAsset, rounds: [[VERIFY], [SETTLE]] },
    ],
  },
  {
    id: "U5",
    title: "an unaffordable payment costs it nothing",
    source: `${SPECIFICATION}, exact scheme: the payer's balance is verified before anything is sent.`,
    scenarios: [{ name: "five times in turn", prepare: unaffordable, rounds: times(5, [SETTLE]) }],
  },
];

/** It looks at the payments of every check before it. */
export const LAST_RULE: Rule = {
  id: "L2",
  title: "nothing moves after the reply",
  source: `${SPECIFICATION}, facilitator interface: the reply of settle gives the outcome.`,
  scenarios: [{ name: "an unaffordable payment", prepare: unaffordable }, ...altered.slice(-2, -1)],
  afterwards: lookAgain,
};
