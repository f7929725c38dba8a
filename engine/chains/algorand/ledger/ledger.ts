// A small Algorand ledger: payments, asset transfers, opt-in, rekeying, groups, pooled fees, leases and validity windows.
import type { SignedTransaction } from "algosdk";
import type { Genesis } from "../networks.js";
import { applyTransaction, type Effects } from "./effects.js";
import { atIndex, need } from "./refusals.js";
import { minBalanceOf, State } from "./state.js";
import { checkSignature, checkWellFormed, isUnsigned } from "./well-formed.js";

export interface Evaluated extends Effects {
  readonly signed: SignedTransaction;
  /** Who would have to sign in place of the one that it names. */
  readonly fixedSigner?: string;
}

/** As a simulation may ask. */
export interface Leniency {
  readonly allowEmptySignatures?: boolean;
  /** An unsigned transaction is taken to be for whoever signs for its sender. */
  readonly fixSigners?: boolean;
}

export class Ledger {
  readonly state = new State();
  private readonly confirmed = new Map<string, Evaluated & { readonly round: bigint }>();

  /** @param lastRound Groups go into the round after it. */
  constructor(
    readonly genesis: Genesis,
    public lastRound: bigint,
  ) {}

  /** @throws Rejection or Unmodelled */
  simulate(group: readonly SignedTransaction[], leniency: Leniency = {}): Evaluated[] {
    return this.evaluate(new State(this.state), group, leniency);
  }

  /** @throws Rejection or Unmodelled, and then nothing has changed. */
  submit(group: readonly SignedTransaction[], leniency: Leniency = {}): void {
    const draft = new State(this.state);
    for (const evaluated of this.evaluate(draft, group, leniency))
      this.confirmed.set(evaluated.signed.txn.txID(), { ...evaluated, round: this.lastRound + 1n });
    this.state.absorb(draft);
  }

  closeRound(): void {
    this.lastRound++;
  }

  find(transactionId: string): (Evaluated & { readonly round: bigint }) | undefined {
    return this.confirmed.get(transactionId);
  }

  private evaluate(draft: State, group: readonly SignedTransaction[], leniency: Leniency): Evaluated[] {
    checkWellFormed(group.map(({ txn }) => txn));
    group.forEach((signed, index) => {
      if (!(leniency.allowEmptySignatures && isUnsigned(signed))) atIndex(index, () => checkSignature(signed));
    });
    return group.map((signed, index) => atIndex(index, () => this.evaluateOne(draft, signed, leniency)));
  }

  private evaluateOne(draft: State, signed: SignedTransaction, { fixSigners }: Leniency): Evaluated {
    const { txn, sgnr = txn.sender } = signed;
    const sender = txn.sender.toString();
    this.checkAlive(signed);
    this.claim(draft, signed);
    const { signer = sender } = draft.account(sender);
    const fixedSigner = signer === sgnr.toString() ? undefined : signer;
    need(
      fixedSigner === undefined || (fixSigners && isUnsigned(signed)),
      `should have been authorized by ${signer} but was actually authorized by ${sgnr.toString()}`,
    );
    const effects = applyTransaction(draft, txn);
    draft.transactionCount++;
    // Each transaction must leave enough, even if a later one of the group would make it good.
    for (const [address, account] of draft.accounts) {
      const { microAlgos, holdings } = account;
      const isEmpty = microAlgos === 0n && holdings.size === 0 && account.signer === undefined;
      need(
        isEmpty || microAlgos >= minBalanceOf(account),
        `account ${address} balance ${microAlgos} below min ${minBalanceOf(account)} (${holdings.size} assets)`,
      );
    }
    return { signed, fixedSigner, ...effects };
  }

  private checkAlive({
    txn: { firstValid, lastValid, genesisID, genesisHash = new Uint8Array() },
  }: SignedTransaction): void {
    const round = this.lastRound + 1n;
    const { id, hash } = this.genesis;
    need(firstValid <= round && round <= lastValid, `txn dead: round ${round} outside of ${firstValid}--${lastValid}`);
    need(!genesisID || genesisID === id, `tx.GenesisID <${genesisID ?? ""}> does not match expected <${id}>`);
    const given = Buffer.from(genesisHash).toString("base64");
    need(given === hash, `tx.GenesisHash <${given}> does not match expected <${hash}>`);
  }

  /** Neither a transaction's id nor its lease can be used again while it could be valid. */
  private claim(draft: State, { txn }: SignedTransaction): void {
    const id = txn.txID();
    need(!draft.hasTransaction(id), `transaction already in ledger: ${id}`);
    draft.transactionIds.add(id);
    if (!txn.lease) return;
    const lease = `${txn.sender.toString()}, ${Buffer.from(txn.lease).toString("base64")}`;
    const isFree = (draft.leaseEnd(lease) ?? 0n) <= this.lastRound;
    need(isFree, `transaction ${id} using an overlapping lease (sender, lease):(${lease})`);
    draft.leases.set(lease, txn.lastValid);
  }
}
