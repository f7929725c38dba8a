// Mutants that remove a guard, move a bound by one, or turn a test round.
import { holdsLongDivision } from "../code/builtins.js";
import {
  type Clause,
  clausesOf,
  type Code,
  lowerComparisonOf,
  lowerHalfOf,
  partsOf,
  type Test,
  testOf,
} from "../code/conditions.js";
import { isNarrow } from "../code/numbers.js";
import type { Site, WasmFunction } from "../code/program.js";
import { type Refusal, refusalOf } from "../code/refusals.js";
import type { Value } from "../code/value-graph.js";
import { type Bytes, constant, END, get, I32, ifThen, OF_TYPE, sequence, set, tee } from "../instructions.js";
import type { Mutation } from "../mutation.js";
import type { Patch } from "../patch.js";

type Edits = Pick<Mutation, "apply" | "watch">;

const isBranch = ({ name }: Value): boolean => name === "BrIf" || name === "If";

/** Turns a test's result round whenever some code, which runs just after it, says so. */
const flipping = (site: Site, when: (patch: Patch) => Bytes): Edits => ({
  apply: (patch) => patch.after(site, I32.isZero, I32.isZero, when(patch), I32.xor),
  watch: (patch, mark) => patch.after(site, when(patch), ifThen(), mark, END),
});

/** Keeps a test from having an outcome, either where it is made or for one branch that goes by it. */
function preventing(site: Site, outcome: boolean): Edits {
  const hasOutcome = outcome ? [] : [I32.isZero];
  const other = constant("i32", Number(!outcome));
  if (isBranch(site.value)) {
    const conditionIn = (patch: Patch): number => patch.operands(site, ["i32"])[0] as number;
    return {
      apply: (patch) => patch.before(site, other, set(conditionIn(patch))),
      watch: (patch, mark) => patch.before(site, get(conditionIn(patch)), hasOutcome, ifThen(), mark, END),
    };
  }
  return {
    apply: (patch) => patch.after(site, set(patch.newLocal(site.within, "i32")), other),
    watch(patch, mark) {
      const result = patch.newLocal(site.within, "i32");
      patch.after(site, tee(result), get(result), hasOutcome, ifThen(), mark, END);
    },
  };
}

/** One of the two differences between its operands at which an ordering changes its result, and the result there. */
interface Edge {
  readonly difference: number;
  readonly outcome: boolean;
}

function edgesOf({ name }: Value): [atEquality: Edge, beside: Edge] {
  const holdsAtEquality = /Le|Ge|Eq/.test(name);
  const difference = /Lt|Ge/.test(name) ? -1 : 1;
  return [
    { difference: 0, outcome: holdsAtEquality },
    { difference, outcome: !holdsAtEquality },
  ];
}

/** Turns an ordering round for operands that differ by just so much. */
function moving(site: Site, difference: number): Edits {
  const { within, value } = site;
  const lower = lowerComparisonOf(value);
  const compared = { within, value: lower ?? lowerHalfOf(value) ?? value };
  const type = isNarrow(compared.value) ? "i32" : "i64";
  const { subtract, equal } = OF_TYPE[type];
  return flipping(compared.value === value || lower ? site : compared, (patch) => {
    const [left, right] = patch
      .operands(
        compared,
        compared.value.operands.map(() => type),
      )
      .map(get) as [Bytes, Bytes?];
    const isAtEdge = sequence(left, right ? sequence(right, subtract) : [], constant(type, difference), equal);
    const areUppersEqual = lower && patch.operands(site, ["i32", "i32", "i32"])[2];
    return areUppersEqual === undefined ? isAtEdge : sequence(isAtEdge, get(areUppersEqual), I32.and);
  });
}

const edgesOfTest = (value: Value): [Edge, Edge] => edgesOf(lowerComparisonOf(value) ?? lowerHalfOf(value) ?? value);

function isOwnGuard(test: Test, { isBare, error }: Refusal): boolean {
  if (test === "foreign") return false;
  return test === "likely" ? !isBare && error !== undefined : true;
}

function guardMutations(branch: Site, refusal: Refusal, code: Code): Mutation[] {
  const { within } = branch;
  const clauses = clausesOf(branch.value.operands[0] as Value, refusal.outcome);
  return clauses.flatMap(({ value, outcome }: Clause, at): Mutation[] => {
    const tests = partsOf(value).map((part) => testOf(part, within, code));
    if (!tests.every((test) => isOwnGuard(test, refusal))) return [];
    const isWhole = clauses.length === 1;
    const site = isWhole ? branch : { within, value };
    if (!isWhole && !within.values.includes(value)) return [];
    const part = (guard: string): string => (isWhole ? guard : `condition ${at + 1} of ${guard}`);
    const shared = { site, error: refusal.error };
    const removed: Mutation = {
      ...shared,
      kind: "guard",
      variant: "removed",
      describe: (guard) => `${part(guard)} is removed`,
      ...preventing(site, isWhole ? refusal.outcome : outcome),
    };
    if (tests.join() !== "order" || partsOf(value)[0] !== value) return [removed];
    const moved = edgesOfTest(value).map((edge): Mutation => {
      const isLooser = edge.outcome === outcome;
      return {
        ...shared,
        kind: "boundary",
        variant: isLooser ? "looser" : "stricter",
        describe: (guard) => `${part(guard)} ${isLooser ? "accepts" : "refuses"} one more value`,
        ...moving({ within, value }, edge.difference),
      };
    });
    return [removed, ...moved];
  });
}

/** For a test that refuses nothing. */
function choiceMutations(site: Site, test: Test): Mutation[] {
  const { users } = site.value;
  const picksValue = users.every(({ name, operands }) => name === "Select" && operands[2] === site.value);
  const reversed: Mutation = {
    kind: "operator",
    variant: "reversed",
    site,
    describe: () =>
      picksValue ? "the other of two values is taken, as with `max` for `min`" : "a condition is reversed",
    apply: (patch) => patch.after(site, I32.isZero),
  };
  // Of two equal values, either will do.
  if (test !== "order" || picksValue) return [reversed];
  const describe = (): string => "a comparison is moved by one";
  return [reversed, { kind: "boundary", variant: "moved", site, describe, ...moving(site, 0) }];
}

/** Whether a test is used as a condition, and is not half of another or a term in a sum. */
function isWholeTest(value: Value, { results }: WasmFunction): boolean {
  const isOwnUse = (user: Value): boolean =>
    !lowerHalfOf(user) &&
    !(user.name === "Select" && lowerComparisonOf(user)) &&
    !/Extend|I32(Xor|Ne|Eq|Sub)$/.test(user.name);
  return value.users.every(isOwnUse) && (value.users.length > 0 || results.includes(value));
}

function mutationsIn(within: WasmFunction, code: Code): Mutation[] {
  const mutations: Mutation[] = [];
  const inGuards = new Set<Value>();
  const inChoices = new Set<Value>();
  const isTangled = holdsLongDivision(within);
  for (const value of within.values.filter(isBranch)) {
    const refusal = refusalOf({ within, value }, code);
    for (const part of partsOf(value.operands[0] as Value)) (refusal ? inGuards : inChoices).add(part);
    if (refusal && (!isTangled || refusal.error !== undefined))
      mutations.push(...guardMutations({ within, value }, refusal, code));
  }
  if (isTangled) return mutations;
  for (const value of within.values) {
    if (inGuards.has(value) || value.name === "I32Eqz" || !isWholeTest(value, within)) continue;
    const test = testOf(value, within, code);
    const isOwn = test === "order" || (inChoices.has(value) && ["sign", "equality", "question"].includes(test));
    if (isOwn) mutations.push(...choiceMutations({ within, value }, test));
  }
  return mutations;
}

export const conditionMutations = (code: Code): Mutation[] =>
  code.program.functions
    .filter(({ index }) => !code.builtins.functions.has(index))
    .flatMap((it) => mutationsIn(it, code));
