import { types } from "node:util";
import type { SourceLocation } from "../protocol/report.js";
import { SuiteError } from "./errors.js";
import { isParticipant } from "./chain/participant.js";

const ADVICE = "Contract calls are synchronous and Squall does not wait, so whatever it checks later would be lost.";

/** Caught when it is declared, because a function that is never called would otherwise get by. */
export function rejectAsync(code: unknown, what: string): void {
  if (types.isAsyncFunction(code)) throw new SuiteError(`${what} is async, so it returns a promise. ${ADVICE}`);
  if (types.isGeneratorFunction(code)) throw new SuiteError(`${what} is a generator, so its body would never run.`);
}

export function rejectPromise<T>(result: T, what: string, location?: SourceLocation): T {
  if (typeof (result as PromiseLike<unknown> | undefined)?.then !== "function" || isParticipant(result)) return result;
  // Its own failure, if it comes, must not bury this message.
  Promise.resolve(result).catch(() => undefined);
  throw new SuiteError(`${what} returned a promise. ${ADVICE}`, location);
}

export function requireFunction(code: unknown, taker: string): void {
  if (typeof code !== "function")
    throw new SuiteError(`${taker} takes a function to run, such as () => token.supply()`);
}
