// One HTTP request to something that may misbehave in any way.
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import readBody from "raw-body";
import { type HttpReply, type HttpRequest, Inconclusive } from "../../core/checks/declarations.js";
import { fileFault } from "../../core/errors.js";
import { withoutRequest } from "../../core/checks/request-secrets.js";
import { toMilliseconds } from "../../core/suite/settings.js";

const LARGEST_REPLY = 1 << 20;

export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param request Its body is text already. */
export async function send(url: URL, request: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
  const { method, headers, body, timeout = "10s" } = request;
  const ending = new AbortController();
  const abort = (): void => ending.abort();
  const timer = setTimeout(abort, Math.min(toMilliseconds(timeout), 2 ** 31 - 1));
  let status: number | undefined;
  try {
    const options = {
      method,
      headers,
      body: body as string | undefined,
      redirect: "manual",
      signal: AbortSignal.any([signal, ending.signal]),
    } as const;
    const response = await fetch(url, options);
    ({ status } = response);
    // It outlives a refusal, and then fails with the abort below.
    const stream = response.body && Readable.fromWeb(response.body as ReadableStream).on("error", () => undefined);
    const text = stream ? await readBody(stream, { limit: LARGEST_REPLY, encoding: "utf-8" }) : "";
    const replied: [string, string][] = [];
    response.headers.forEach((value, name) => replied.push([name, value]));
    return { status, headers: Object.fromEntries(replied), text, json: jsonOf(text) };
  } catch (thrown) {
    signal.throwIfAborted();
    const { type, cause = thrown } = thrown as { type?: string; cause?: unknown };
    const began = status === undefined ? "got no reply" : `got HTTP ${status} and no whole body`;
    const reason = fileFault(cause instanceof AggregateError ? cause.errors[0] : cause);
    const fault =
      type === "entity.too.large"
        ? `got HTTP ${status ?? ""} with a body of over 1 MiB, at which reading stopped`
        : ending.signal.aborted
          ? `${began} within ${timeout}`
          : `${began}: ${withoutRequest(reason, url, headers)}`;
    throw new Inconclusive(`${method ?? "GET"} ${url.origin} ${fault}`);
  } finally {
    clearTimeout(timer);
    abort();
  }
}
