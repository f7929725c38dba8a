// Where each instruction of a function leads. Instructions go by their places in its code.
import type { Instruction } from "../listing.js";

const OPENERS = ["Block", "Loop", "If"];
const JUMPS = ["Br", "BrIf", "BrTable"];

/** For each instruction, those that can come next. Those of a `BrIf` or an `If` are for zero, and then for the rest. */
export function successorsOf(code: readonly Instruction[]): number[][] {
  const ends = new Map<number, number>();
  const elses = new Map<number, number>();
  /** For each jump, where the constructs that it names were opened. */
  const openers: number[][] = [];
  const open = [-1];
  for (const [at, { name, immediates }] of code.entries()) {
    const depths = name === "Else" ? ["0"] : JUMPS.includes(name) ? immediates : [];
    openers.push(depths.map((depth) => open.at(-1 - Number(depth)) as number));
    if (OPENERS.includes(name)) open.push(at);
    else if (name === "Else") elses.set(open.at(-1) as number, at);
    else if (name === "End") ends.set(open.pop() as number, at);
  }
  return code.map(({ name }, at) => {
    const labels = (openers[at] ?? []).map((opener) =>
      code[opener]?.name === "Loop" ? opener : (ends.get(opener) as number),
    );
    if (name === "Unreachable" || name === "Return" || at === code.length - 1) return [];
    if (name === "If") return [elses.has(at) ? (elses.get(at) as number) + 1 : (ends.get(at) as number), at + 1];
    if (name === "BrIf") return [at + 1, ...labels];
    return labels.length > 0 ? labels : [at + 1];
  });
}

/** The instructions that can run after this one. */
export function reachableFrom(successors: readonly (readonly number[])[], start: number): Set<number> {
  const reached = new Set(successors[start]);
  for (const at of reached) for (const next of successors[at] ?? []) reached.add(next);
  return reached;
}
