// Asks a JSON-RPC server for a fork, with retries. No error repeats what may hold a key.
import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { AbortError } from "p-retry";
import * as z from "zod";
import { withoutRequest } from "../core/checks/request-secrets.js";
import { messageOf, SuiteError } from "../core/errors.js";
import type { ForkSource } from "../protocol/fork.js";
import { clipped, counted } from "../wording/text.js";

const FIRST_DELAY = 250;
const LONGEST_DELAY = 30_000;
const BUSY = new Set([408, 425, 429]);
const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

const failure = z.object({ error: z.object({ code: z.number(), message: z.string() }) });

export class RpcReader {
  constructor(
    private readonly source: ForkSource & { readonly rpc: string },
    private readonly signal: AbortSignal,
  ) {}

  /** The rest of the URL may hold a key. */
  get name(): string {
    return new URL(this.source.rpc).origin;
  }

  protected async ask<Result, T>(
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
