// A payment of the exact scheme on Algorand: a group of transactions, and the place of the transfer in it.
import type { Parties, Payment } from "../universal/adapter.js";
import type { Draft, Member, Validity } from "./transactions.js";

export interface AlgorandParties extends Parties {
  /** One whom the payer may sign for in the recipient's place. */
  readonly bystander: string;
}

export interface Plan {
  readonly drafts: readonly Draft[];
  /** Of the transfer. */
  readonly index: number;
  readonly validity: Validity;
}

export interface AlgorandPayment extends Payment {
  readonly parties: AlgorandParties;
  readonly plan: Plan;
  /** Each group that has been made of it, tampered ones too. The payer signs a group's id, so no other can pay it. */
  readonly groups: { readonly members: readonly Member[]; readonly index: number }[];
  /** What another payment in its group moves between the same parties, which is no part of this one. */
  readonly alongside?: bigint;
}

export const payloadOf = (members: readonly Pick<Member, "bytes">[], paymentIndex: number): object => ({
  paymentGroup: members.map(({ bytes }) => Buffer.from(bytes).toString("base64")),
  paymentIndex,
});
