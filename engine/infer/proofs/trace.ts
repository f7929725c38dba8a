// One call, made in a probe and watched.
import { type CallRequest, NO_OPERANDS, type Operands, type WorldPort } from "../../contract/index.js";
import { NO_GAP } from "../../core/time/gap.js";
import type { Fields } from "../../core/values/plain-data.js";

export interface CallTrace {
  readonly args: Fields;
  /** Undefined if the call was accepted. */
  readonly refusal: string | undefined;
  readonly operands: Operands;
}

export function traceCall(port: WorldPort, request: CallRequest): CallTrace {
  let refusal: string | undefined = "its arguments do not fit";
  const call = (): void => {
    refusal = port.read(request).error?.message;
  };
  const operands = (port.fits(request) && port.operandsOf?.(call)) || NO_OPERANDS;
  return { args: request.args, refusal, operands };
}

/** In a probe that everyone signs. It is quicker than a trace. */
export const isAccepted = (port: WorldPort, request: CallRequest): boolean =>
  port.fits(request) && port.stage.quietProbe(undefined, NO_GAP, () => port.read(request).ok);

/** How many signatures it came to verify. */
export const checksIn = ({ operands }: CallTrace): number => operands.signatures.length + operands.digests.length;

/** Whether the two calls were seen to take different paths. */
export const endDifferently = (left: CallTrace, right: CallTrace): boolean =>
  left.refusal !== right.refusal ||
  checksIn(left) !== checksIn(right) ||
  left.operands.entries.length !== right.operands.entries.length;

/** The first of those that verified most, and then read most. */
export const furthestOf = (traces: readonly CallTrace[]): CallTrace | undefined =>
  traces.toSorted(
    (left, right) => checksIn(right) - checksIn(left) || right.operands.entries.length - left.operands.entries.length,
  )[0];
