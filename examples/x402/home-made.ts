// A small facilitator that follows the scheme, unless it is given one fault. It is for the sandbox only.
import { isDeepStrictEqual } from "node:util";
import {
  Address,
  type Keypair,
  Networks,
  Operation,
  rpc,
  scValToNative,
  type Transaction,
  TransactionBuilder,
  type xdr,
} from "@stellar/stellar-sdk";
import type { Fault } from "./faults.js";
import { need, type Routes } from "./http.js";
import { NETWORK, type Request, type Transfer, transferIn } from "./rules.js";

interface Ready extends Transfer {
  readonly data: xdr.SorobanTransactionData;
}

const FEE_CAP = 50_000;

/** The errors of a simulation that a fault takes no notice of. */
const OVERLOOKED: Partial<Record<Fault, RegExp>> = {
  sends_unaffordable: /Contract, #10/,
  sends_untrusted: /Contract, #13/,
};

function showsOnly({ asset, from, to, amount }: Transfer, events: readonly xdr.DiagnosticEvent[]): boolean {
  const told = events.flatMap(({ event: { type, contractId, body } }) => {
    if (type.name !== "contract" || !contractId) return [];
    const values = [...body.v0.topics.slice(0, 3), body.v0.data].map(scValToNative) as unknown[];
    return [[Address.contract(contractId.value).toString(), ...values]];
  });
  return isDeepStrictEqual(told, [[asset, "transfer", from, to, amount]]);
}

export class HomeMade implements Routes<Request> {
  private readonly server: rpc.Server;
  private readonly verified = new Map<string, Ready>();
  private readonly pending = new Set<string>();
  private lastData: xdr.SorobanTransactionData | undefined;
  /** An account sends one transaction at a time. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    rpcUrl: string,
    private readonly key: Keypair,
    private readonly fault?: Fault,
  ) {
    this.server = new rpc.Server(rpcUrl, { allowHttp: true });
  }

  supported(): object {
    const kinds = [{ x402Version: 2, scheme: "exact", network: NETWORK, extra: { areFeesSponsored: true } }];
    return { kinds, extensions: [], signers: { "stellar:*": [this.key.publicKey()] } };
  }

  async verify(request: Request): Promise<object> {
    try {
      const ready = await this.prepare(request);
      this.verified.set(request.paymentPayload.payload.transaction, ready);
      if (this.fault === "settles_on_verify") await this.send(ready);
      return { isValid: true, payer: ready.from };
    } catch (error) {
      return { isValid: false, invalidReason: (error as Error).message };
    }
  }

  async settle(request: Request): Promise<object> {
    const { fault, pending } = this;
    const id = request.paymentPayload.payload.transaction;
    const { network } = request.paymentRequirements;
    if (pending.has(id)) return { success: fault === "pending_is_success", transaction: "", network };
    pending.add(id);
    const earlier = this.verified.get(id);
    try {
      const ready = (fault === "trusts_verify" ? earlier : undefined) ?? (await this.prepare(request, earlier));
      const transaction = fault === "sends_nothing" ? "0".repeat(64) : await this.send(ready);
      if (fault === "pending_for_another")
        return { success: false, errorReason: "settlement_pending", transaction: "0".repeat(64), network };
      return { success: fault !== "reports_failure", transaction, network, payer: ready.from };
    } catch (error) {
      const errorReason = (error as Error).message;
      if (fault === "retries_later" && earlier) setTimeout(() => void this.send(earlier).catch(() => undefined), 3000);
      return {
        success: fault === "spent_is_success" && errorReason.includes("ExistingValue"),
        transaction: "",
        network,
        errorReason,
      };
    } finally {
      pending.delete(id);
    }
  }

  private async prepare(request: Request, earlier?: Ready): Promise<Ready> {
    const { server, fault } = this;
    const transfer = transferIn(request, this.key.publicKey(), (await server.getLatestLedger()).sequence, fault);
    if (earlier && fault === "stale_simulation") return earlier;
    const isUnsigned = fault === "unchecked_signatures" || (fault === "stale_signatures" && earlier !== undefined);
    const draft = await this.build(isUnsigned ? { ...transfer, auth: [] } : transfer);
    const simulation = await server.simulateTransaction(draft, undefined, isUnsigned ? "record" : "enforce");
    if (rpc.Api.isSimulationError(simulation)) {
      need(fault && OVERLOOKED[fault]?.test(simulation.error) && this.lastData, simulation.error.split("\n")[0] ?? "");
      return { ...transfer, data: this.lastData };
    }
    need(showsOnly(transfer, simulation.events) || transfer.isApproval || fault === "unread_events", "wrong_events");
    this.lastData = simulation.transactionData.build();
    // Without the signatures, a simulation has the wrong nonce in its footprint.
    const exact = isUnsigned ? await server.simulateTransaction(await this.build(transfer)) : simulation;
    return { ...transfer, data: rpc.Api.isSimulationError(exact) ? this.lastData : exact.transactionData.build() };
  }

  private async build({ func, auth, clientsFee, data: sorobanData }: Transfer & Partial<Ready>): Promise<Transaction> {
    const fees: Partial<Record<Fault, string>> = {
      clients_fee: clientsFee,
      capped_clients_fee: String(Math.min(Number(clientsFee), FEE_CAP)),
    };
    const options = {
      fee: (this.fault && fees[this.fault]) ?? "100",
      networkPassphrase: Networks.TESTNET,
      sorobanData,
    };
    const builder = new TransactionBuilder(await this.server.getAccount(this.key.publicKey()), options);
    return builder.addOperation(Operation.invokeHostFunction({ func, auth })).setTimeout(60).build();
  }

  private send(ready: Ready): Promise<string> {
    const sent = this.queue.then(async () => {
      const transaction = await this.build(ready);
      transaction.sign(this.key);
      const { hash, status } = await this.server.sendTransaction(transaction);
      need(status === "PENDING", "not_taken");
      need((await this.server.pollTransaction(hash)).status === rpc.Api.GetTransactionStatus.SUCCESS, "failed");
      return hash;
    });
    this.queue = sent.catch(() => undefined);
    return sent;
  }
}
