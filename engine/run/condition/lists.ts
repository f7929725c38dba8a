// Lists whose items may be symbolic, and the methods that take a function.
import { and, FALSE, integer, isFalse, isTrue, not, operation, or, TRUE } from "../../core/values/terms.js";
import type { Term } from "../../protocol/report.js";
import type { Interpretation } from "./interpretation.js";
import { member } from "./members.js";
import { binary, isEqual, isTruthy } from "./operators.js";
import { pin, pinTest } from "./pin.js";
import { Alternatives, booleanOf, either, FilteredList, type ListEntry, NotUnderstood, ResultPart } from "./values.js";

export type Intrinsic = (run: Interpretation, args: unknown[], self: unknown) => unknown;

/** A list that a contract gave must keep its length, as there is a term for each item. */
export function entriesOf(run: Interpretation, list: unknown): readonly ListEntry[] {
  if (list instanceof FilteredList) return list.entries;
  if (list instanceof Alternatives) return entriesOf(run, pinTest(run, list.test) ? list.yes : list.no);
  if (list instanceof ResultPart) {
    if (!Array.isArray(list.sample)) return entriesOf(run, pin(run, list));
    run.branches.provide(operation("==", list.as("length"), integer(list.sample.length)));
    return list.sample.map((_, at) => ({ when: TRUE, item: member(run, list, at) }));
  }
  if (!(Array.isArray(list) || list instanceof Map || list instanceof Set)) throw new NotUnderstood("no list");
  return Array.from(list as Iterable<unknown>, (item) => ({ when: TRUE, item: run.seen(item) }));
}

export const itemsOf = (run: Interpretation, list: unknown): unknown[] =>
  entriesOf(run, list).flatMap(({ when, item }) => (pinTest(run, when) ? [item] : []));

function listOf(entries: readonly ListEntry[]): unknown {
  const possible = entries.filter(({ when }) => !isFalse(when));
  return possible.every(({ when }) => isTrue(when)) ? possible.map(({ item }) => item) : new FilteredList(possible);
}

interface Visit extends ListEntry {
  /** What a method gives its function. */
  readonly args: unknown[];
}

/** An item's index is the number of those before it that the list has. */
function visitsOf(run: Interpretation, list: unknown): Visit[] {
  let index: unknown = 0;
  return entriesOf(run, list).map(({ when, item }) => {
    const args = [item, index, list];
    index = binary(run, "+", index, either(when, 1, 0));
    return { when, item, args };
  });
}

/** Interprets code for an item that the list may have. @param otherwise Stands in where the branch has ended. */
function ifListed<T>({ branches }: Interpretation, when: Term, code: () => T, otherwise: T): T {
  return isTrue(when) ? code() : (branches.under(when, code) ?? { value: otherwise }).value;
}

function some(run: Interpretation, list: unknown, test: (args: unknown[]) => Term): Term {
  let found = FALSE;
  for (const { when, args } of visitsOf(run, list)) {
    const matches = ifListed(run, and(not(found), when), () => test(args), FALSE);
    found = or(found, and(when, matches));
  }
  return found;
}

export const mapped = (run: Interpretation, list: unknown, change: (args: unknown[]) => unknown): unknown =>
  listOf(visitsOf(run, list).map(({ when, args }) => ({ when, item: ifListed(run, when, () => change(args), 0n) })));

export function folded(
  run: Interpretation,
  list: unknown,
  first: unknown,
  next: (total: unknown, args: unknown[]) => unknown,
): unknown {
  return visitsOf(run, list).reduce(
    (total, { when, args }) =>
      run.branches.choose(
        when,
        () => next(total, args),
        () => total,
      ),
    first,
  );
}

const passes = (run: Interpretation, test: unknown, args: unknown[]): Term => isTruthy(run, run.apply(test, args));

const METHODS: Readonly<Record<string, Intrinsic>> = {
  some: (run, [test], list) => booleanOf(some(run, list, (args) => passes(run, test, args))),
  every: (run, [test], list) => booleanOf(not(some(run, list, (args) => not(passes(run, test, args))))),
  map: (run, [change], list) => mapped(run, list, (args) => run.apply(change, args)),
  forEach: (run, [visit], list) => void mapped(run, list, (args) => run.apply(visit, args)),
  includes(run, [wanted, ...from], list) {
    if (from.length > 0) throw new NotUnderstood("a search from an index");
    return booleanOf(some(run, list, ([item]) => isEqual(run, item, wanted, true)));
  },
  filter: (run, [test], list) =>
    listOf(
      visitsOf(run, list).map(({ when, item, args }) => ({
        when: and(
          when,
          ifListed(run, when, () => passes(run, test, args), FALSE),
        ),
        item,
      })),
    ),
  reduce(run, [next, ...first], list) {
    if (first.length > 0) return folded(run, list, first[0], (total, args) => run.apply(next, [total, ...args]));
    return itemsOf(run, list).reduce((total, item, at) => run.apply(next, [total, item, at, list]));
  },
};

export const LIST_INTRINSICS: readonly [unknown, Intrinsic][] = Object.entries(METHODS).map(([name, method]) => [
  Reflect.get(Array.prototype, name),
  method,
]);
