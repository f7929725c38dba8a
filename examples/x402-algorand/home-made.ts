// A small facilitator that follows the scheme, unless it is given one fault. It is for the embedded ledger only.
import {
  type Account,
  type Algodv2,
  decodeSignedTransaction,
  encodeMsgpack,
  makeBasicAccountTransactionSigner,
  modelsv2,
  type SignedTransaction,
  waitForConfirmation,
} from "algosdk";
import { need, type Routes } from "../x402/http.js";
import type { Fault } from "./faults.js";
import { type Group, groupIn, NETWORK, type Request } from "./rules.js";

const ROUNDS_TO_WAIT = 4;
const NO_TRANSACTION = "A".repeat(52);

/** The failures of a simulation that a fault takes no notice of. */
const OVERLOOKED: Partial<Record<Fault, RegExp>> = {
  overlooks_opt_in: /must optin/,
  overlooks_rekey: /should have been authorized by/,
  overlooks_underflow: /underflow/,
};

export class HomeMade implements Routes<Request> {
  private readonly address: string;
  private readonly verified = new Map<string, Group>();
  private readonly inFlight = new Set<string>();

  constructor(
    private readonly algod: Algodv2,
    private readonly account: Account,
    private readonly fault?: Fault,
  ) {
    this.address = account.addr.toString();
  }

  supported(): object {
    const kinds = [{ x402Version: 2, scheme: "exact", network: NETWORK, extra: { feePayer: this.address } }];
    return { kinds, extensions: [], signers: { "algorand:*": [this.address] } };
  }

  async verify(request: Request): Promise<object> {
    try {
      const group = await this.prepare(request);
      this.verified.set(JSON.stringify(request.paymentPayload.payload), group);
      return { isValid: true, payer: group.payment.sender.toString() };
    } catch (error) {
      return { isValid: false, invalidReason: (error as Error).message };
    }
  }

  async settle(request: Request): Promise<object> {
    const { fault, inFlight } = this;
    const key = JSON.stringify(request.paymentPayload.payload);
    const reply = (success: boolean, more: object): object => ({
      success,
      transaction: "",
      network: request.paymentRequirements.network,
      ...more,
    });
    if (inFlight.has(key)) return reply(fault === "in_flight_is_success", { errorReason: "in_flight" });
    inFlight.add(key);
    const earlier = this.verified.get(key);
    try {
      const group = (fault === "trusts_verify" ? earlier : undefined) ?? (await this.prepare(request));
      // One that overlooks a failure does not wait to see what the node makes of the group either.
      if (fault && OVERLOOKED[fault]) await this.send(group).catch(() => undefined);
      else if (fault !== "sends_nothing") await this.send(group);
      return reply(true, { transaction: this.receiptOf(group), payer: group.payment.sender.toString() });
    } catch (error) {
      const errorReason = (error as Error).message;
      if (fault === "retries_later" && earlier) setTimeout(() => void this.send(earlier).catch(() => undefined), 3000);
      const isTakenAsNew = fault === "duplicate_is_new" && errorReason.includes("already in ledger");
      return isTakenAsNew ? reply(true, { transaction: NO_TRANSACTION }) : reply(false, { errorReason });
    } finally {
      inFlight.delete(key);
    }
  }

  private receiptOf({ members, payment }: Group): string {
    const wrong = { names_first_transaction: members[0], names_last_transaction: members.at(-1) };
    return ((wrong as Partial<Record<string, SignedTransaction>>)[this.fault ?? ""]?.txn ?? payment).txID();
  }

  /** Gives the group with the facilitator's own transactions signed. */
  private async prepare(request: Request): Promise<Group> {
    const { fault, address, account } = this;
    const { members: given, payment } = groupIn(request, address, fault);
    const signer = makeBasicAccountTransactionSigner(account);
    const signed = async (it: SignedTransaction): Promise<SignedTransaction> => {
      const [bytes] = it.txn.sender.toString() === address ? await signer([it.txn], [0]) : [];
      return bytes ? decodeSignedTransaction(bytes) : it;
    };
    const members = await Promise.all(given.map(signed));
    if (fault === "no_simulation") return { members, payment };
    const simulation = new modelsv2.SimulateRequest({
      txnGroups: [new modelsv2.SimulateRequestTransactionGroup({ txns: members })],
      allowEmptySignatures: fault === "empty_signatures",
    });
    const failure = (await this.algod.simulateTransactions(simulation).do()).txnGroups[0]?.failureMessage;
    need(!failure || (fault && OVERLOOKED[fault]?.test(failure)), failure ?? "");
    return { members, payment };
  }

  private async send({ members, payment }: Group): Promise<void> {
    await this.algod.sendRawTransaction(members.map(encodeMsgpack)).do();
    await waitForConfirmation(this.algod, payment.txID(), ROUNDS_TO_WAIT);
  }
}
