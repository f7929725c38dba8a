// One call that succeeded, as the checks see it: who signed, what it stored, and which tokens it moved.
import { type Call, isStrkey } from "../../../chains/soroban/index.js";
import { type Edit, editsOf } from "./edits.js";
import { type Args, type Scalar, scalarsOf, withStrkeys } from "./values.js";

export interface Flow {
  readonly token: string;
  readonly holder: string;
  readonly change: bigint;
}

/** A Stellar Asset Contract's events tell exactly what it did, at far less cost than reading its balances. */
export function flowsInEvents({ events }: Call, assets: ReadonlySet<string>): Flow[] {
  return events.flatMap(({ contract: token, name, fields: { from, to, amount } }) => {
    if (!assets.has(token) || name === "Approve" || typeof amount !== "bigint") return [];
    return [
      { holder: from, change: -amount },
      { holder: to, change: amount },
    ].flatMap(({ holder, change }) => (isStrkey(holder) ? { token, holder, change } : []));
  });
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

export class Move {
  readonly function: string;
  readonly args: Args;
  readonly signers: readonly string[];
  /** What people gained, and what they lost. */
  readonly receipts: readonly Flow[];
  readonly payments: readonly Flow[];
  private knownEdits: Edit[] | undefined;
  private knownScalars: Scalar[] | undefined;

  constructor(
    readonly call: Call,
    readonly flows: readonly Flow[],
    isPerson: (address: string) => boolean,
  ) {
    this.function = call.function;
    this.args = withStrkeys(call.args);
    this.signers = [...new Set(call.auth.map(({ signer }) => signer))];
    this.receipts = flows.filter(({ holder, change }) => change > 0n && isPerson(holder));
    this.payments = flows.filter(({ holder, change }) => change < 0n && isPerson(holder));
  }

  /** The entries of its own that the contract changed. */
  get entries(): Call["storage"] {
    return this.call.storage.filter(({ owner, valueChanged }) => valueChanged && owner === this.call.contract);
  }

  get edits(): readonly Edit[] {
    return (this.knownEdits ??= this.entries.flatMap(editsOf));
  }

  get scalars(): readonly Scalar[] {
    return (this.knownScalars ??= scalarsOf(this.args));
  }

  changeFor(holder: string, token: string): bigint {
    return this.flows.find((flow) => flow.holder === holder && flow.token === token)?.change ?? 0n;
  }
}
