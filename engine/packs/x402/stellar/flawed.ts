// Ways to write a scenario for a payment that must be refused.
import { Inconclusive } from "../../../chains/soroban/index.js";
import { PRICE, PURSE, type Scenario, type ScenarioSubject } from "../universal/scenario.js";
import type { Deviation, StellarAdapter, StellarParties } from "./adapter.js";

const MOST_ACCOUNTS_TRIED = 8;

export type StellarScenario = Scenario<StellarAdapter>;

export interface Setting extends StellarParties {
  readonly chain: StellarAdapter;
  /** The usual asset's contract. */
  readonly asset: string;
}

export async function deviating(
  chain: StellarAdapter,
  how: (setting: Setting) => Deviation | Promise<Deviation>,
): Promise<ScenarioSubject> {
  const parties = await chain.fund(PURSE);
  return {
    payment: await chain.deviate(parties, PRICE, await how({ ...parties, chain, asset: chain.tokens[0].contract })),
  };
}

/** @param flaw It follows "a payment". */
export const flawed = (flaw: string, how: Parameters<typeof deviating>[1]): StellarScenario => ({
  name: `a payment ${flaw}`,
  prepare: async ({ chain }) => ({ ...(await deviating(chain, how)), flaw }),
});

const IN_V2 = ", in ADDRESS_V2 credentials";

/** Only the flawed entry changes, as a facilitator that passes over such entries may still want the payer's. */
function inV2({ entry, moreEntries, ...rest }: Deviation): Deviation {
  if (moreEntries) return { ...rest, entry, moreEntries: moreEntries.map((it) => ({ ...it, type: "address_v2" })) };
  return { ...rest, entry: entry === "none" ? entry : { ...entry, type: "address_v2" } };
}

/** A flaw in an auth entry, once in each type of credentials that the scheme allows. */
export const flawedEntry = (flaw: string, how: (setting: Setting) => Deviation): StellarScenario[] => [
  flawed(flaw, how),
  flawed(flaw + IN_V2, (setting) => inV2(how(setting))),
];

/** Once for each of the facilitator's accounts. */
export const implicating = (
  flaw: string,
  how: (facilitator: string, setting: Setting) => Deviation,
): StellarScenario => ({
  name: `a payment ${flaw}`,
  async prepare({ chain }) {
    const accounts = [...chain.accounts].slice(0, MOST_ACCOUNTS_TRIED);
    if (accounts.length === 0) throw new Inconclusive("no account of the facilitator is known. Give `accounts`.");
    const subjectFor = async (account: string): Promise<ScenarioSubject> => {
      chain.sandbox.served.setBalance(account, PURSE, chain.tokens[0].name);
      return { ...(await deviating(chain, (setting) => how(account, setting))), flaw: `${flaw} (${account})` };
    };
    return Promise.all(accounts.map(subjectFor));
  },
});

export const implicatingEntry = (flaw: string, how: Parameters<typeof implicating>[1]): StellarScenario[] => [
  implicating(flaw, how),
  implicating(flaw + IN_V2, (account, setting) => inV2(how(account, setting))),
];
