// A node's client. Whatever goes wrong with the node is inconclusive, and names no more of its URL than the origin.
import { Algodv2, modelsv2, type SignedTransaction } from "algosdk";
import { Inconclusive } from "../../core/checks/declarations.js";
import { shownUrl, withoutRequest } from "../../core/checks/request-secrets.js";
import { fileFault } from "../../core/errors.js";
import { type Duration, toMilliseconds } from "../../core/suite/settings.js";
import { type Network, networkOf } from "./networks.js";

/** A network confirms a group in the next round or two. */
const ROUNDS_TO_CONFIRM = 10n;
const LONGEST_QUOTE = 300;

export type Receipt = modelsv2.PendingTransactionResponse;

interface Query<T> {
  do(headers: undefined, options: Record<string, unknown>): Promise<T>;
}

/** The node understood the request, and would not do it. */
export class RefusedByNode extends Inconclusive {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export class Algod {
  readonly title: string;
  private readonly client: Algodv2;

  constructor(
    private readonly url: string,
    private readonly token: string,
    private readonly timeout: Duration,
  ) {
    this.title = `the node at ${shownUrl(url)}`;
    this.client = new Algodv2(token, url);
  }

  async network(): Promise<Network> {
    const { genesisID, genesisHash } = await this.ask(this.client.getTransactionParams());
    if (genesisHash.length !== 32) throw new Inconclusive(`${this.title} names no network, so it is no algod`);
    return networkOf({ id: genesisID, hash: Buffer.from(genesisHash).toString("base64") });
  }

  async lastRound(): Promise<bigint> {
    return (await this.ask(this.client.status())).lastRound;
  }

  account(address: string): Promise<modelsv2.Account> {
    return this.ask(this.client.accountInformation(address));
  }

  async send(group: readonly Uint8Array[]): Promise<void> {
    await this.ask(this.client.sendRawTransaction([...group]));
  }

  /** Why the network would refuse the group if what is unsigned in it were signed, or undefined if it would not. */
  async whyRefused(txns: SignedTransaction[]): Promise<string | undefined> {
    const txnGroups = [new modelsv2.SimulateRequestTransactionGroup({ txns })];
    const request = new modelsv2.SimulateRequest({ txnGroups, allowEmptySignatures: true, fixSigners: true });
    return (await this.ask(this.client.simulateTransactions(request))).txnGroups[0]?.failureMessage;
  }

  /** It waits for a transaction that is in the pool, and gives nothing for one that is in no block and no pool. */
  async receipt(transactionId: string): Promise<Receipt | undefined> {
    let lastChance: bigint | undefined;
    for (;;) {
      const receipt = await this.ask(this.client.pendingTransactionInformation(transactionId)).catch(
        (thrown: unknown) => {
          if (thrown instanceof RefusedByNode && thrown.status === 404) return undefined;
          throw thrown;
        },
      );
      if (!receipt || receipt.poolError) return undefined;
      if (receipt.confirmedRound) return receipt;
      const round = await this.lastRound();
      lastChance ??= round + ROUNDS_TO_CONFIRM;
      if (round >= lastChance)
        throw new Inconclusive(`${this.title} has not confirmed ${transactionId} in ${ROUNDS_TO_CONFIRM} rounds`);
      await this.ask(this.client.statusAfterBlock(round));
    }
  }

  private async ask<T>(query: Query<T>): Promise<T> {
    const signal = AbortSignal.timeout(Math.min(toMilliseconds(this.timeout), 2 ** 31 - 1));
    try {
      // A redirect would take the token with it.
      return await query.do(undefined, { signal, redirect: "manual" });
    } catch (thrown) {
      throw signal.aborted
        ? new Inconclusive(`${this.title} gave no reply within ${this.timeout}`)
        : this.fault(thrown);
    }
  }

  private fault(thrown: unknown): Inconclusive {
    const { response, cause, message } = thrown as Error & { response?: { status: number } };
    const quote = (text: string): string =>
      withoutRequest(text, this.url, { token: this.token }).slice(0, LONGEST_QUOTE);
    if (cause !== undefined) {
      const reason = fileFault(cause instanceof AggregateError ? cause.errors[0] : cause);
      return new Inconclusive(`${this.title} cannot be reached: ${quote(reason)}`);
    }
    if (!response) return new Inconclusive(`${this.title} does not answer as an algod does`);
    const { status } = response;
    if (status === 401) return new Inconclusive(`${this.title} does not take the token in SQUALL_ALGOD_TOKEN`);
    const said = /\): (.*)/s.exec(message)?.[1] ?? "and no algod's message";
    return new RefusedByNode(`${this.title} answered HTTP ${status}, ${quote(said)}`, status);
  }
}
