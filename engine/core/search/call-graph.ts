// Which contracts call which, as a sample of the cases shows it.
import type { CallEdge } from "../../protocol/report.js";
import type { Frame } from "../chain/call.js";
import { isCostlyCase } from "../slips/transcript.js";
import type { StepRecord } from "../suite/log.js";
import type { Suite } from "../suite/suite.js";

/** Steps may make any number of contracts, so all those go by one name. */
const UNNAMED = "(unnamed)";

/** Only a traced call has its tree, and tracing is slow. */
export const looksAtCallGraph = ({ sequences }: Suite, index: number): boolean =>
  index < sequences.length || isCostlyCase(index);

/** For a step that was traced. */
export function edgesOf({ stage: { chain } }: Suite, { calls }: StepRecord): CallEdge[] {
  const nameOf = ({ contract }: Frame): string => chain.nameOf(contract) ?? UNNAMED;
  const edgesBelow = (frame: Frame): CallEdge[] =>
    frame.calls.flatMap((inner) => [
      { caller: nameOf(frame), callee: nameOf(inner), functions: [inner.function] },
      ...edgesBelow(inner),
    ]);
  // A call that failed may have gone to any address that was drawn.
  return calls.filter(({ error }) => !error).flatMap(({ tree }) => tree.flatMap(edgesBelow));
}

/** One edge for each pair of contracts, in an order that does not depend on which was seen first. */
export function mergeEdges(edges: readonly CallEdge[]): CallEdge[] {
  const merged = new Map<string, CallEdge>();
  for (const edge of edges) {
    const key = JSON.stringify([edge.caller, edge.callee]);
    const functions = new Set([...(merged.get(key)?.functions ?? []), ...edge.functions]);
    merged.set(key, { ...edge, functions: [...functions].sort() });
  }
  return [...merged.keys()].sort().map((key) => merged.get(key) as CallEdge);
}
