// Public servers limit how often they may be asked, and a replay makes several requests for each transaction.
import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@stellar/stellar-sdk/rpc";
import pRetry from "p-retry";

/** Both say that the request was turned away, so sending it again cannot apply a transaction twice. */
const BUSY = new Set([429, 503]);
const RETRIES = 6;
const FIRST_DELAY = 1000;
const LONGEST_DELAY = 60_000;

interface HttpFault {
  readonly response?: { readonly status: number; readonly headers: Headers };
}

/** In milliseconds. `Retry-After` is a number of seconds or a date. */
function requestedDelay(headers: Headers): number {
  const asked = headers.get("retry-after") ?? "0";
  const delay = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return delay > 0 ? delay : 0;
}

async function waitIfBusy(fault: Error): Promise<boolean> {
  const { response } = fault as HttpFault;
  if (!response || !BUSY.has(response.status)) return false;
  const delay = requestedDelay(response.headers);
  if (delay > LONGEST_DELAY) return false;
  await sleep(delay);
  return true;
}

/** Retries below the SDK's methods, since `getAccount` would report a busy server as an account that does not exist. */
export function retryWhenBusy({ httpClient }: Server): void {
  const post = httpClient.post.bind(httpClient);
  const options = { retries: RETRIES, minTimeout: FIRST_DELAY, maxTimeout: LONGEST_DELAY, shouldRetry: waitIfBusy };
  httpClient.post = <T>(...request: Parameters<typeof post>) => pRetry(() => post<T>(...request), options);
}
