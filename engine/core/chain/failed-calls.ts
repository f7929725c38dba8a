// A suite has only the error of a call that failed, even in a probe. This leads back to the call, to explain it.
import type { CallError } from "../errors.js";
import type { ChainCall } from "./call.js";

const calls = new WeakMap<CallError, ChainCall>();

/** For a chain to tell of each failed call that it could explain. */
export function noteFailedCall(call: ChainCall): void {
  if (call.error) calls.set(call.error, call);
}

export const callThatFailedWith = (error: CallError | undefined): ChainCall | undefined => error && calls.get(error);
