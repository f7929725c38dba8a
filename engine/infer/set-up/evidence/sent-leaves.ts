// A call's arguments as the contract met them, so that they can be found among what it compared and looked for.
import { isReference } from "../../../contract/set-up-plan.js";
import { type Assignment, withOperands } from "../../solver/index.js";
import { type ArgumentPart, fitScalar, isLeaf, isSame } from "../../values/index.js";
import type { PlanRunner } from "../run-plan.js";
import type { Roster } from "../wiring/roster.js";

export class SentLeaves {
  /** Each with its references replaced. */
  readonly all: readonly ArgumentPart[];

  constructor(
    runner: PlanRunner,
    private readonly roster: Roster,
    parts: readonly ArgumentPart[],
  ) {
    // Blank code would be uploaded by asking for its hash.
    const isPlain = ({ value }: ArgumentPart): boolean => !isReference(value) || value.$ref !== "blank";
    const leaves = parts.filter((it) => isLeaf(it.form) && it.form.kind !== "other" && isPlain(it));
    this.all = leaves.map((it) => ({ ...it, value: runner.resolve(it.value) }));
  }

  holding(value: unknown): ArgumentPart[] {
    return this.all.filter((it) => isSame(it.value, value));
  }

  /** What the solver takes for a value in this part. An address goes by its name. Undefined if it does not fit. */
  operandFor({ form }: Pick<ArgumentPart, "form">, value: unknown): unknown {
    return form.kind === "address" ? this.roster.nameOf(value) : fitScalar(value, form);
  }

  /** Undefined if none of the values fits its part. */
  changed(assignment: Assignment, changes: readonly (readonly [ArgumentPart, unknown])[]): Assignment | undefined {
    const operands = changes
      .map(([part, value]) => [part.id, isSame(part.value, value) ? undefined : this.operandFor(part, value)] as const)
      .filter(([, operand]) => operand !== undefined);
    return operands.length > 0 ? withOperands(assignment, operands) : undefined;
  }

  /** With each part that holds one of the first values given the second's counterpart. */
  substituted(assignment: Assignment, from: readonly unknown[], to: readonly unknown[]): Assignment | undefined {
    const changes = from.flatMap((value, at) => this.holding(value).map((part) => [part, to[at]] as const));
    return from.length === to.length ? this.changed(assignment, changes) : undefined;
  }
}
