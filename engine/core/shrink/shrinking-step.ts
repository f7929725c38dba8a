import type { Arbitrary, Value } from "fast-check";
import { identityOf } from "../chain/participant.js";
import type { Fields } from "../values/plain-data.js";
import { spellFields } from "../values/spell.js";
import type { Draw, Step } from "../search/step.js";
import { leavesOf, locateAmounts, type Path, withLeaves } from "./leaves.js";

/** A step, and what shrinking has learned of its arguments. */
export interface ShrinkingStep extends Step {
  /** Whether its arbitrary can say of any value if it could have drawn it. Undefined until the first replay. */
  readonly checkable: boolean | undefined;
  readonly amountPaths: ReadonlySet<Path>;
  /** The value that fast-check last gave, with its context. `args` is that with `edits` laid over it. */
  readonly shrinkable: { readonly arbitrary: Arbitrary<Fields>; readonly value: Value<Fields> } | undefined;
  readonly edits: ReadonlyMap<Path, unknown>;
  /** Whether its arguments are still to be drawn, in the state in which it is played. `edits` then go over them. */
  readonly undrawn: boolean;
}

export function withDraw(step: Step, draw: Draw | undefined): ShrinkingStep {
  const amountPaths = new Set(draw && locateAmounts(draw.value.value_, draw.amounts).keys());
  const args = draw?.value.value_ ?? step.args;
  return { ...step, args, draw, checkable: undefined, amountPaths, shrinkable: draw, edits: new Map(), undrawn: false };
}

export function edit(step: ShrinkingStep, changes: Iterable<readonly [Path, unknown]>): ShrinkingStep {
  const fresh = new Map(changes);
  if (!step.args || fresh.size === 0) return step;
  return { ...step, args: withLeaves(step.args, fresh), edits: new Map([...step.edits, ...fresh]) };
}

/** New arguments with the old amounts. What no longer fits is usually a choice, such as which position to close. */
export function redrawn(step: ShrinkingStep, draw: Draw): ShrinkingStep {
  const fresh = withDraw(step, draw);
  const amounts = [...leavesOf(step.args ?? {})].filter(
    ([path]) => step.amountPaths.has(path) && fresh.amountPaths.has(path),
  );
  return edit(fresh, amounts);
}

/** New arguments, with those of the step's edits that have a place in them. */
export function drawnUnderEdits(step: ShrinkingStep, draw: Draw): ShrinkingStep {
  const { value_: args } = draw.value;
  const leaves = leavesOf(args);
  const fitting = [...step.edits].filter(([path, leaf]) => leaves.has(path) && typeof leaves.get(path) === typeof leaf);
  // Only a value that it drew can show whether the arbitrary is able to judge others.
  return { ...edit(withDraw(step, draw), fitting), checkable: draw.arbitrary.canShrinkWithoutContext(args) };
}

export interface NumberLeaf {
  /** The index of its step. */
  readonly step: number;
  readonly path: Path;
  readonly value: bigint;
  readonly isBigint: boolean;
}

/** The integers that may be edited directly, because a value outside their range would be noticed. */
export function numbersOf(steps: readonly ShrinkingStep[]): NumberLeaf[] {
  return steps.flatMap(({ args = {}, checkable, amountPaths }, step) =>
    [...leavesOf(args)]
      .filter(
        ([path, leaf]) =>
          (typeof leaf === "bigint" || Number.isSafeInteger(leaf)) && (checkable || amountPaths.has(path)),
      )
      .map(([path, leaf]) => ({
        step,
        path,
        value: BigInt(leaf as bigint | number),
        isBigint: typeof leaf === "bigint",
      })),
  );
}

export function withNumbers(steps: readonly ShrinkingStep[], numbers: readonly NumberLeaf[]): ShrinkingStep[] {
  return steps.map((step, index) => {
    const own = numbers.filter((number) => number.step === index);
    return edit(
      step,
      own.map(({ path, value, isBigint }) => [path, isBigint ? value : Number(value)] as const),
    );
  });
}

/** Equal for sequences that would play the same. */
export function keyOf(steps: readonly Pick<Step, "gap" | "handler" | "actor" | "args">[]): string {
  const parts = steps.map(({ gap, handler, actor, args }) => [
    gap,
    handler.id,
    identityOf(actor).name,
    args && spellFields(args),
  ]);
  return JSON.stringify(parts);
}
