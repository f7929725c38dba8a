// Sends transactions to one RPC server, and waits for them.
import { setTimeout as sleep } from "node:timers/promises";
import {
  authorizeEntry,
  inspectAuthEntry,
  type Keypair,
  Operation,
  type Transaction,
  TransactionBuilder,
  xdr,
} from "@stellar/stellar-sdk/base";
import { Api, assembleTransaction, Server } from "@stellar/stellar-sdk/rpc";
import type { Now } from "../../../core/chain/chain.js";
import { messageOf, type RefusalKind, SuiteError } from "../../../core/errors.js";
import type { Gap } from "../../../core/time/gap.js";
import { clipped } from "../../../wording/text.js";
import { NETWORK_PASSPHRASE, PUBLIC_PASSPHRASE, type TtlSettings } from "../network.js";
import { settingKey, STATE_ARCHIVAL } from "../sandbox/ledger-key.js";
import { retryWhenBusy } from "./rate-limit.js";

const REQUEST_MILLISECONDS = 30_000;
/** A ledger takes five seconds to close, and public servers limit how often they are asked. */
const POLL_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 60_000;
const VALID_SECONDS = 300;
const SIGNATURE_LEDGERS = 100;
/** A bid, of which a ledger with room takes only the least. */
const INCLUSION_FEE = "10000";

/** How a transaction ended. One that simulation refused has no hash, as it cannot be sent. */
export type TransactionEnding = { readonly hash?: string } & (
  | { readonly kind: "success"; readonly value?: xdr.ScVal }
  | { readonly kind: RefusalKind; readonly code?: number; readonly detail: string }
);

export interface SimulatedInvocation {
  readonly operation: xdr.Operation;
  /** For an extension. */
  readonly data?: xdr.SorobanTransactionData;
  readonly keyOf: (address: string) => Keypair | undefined;
  /** Whether it is only to be simulated. */
  readonly isRead: boolean;
}

function failureIn(text: string): TransactionEnding {
  const [detail = clipped(text.split("\n")[0] ?? ""), type, code] = /Error\((\w+), #?(\w+)\)/.exec(text) ?? [];
  if (type === "Contract") return { kind: "contract_error", code: Number(code), detail };
  const isOver = type === "Budget" || /resource_limit|soroban_invalid/.test(text);
  return { kind: type === "Auth" ? "unauthorized" : isOver ? "over_limit" : "panic", detail };
}

/** A server on this machine may have Testnet's passphrase, and is in no explorer. */
export function explorerLink(rpc: string, passphrase: string, hash: string): string | undefined {
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(rpc).hostname);
  return passphrase === NETWORK_PASSPHRASE && !isLocal
    ? `https://stellar.expert/explorer/testnet/tx/${hash}`
    : undefined;
}

export class Connection {
  private constructor(
    readonly server: Server,
    readonly passphrase: string,
    readonly hasFriendbot: boolean,
  ) {}

  static async open(url: string): Promise<Connection> {
    const server = new Server(url, { allowHttp: true, timeout: REQUEST_MILLISECONDS });
    retryWhenBusy(server);
    const { passphrase, friendbotUrl } = await server.getNetwork();
    if (typeof passphrase !== "string") throw new Error("it gave no passphrase, so it is no Stellar RPC server");
    if (passphrase === PUBLIC_PASSPHRASE)
      throw new SuiteError(`${new URL(url).origin} serves the public network, where Squall sends nothing`, null);
    return new Connection(server, passphrase, Boolean(friendbotUrl));
  }

  async latest(): Promise<Now> {
    const { sequence, closeTime } = await this.server.getLatestLedger();
    return { ledger: sequence, timestamp: BigInt(closeTime) };
  }

  async has(key: xdr.LedgerKey): Promise<boolean> {
    return (await this.server.getLedgerEntries(key)).entries.length > 0;
  }

  async ttlSettings(): Promise<TtlSettings | undefined> {
    const key = xdr.LedgerKey.fromXdr(settingKey(STATE_ARCHIVAL));
    const data = (await this.server.getLedgerEntries(key)).entries[0]?.val;
    if (data?.type !== "configSetting" || data.configSetting.type !== "configSettingStateArchival") return undefined;
    const { minPersistentTtl, minTemporaryTtl, maxEntryTtl } = data.configSetting.stateArchivalSettings;
    return { minPersistent: minPersistentTtl, minTemporary: minTemporaryTtl, max: maxEntryTtl };
  }

  async waitUntil(goal: Now): Promise<void> {
    let last = -1;
    let lastMoved = Date.now();
    for (;;) {
      const now = await this.latest();
      if (now.ledger >= goal.ledger && now.timestamp >= goal.timestamp) return;
      if (now.ledger !== last) {
        last = now.ledger;
        lastMoved = Date.now();
      }
      if (Date.now() - lastMoved > PATIENCE_MILLISECONDS)
        throw new Error("no ledger has closed for a minute. For `squall rpc`, give it --tick, or use --advance.");
      await sleep(POLL_MILLISECONDS);
    }
  }

  /** Only `squall rpc` has this method. */
  async advance({ ledgers, seconds }: Gap): Promise<void> {
    const request = {
      jsonrpc: "2.0",
      id: 1,
      method: "advanceTime",
      params: { ledgers: Math.max(1, ledgers), seconds },
    };
    const { data } = await this.server.httpClient.post<{ error?: { message: string } }>(
      this.server.serverURL.toString(),
      request,
    );
    if (data.error) throw new Error(`--advance needs \`squall rpc\`: ${data.error.message}`);
  }

  async sendClassic(
    payer: Keypair,
    operation: xdr.Operation,
    ...others: readonly Keypair[]
  ): Promise<TransactionEnding> {
    return this.send(await this.build(payer, operation), payer, ...others);
  }

  /** Simulates, signs the entries that there are keys for, simulates with those, and sends. */
  async invoke(payer: Keypair, { operation, data, keyOf, isRead }: SimulatedInvocation): Promise<TransactionEnding> {
    let transaction = await this.build(payer, operation, data);
    const { body } = operation;
    // A network accepts auth below the root, which the default mode will not record. An extension may have no mode.
    const authMode = body.type === "invokeHostFunction" ? "record_allow_nonroot" : undefined;
    let simulation = await this.server.simulateTransaction(transaction, undefined, authMode);
    if (!Api.isSimulationSuccess(simulation)) return failureIn(simulation.error);
    if (isRead) return { kind: "success", value: simulation.result?.retval };
    if (body.type === "invokeHostFunction" && simulation.result?.auth.length) {
      const asked = simulation.result.auth;
      const until = simulation.latestLedger + SIGNATURE_LEDGERS;
      const signed = asked.flatMap((entry) => {
        const { address } = inspectAuthEntry(entry);
        const key = keyOf(address ?? payer.publicKey());
        return key ? [authorizeEntry(entry, key, until, this.passphrase)] : [];
      });
      const func = body.invokeHostFunctionOp.hostFunction;
      const auth = await Promise.all(signed);
      transaction = await this.build(payer, Operation.invokeHostFunction({ func, auth }));
      simulation = await this.server.simulateTransaction(transaction, undefined, "enforce");
      if (!Api.isSimulationSuccess(simulation)) return failureIn(simulation.error);
    }
    return this.send(assembleTransaction(transaction, simulation).build(), payer);
  }

  private async build(
    payer: Keypair,
    operation: xdr.Operation,
    sorobanData?: xdr.SorobanTransactionData,
  ): Promise<Transaction> {
    const [source, { timestamp }] = await Promise.all([this.server.getAccount(payer.publicKey()), this.latest()]);
    const timebounds = {
      minTime: 0,
      maxTime: Math.ceil(Math.max(Number(timestamp), Date.now() / 1000)) + VALID_SECONDS,
    };
    const options = { fee: INCLUSION_FEE, networkPassphrase: this.passphrase, timebounds, sorobanData };
    return new TransactionBuilder(source, options).addOperation(operation).build();
  }

  private async send(transaction: Transaction, ...keys: readonly Keypair[]): Promise<TransactionEnding> {
    transaction.sign(...keys);
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    const pause = async (what: string): Promise<void> => {
      if (Date.now() > deadline) throw new Error(`${what} after a minute`);
      await sleep(POLL_MILLISECONDS);
    };
    let sent;
    while ((sent = await this.server.sendTransaction(transaction)).status === "TRY_AGAIN_LATER")
      await pause("it was still too busy");
    const { hash, errorResult } = sent;
    if (errorResult?.result.type === "txSorobanInvalid") return failureIn(JSON.stringify(errorResult.result));
    if (sent.status === "ERROR") throw new Error(`it refused a transaction: ${JSON.stringify(errorResult?.result)}`);
    for (;;) {
      const found = await this.server.getTransaction(hash);
      if (found.status === Api.GetTransactionStatus.SUCCESS) return { kind: "success", hash, value: found.returnValue };
      if (found.status === Api.GetTransactionStatus.FAILED) return { ...failureOf(found), hash };
      await pause(`the transaction ${hash} was in no ledger`);
    }
  }
}

/** A result says only that the call trapped. The error is among the diagnostics. */
function failureOf({ diagnosticEventsXdr = [], resultXdr }: Api.GetFailedTransactionResponse): TransactionEnding {
  const error = diagnosticEventsXdr
    .flatMap(({ event }) => event.body.v0.topics)
    .findLast((it) => it.type === "scvError")?.error;
  if (error?.type === "sceContract") return failureIn(`Error(Contract, #${error.contractCode})`);
  return failureIn(
    error ? `Error(${error.type.slice(3)}, ${error.code.name.slice(4)})` : JSON.stringify(resultXdr.result),
  );
}

/** The SDK throws errors of several kinds, and a server's as it is. */
export function describeFault(thrown: unknown): string {
  const { message, cause } = (thrown ?? {}) as { message?: unknown; cause?: NodeJS.ErrnoException };
  return `${typeof message === "string" ? message : messageOf(thrown)}${cause?.code ? ` (${cause.code})` : ""}`;
}
