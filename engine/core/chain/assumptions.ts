// Where a chain does not know some state, a call runs on a guess. A violation that rests on a guess is not certain.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Doubt, Finding } from "../../protocol/report.js";
import type { Invariant } from "../suite/suite.js";

export interface Assumption {
  /** What was guessed and how to find out, as in "X is absent, though it may be archived". */
  readonly text: string;
  /** Whether the call that made it succeeded and changed nothing. */
  readonly isOfRead: boolean;
  /**
   * Whether it is about the holdings of someone whom Squall chose to try. The contract could be in that state, so
   * the call is as good a test as any. A violation must still be of the real one.
   */
  readonly isIncidental: boolean;
}

/** Finding them is slow, so a chain looks only while code runs with a list here. Checks may run at once. */
export const assumptionLists = new AsyncLocalStorage<Assumption[]>();

/** The first of these that keeps anything from holding. */
export const firstMaterial = (assumptions: readonly Assumption[]): Assumption | undefined =>
  assumptions.find(({ isIncidental }) => !isIncidental);

/** A finding that rests on any of these becomes a warning, which `doubtsOfAssumptions` keeps from passing. */
export function assuming(finding: Finding, assumptions: readonly Assumption[]): Finding {
  const { violation } = finding;
  if (assumptions.length === 0 || violation.warning) return finding;
  const assumes = [...new Set(assumptions.map(({ text }) => text))];
  const message = `${violation.message}\nThis is not certain. It assumes that ${assumes[0] ?? ""}`;
  return { ...finding, violation: { ...violation, message, warning: true }, assumes };
}

export const doubtsOfAssumptions = (findings: readonly Finding[]): Doubt[] =>
  findings.flatMap(({ violation: { source }, assumes: [first] = [] }) =>
    first === undefined
      ? []
      : { kind: "state_unknown", source, message: `"${source}" was violated, but only assuming that ${first}` },
  );

/** What one sequence has assumed so far. */
export class SequenceAssumptions {
  private readonly ofSteps: Assumption[] = [];
  private ofLastCheck: Assumption[] = [];
  private firstOfChecks: Assumption | undefined;
  /** A guess under which an invariant has already held is not what breaks it later. */
  private readonly harmless = new Map<Invariant, Set<string>>();

  /** The first guess of any step or check that keeps the sequence from passing. */
  get first(): Assumption | undefined {
    return firstMaterial(this.ofSteps) ?? this.firstOfChecks;
  }

  duringStep<T>(step: () => T): T {
    this.ofLastCheck = [];
    return assumptionLists.run(this.ofSteps, step);
  }

  duringCheck<T>(invariant: Invariant, check: () => T): T {
    const made: Assumption[] = [];
    const result = assumptionLists.run(made, check);
    this.firstOfChecks ??= firstMaterial(made);
    const harmless = this.harmless.get(invariant) ?? new Set<string>();
    this.harmless.set(invariant, harmless);
    if (result === "held") for (const { text } of made) harmless.add(text);
    this.ofLastCheck = made.filter(({ text, isOfRead }) => !isOfRead || !harmless.has(text));
    return result;
  }

  /** For a violation by the last step or check. */
  qualify(finding: Finding): Finding {
    // A `Concern` judges what a step changed, so what it merely read cancels out.
    const isConcern = finding.violation.subject !== undefined;
    return assuming(finding, [...this.ofSteps, ...this.ofLastCheck.filter(({ isOfRead }) => !isConcern || !isOfRead)]);
  }
}
