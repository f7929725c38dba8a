// What a stale Wasm does to a verdict: nothing holds, and nothing is fixed, on code that is no longer the user's.
import { resolve } from "node:path";
import type { Doubt, Replay, Report } from "../protocol/report.js";
import { toolsOf } from "../chains/registry.js";

export function staleWasmDoubts({ chain, wasm }: Pick<Report, "chain" | "wasm">): Doubt[] {
  const { whyStale } = toolsOf(chain);
  const paths = wasm.map(({ file }) => resolve(file));
  return wasm.flatMap(({ file }) => {
    const companions = paths.filter((path) => path !== resolve(file));
    const message = whyStale?.(resolve(file), companions);
    return message === undefined ? [] : { kind: "stale_wasm", source: file, message };
  });
}

/** A violation stands, as it was seen. */
export function onStaleWasm(replay: Replay, doubts: readonly Doubt[]): Replay {
  if (doubts.length === 0 || replay.status === "violated" || replay.cause === "error") return replay;
  const problems = doubts.map(({ message }) => ({ line: 1, column: 1, message }));
  // There is nothing to confirm on code that is out of date.
  return {
    ...replay,
    status: "stale",
    cause: "inconclusive",
    problems: [...problems, ...replay.problems],
    unconfirmed: undefined,
  };
}
