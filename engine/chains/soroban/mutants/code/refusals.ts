// Which arm of a branch refuses the call.
import type { Code } from "./conditions.js";
import { offsetOf, type Site, type WasmFunction } from "./program.js";

export interface Refusal {
  /** The outcome of the branch's condition that refuses. */
  readonly outcome: boolean;
  /** Whether it is the bare trap that the SDK's type checks end in, and that an optimiser makes of a plain panic. */
  readonly isBare: boolean;
  readonly error: number | undefined;
}

/** Whether there is nothing between here and a trap but the making of a panic's message. */
function onlyTraps({ body, successors }: WasmFunction, start: number): boolean {
  for (let at = start, steps = 0; steps < body.code.length; steps++) {
    const [next, other] = successors[at] ?? [];
    if (next === undefined || other !== undefined) return body.code[at]?.name === "Unreachable";
    if (body.code[at]?.name === "Call" && body.code[next]?.name !== "Unreachable") return false;
    at = next;
  }
  return false;
}

export function refusalOf(branch: Site, { program }: Code): Refusal | undefined {
  const offset = offsetOf(branch);
  const [guard, other] = program.listing.guards.filter(({ site }) => site === offset);
  if (guard)
    return other ? undefined : { outcome: !guard.refusesAtZero, isBare: false, error: guard.error ?? undefined };
  const [atZero, otherwise] = (branch.within.successors[branch.value.at] ?? []).map((at) =>
    onlyTraps(branch.within, at),
  );
  return atZero === otherwise ? undefined : { outcome: otherwise === true, isBare: true, error: undefined };
}
