// The few read-only methods that a fork asks of a Stellar RPC server. It can send nothing else.
import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { AbortError } from "p-retry";
import * as z from "zod";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { withoutRequest } from "../../../core/checks/request-secrets.js";
import type { FetchedEntry, ForkHead, ForkSource } from "../../../protocol/fork.js";
import { addon } from "../sandbox/addon.js";
import { XdrWriter } from "../sandbox/xdr.js";
import { clipped, counted } from "../../../wording/text.js";

export const MOST_KEYS = 200;
const FIRST_DELAY = 250;
const LONGEST_DELAY = 30_000;
const BUSY = new Set([408, 425, 429]);
const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

const ledger = z.int().min(0).max(0xffff_ffff);
const failure = z.object({ error: z.object({ code: z.number(), message: z.string() }) });
const network = z.object({ passphrase: z.string() });
const latest = z.object({
  sequence: ledger,
  protocolVersion: ledger,
  closeTime: z.union([
    z.int().min(0),
    z
      .string()
      .regex(/^\d{1,15}$/)
      .transform(Number),
  ]),
});
const entries = z.object({
  latestLedger: ledger,
  entries: z
    .array(
      z.object({
        key: z.base64(),
        xdr: z.base64(),
        lastModifiedLedgerSeq: ledger,
        liveUntilLedgerSeq: ledger.optional(),
      }),
    )
    .nullable(),
});

export class RpcClient {
  constructor(
    private readonly source: ForkSource & { readonly rpc: string },
    private readonly signal: AbortSignal,
  ) {}

  /** The rest of the URL may hold a key. */
  get name(): string {
    return new URL(this.source.rpc).origin;
  }

  passphrase(): Promise<string> {
    return this.ask("getNetwork", undefined, network, ({ passphrase }) => passphrase);
  }

  latest(): Promise<Omit<ForkHead, "network_passphrase">> {
    return this.ask("getLatestLedger", undefined, latest, (it) => ({
      protocol: it.protocolVersion,
      ledger: it.sequence,
      timestamp: it.closeTime,
    }));
  }

  /** One for each key. @param since The fork's ledger. */
  entries(keys: readonly string[], since: number): Promise<FetchedEntry[]> {
    return this.ask("getLedgerEntries", { keys }, entries, ({ latestLedger: fetched_at, entries: found }) => {
      // What it lacks may only not have reached it yet.
      if (fetched_at < since) throw new Error(`it is at ledger ${fetched_at}, before the fork's ${since}`);
      const all = new Map<string, FetchedEntry>(keys.map((key) => [key, { key, entry: null, fetched_at }]));
      for (const { key, xdr, lastModifiedLedgerSeq, liveUntilLedgerSeq: live_until } of found ?? []) {
        const entry = new XdrWriter().u32(lastModifiedLedgerSeq).raw(Buffer.from(xdr, "base64")).u32(0).finish();
        if (!all.has(key)) throw new Error("it gave an entry that was not asked for");
        addon().checkEntry({ key: Buffer.from(key, "base64"), entry, liveUntil: live_until });
        all.set(key, { key, entry: entry.toString("base64"), live_until, fetched_at });
      }
      return [...all.values()];
    });
  }

  /** For any number of keys. The requests go at once, so that they are likely to meet one ledger. */
  async allEntries(keys: readonly string[], since: number): Promise<FetchedEntry[]> {
    const requests: Promise<FetchedEntry[]>[] = [];
    for (let at = 0; at < keys.length; at += MOST_KEYS)
      requests.push(this.entries(keys.slice(at, at + MOST_KEYS), since));
    return (await Promise.all(requests)).flat();
  }

  private async ask<Result, T>(
    method: string,
    params: object | undefined,
    schema: z.ZodType<Result>,
    accept: (result: Result) => T,
  ): Promise<T> {
    let tries = 0;
    const attempt = async (): Promise<T> => {
      tries++;
      const body = await this.post({ jsonrpc: "2.0", id: 1, method, params });
      const { error } = failure.safeParse(body).data ?? {};
      const refusal = error && `it answered with error ${error.code}, ${JSON.stringify(this.quotable(error.message))}`;
      if (error)
        throw [METHOD_NOT_FOUND, INVALID_PARAMS].includes(error.code)
          ? new AbortError(refusal ?? "")
          : new Error(refusal);
      const { data, error: fault } = z.object({ result: schema }).safeParse(body);
      if (fault) throw new Error(`its answer has no valid ${fault.issues[0]?.path.join(".") || "result"}`);
      return accept(data.result);
    };
    try {
      const { retries } = this.source;
      return await pRetry(attempt, {
        retries,
        minTimeout: FIRST_DELAY,
        maxTimeout: LONGEST_DELAY,
        signal: this.signal,
      });
    } catch (error) {
      const effort = counted(tries, "try", "tries");
      const asker = this.source.hasNoSuite ? "--fork" : "world.fork";
      throw new SuiteError(`${asker}: ${method} failed at ${this.name} after ${effort}: ${messageOf(error)}`, null);
    }
  }

  /** A server may echo the request in its error. */
  private quotable(text: string): string {
    return clipped(withoutRequest(text, this.source.rpc, this.source.headers));
  }

  private async post(request: object): Promise<unknown> {
    const { rpc, headers, timeoutMilliseconds } = this.source;
    const timeout = AbortSignal.timeout(timeoutMilliseconds);
    let response: Response;
    try {
      response = await fetch(rpc, {
        method: "POST",
        headers: { ...headers, "content-type": "application/json" },
        body: JSON.stringify(request),
        // The headers may hold a key that is for this server alone.
        redirect: "manual",
        signal: AbortSignal.any([this.signal, timeout]),
      });
      if (response.ok) return await response.json();
      await response.body?.cancel();
    } catch (error) {
      if (timeout.aborted) throw new Error(`it did not answer within ${timeoutMilliseconds / 1000} s`);
      if (error instanceof SyntaxError) throw new Error("its answer is not JSON");
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new Error(`the connection failed (${code ?? this.quotable(message)})`);
    }
    const { status, statusText } = response;
    const fault = `it answered with HTTP ${status} ${this.quotable(statusText)}`.trim();
    if (status < 500 && !BUSY.has(status)) throw new AbortError(fault);
    const wait = Number(response.headers.get("retry-after")) * 1000;
    if (wait > LONGEST_DELAY) throw new AbortError(`${fault}, and asks for a wait of ${wait / 1000} s`);
    if (wait > 0) await sleep(wait, undefined, { signal: this.signal });
    throw new Error(fault);
  }
}
