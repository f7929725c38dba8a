// Follows both sides of a test that a fix may turn, and keeps what each side asserts or takes for granted.
import { and, FALSE, isFalse, isTrue, keyOf, not, or, partsOf, TRUE } from "../../core/values/terms.js";
import type { Term } from "../../protocol/report.js";
import { Alternatives, either } from "./values.js";

/** Thrown where a branch has no value, and all that there is to say of it has been noted. */
class BranchEnded extends Error {}

export class Branches {
  /** The tests that lead to the code which is being interpreted. */
  guards: readonly Term[] = [];
  /** What must be true for the condition to say anything. */
  readonly provisos = new Map<string, Term>();
  /** What the invariant asserts. */
  asserted: Term = TRUE;
  /** Whether it comes to any assertion. */
  hasAsserted: Term = FALSE;

  /** A test, or its answer if the guards have given that. */
  decided(test: Term): Term {
    const known = this.guards.flatMap((guard) => partsOf(guard, "&&")).map(keyOf);
    if (known.includes(keyOf(test))) return TRUE;
    return known.includes(keyOf(not(test))) ? FALSE : test;
  }

  provide(test: Term): void {
    const answer = this.decided(test);
    this.addProviso(answer);
    if (isFalse(answer)) throw new BranchEnded();
  }

  assert(test: Term): void {
    const reached = and(...this.guards);
    this.asserted = and(this.asserted, or(not(reached), test));
    this.hasAsserted = or(this.hasAsserted, reached);
  }

  /** For code that throws, and so breaks the invariant. */
  fail(): never {
    this.assert(FALSE);
    throw new BranchEnded();
  }

  /** Interprets code that runs only if the guard is true. It gives nothing if the code does not come to its end. */
  under<T>(guard: Term, code: () => T): { readonly value: T } | undefined {
    if (isFalse(guard)) return undefined;
    const outer = this.guards;
    if (!isTrue(guard)) this.guards = [...outer, guard];
    try {
      return { value: code() };
    } catch (thrown) {
      if (!(thrown instanceof BranchEnded)) this.addProviso(FALSE);
      return undefined;
    } finally {
      this.guards = outer;
    }
  }

  choose(test: Term, yes: () => unknown, no: () => unknown): unknown {
    const answer = this.decided(test);
    if (answer.kind === "boolean") return answer.value ? yes() : no();
    const first = this.under(answer, yes);
    const second = this.under(not(answer), no);
    if (first && second) return either(answer, first.value, second.value);
    return (first ?? second ?? this.end()).value;
  }

  /** Uses each value that this one may be. */
  split(value: unknown, use: (value: unknown) => unknown): unknown {
    if (!(value instanceof Alternatives)) return use(value);
    return this.choose(
      value.test,
      () => this.split(value.yes, use),
      () => this.split(value.no, use),
    );
  }

  /** For a branch all of whose own branches have ended. */
  end(): never {
    throw new BranchEnded();
  }

  private addProviso(test: Term): void {
    const proviso = or(not(and(...this.guards)), test);
    if (!isTrue(proviso) && !this.provisos.has(keyOf(test))) this.provisos.set(keyOf(proviso), proviso);
  }
}
