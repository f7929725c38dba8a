// What a refused call's trace shows to be missing.
import type { Frame } from "../../../core/chain/call.js";
import { MOST_ARGUMENTS } from "../stand-in/stand-in.js";

export const framesOf = (frames: readonly Frame[]): Frame[] =>
  frames.flatMap((frame) => [frame, ...framesOf(frame.calls)]);

/** Likeliest first: the host's trace does not tell several arguments from one that is a list, nor none from one that is empty. */
export function aritiesOf({ args: { args } }: Frame): number[] {
  if (args === undefined) return [0, 1];
  return Array.isArray(args) && args.length !== 1 && args.length <= MOST_ARGUMENTS ? [args.length, 1] : [1];
}

export const wasAnswered = (asked: Frame, tree: readonly Frame[]): boolean =>
  framesOf(tree).some((it) => it.contract === asked.contract && it.function === asked.function && !it.error);
