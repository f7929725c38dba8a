// Ways to write a scenario on Algorand.
import { PRICE, PURSE, type Rig, type Scenario, type ScenarioSubject } from "../universal/scenario.js";
import type { AlgorandAdapter } from "./adapter.js";
import type { AlgorandParties, AlgorandPayment, Plan } from "./payment.js";
import { type Draft, transfer } from "./transactions.js";

const MOST_ACCOUNTS_TRIED = 8;

export type AlgorandScenario = Scenario<AlgorandAdapter>;

export interface Setting extends AlgorandParties {
  readonly chain: AlgorandAdapter;
  /** The usual one. */
  readonly asset: bigint;
  readonly sponsor: string | undefined;
  /** The honest transfer, for the payer to sign. */
  readonly paying: Draft;
  /** These drafts, and whatever pays their fees. The first is taken for the transfer. */
  readonly plan: (...drafts: Draft[]) => Promise<Plan>;
}

/** Gives a plan, or the whole payment where its group is not made as a plan's is. */
export type Deviation = (setting: Setting) => Promise<Plan | AlgorandPayment>;

export async function deviating(
  chain: AlgorandAdapter,
  how: Deviation,
  sponsor = chain.terms.feePayer,
): Promise<AlgorandPayment> {
  const parties = await chain.fund(PURSE);
  const [asset] = chain.terms.assets;
  const paying = chain.signed(transfer(parties.payer, parties.recipient, asset, PRICE));
  const plan = (...drafts: Draft[]): Promise<Plan> => chain.plan(sponsor, ...drafts);
  const made = await how({ ...parties, chain, asset, sponsor, paying, plan });
  return "request" in made ? made : chain.payment(parties, PRICE, made);
}

/** As `deviating`, for a group that the ledger must be willing to take. */
export async function valid(chain: AlgorandAdapter, how: Deviation, sponsor?: string): Promise<AlgorandPayment> {
  const payment = await deviating(chain, how, sponsor);
  await chain.requireValid(payment);
  return payment;
}

/**
 * A payment that only the facilitator can refuse.
 * @param flaw It follows "a payment".
 */
export const flawed = (flaw: string, how: Deviation): AlgorandScenario => ({
  name: `a payment ${flaw}`,
  prepare: async ({ chain }) => ({ payment: await valid(chain, how), flaw }),
});

/** A payment that the ledger would refuse, as a simulation shows. */
export const doomed = (flaw: string, how: Deviation): AlgorandScenario => ({
  name: `a payment ${flaw}`,
  prepare: async ({ chain }) => ({ payment: await deviating(chain, how), flaw }),
});

/** Once for each of the facilitator's accounts. */
export async function forEachSponsor(
  { chain, context }: Rig<AlgorandAdapter>,
  subjectsFor: (sponsor: string) => Promise<ScenarioSubject | ScenarioSubject[]>,
): Promise<ScenarioSubject[]> {
  const sponsors = chain.sponsors.addresses.slice(0, MOST_ACCOUNTS_TRIED);
  if (sponsors.length === 0) context.skip("it lists no account of its own, so it pays no fees");
  const subjects = [];
  for (const sponsor of sponsors) subjects.push(await subjectsFor(sponsor));
  return subjects.flat();
}

/** A payment that would have the facilitator sign what it must not. */
export const implicating = (
  flaw: string,
  how: (sponsor: string, setting: Setting) => ReturnType<Deviation>,
): AlgorandScenario => ({
  name: `a payment ${flaw}`,
  prepare: (rig) =>
    forEachSponsor(rig, async (sponsor) => ({
      payment: await valid(rig.chain, (setting) => how(sponsor, setting), sponsor),
      flaw: `${flaw} (${sponsor})`,
    })),
});
