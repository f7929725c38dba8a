// The one reader of token flows: from a call's events where the chain vouches for them, and from balances elsewhere.
import type { Effects, Transfer, WorldPort } from "../../contract/index.js";
import type { Participant } from "../../core/chain/participant.js";
import { Token } from "./token.js";

/** What one holder gained of one token. A loss is negative. */
export interface Flow {
  readonly token: string;
  readonly holder: string;
  readonly change: bigint;
}

/** It is plain data, as it is copied on its way out of `before` or a probe. */
export interface Balance {
  readonly token: string;
  readonly holder: string;
  readonly amount: bigint;
}

/** One for each token and holder, and none that is zero. */
export function netted(flows: readonly Flow[]): Flow[] {
  const totals = new Map<string, Flow>();
  for (const flow of flows) {
    const key = flow.token + flow.holder;
    totals.set(key, { ...flow, change: flow.change + (totals.get(key)?.change ?? 0n) });
  }
  return [...totals.values()].filter(({ change }) => change !== 0n);
}

function sidesOf({ token, from, to, amount }: Transfer): Flow[] {
  const flows: Flow[] = [];
  if (from !== undefined) flows.push({ token, holder: from, change: -amount });
  if (to !== undefined) flows.push({ token, holder: to, change: amount });
  return flows;
}

export class FlowReader {
  /** By address. */
  readonly tokens: ReadonlyMap<string, Token>;
  /** Those whose events may lie or be missing. Reading their balances costs far more. */
  private readonly unreported: readonly Token[];

  constructor(port: WorldPort, contracts: readonly Participant[]) {
    const tokens = contracts.map((contract) => new Token(port, contract));
    this.tokens = new Map(tokens.map((token) => [token.address, token]));
    this.unreported = [...this.tokens.values()].filter(({ contract }) => !port.reportsTransfers(contract));
  }

  /** Whether `balancesOf` has anything to read. */
  get readsBalances(): boolean {
    return this.unreported.length > 0;
  }

  /** To be read before a call, for everyone whose flows matter. */
  balancesOf(holders: readonly string[]): Balance[] {
    return this.unreported.flatMap((token) =>
      holders.map((holder) => ({ token: token.address, holder, amount: token.balanceOf(holder) })),
    );
  }

  /** For a call that has just been made. */
  flowsOf({ transfers }: Effects, before: readonly Balance[]): Flow[] {
    const isReported = ({ token: address }: Transfer): boolean => {
      const token = this.tokens.get(address);
      return token !== undefined && !this.unreported.includes(token);
    };
    const measured = before.map(({ token, holder, amount }) => ({
      token,
      holder,
      change: (this.tokens.get(token) as Token).balanceOf(holder) - amount,
    }));
    return netted([...transfers.filter(isReported).flatMap(sidesOf), ...measured]);
  }
}
