// For settings that are checked all at once. A compiler may join such checks into one branch, so no single change gets
// any further. But a second try, with each number moved by a step of its own, shows what each is compared with.
import type { Compared } from "../../contract/operands.js";
import { isWhole } from "../state/index.js";
import { says } from "../words/says.js";
import { type Assignment, type Parameter, reassigned } from "./parameter.js";
import type { TriedAssignment } from "./trial.js";

/** The comparisons before these are seldom what caused a refusal. */
const LAST_COMPARISONS = 160;
const MOST_CHECKS = 8;
const MOST_FLIPS = 12;
const MOST_FLIPS_PAIRED = 5;
/** In a range that is wider than this factor, the middle is too near the top. */
const WIDE_RANGE = 100n;

interface Setting {
  readonly parameter: Parameter;
  readonly value: bigint;
  readonly step: bigint;
}

type Change = readonly [Parameter, bigint];

interface Constraints {
  /** A value inside each range that a setting is outside of. */
  readonly inRanges: Change[];
  /** Each makes one comparison come out the other way. Which way is the right one cannot be seen. */
  readonly flips: { readonly change: Change; readonly odds: number }[];
}

type NumberComparison = Compared & { readonly left: bigint; readonly right: bigint };

/** Each comes once either way round. */
const ordersIn = (comparisons: readonly Compared[]): NumberComparison[] =>
  comparisons
    .filter(
      (it): it is NumberComparison => !it.isEquality && typeof it.left === "bigint" && typeof it.right === "bigint",
    )
    .slice(-LAST_COMPARISONS)
    .flatMap((it) => [it, { ...it, left: it.right, right: it.left }]);

const applied = (assignment: Assignment, changes: readonly Change[]): Assignment =>
  changes.reduce((sofar, [parameter, operand]) => reassigned(sofar, parameter, { operand }), assignment);

/** A compiler tests a range by subtracting one end, and comparing the rest with its width. */
function addConstant({ parameter, value }: Setting, offset: bigint, constant: bigint, into: Constraints): void {
  if (offset === 0n) {
    const isBelow = value <= constant;
    into.flips.push({ change: [parameter, constant + (isBelow ? 1n : -1n)], odds: isBelow ? 0 : 2 });
    return;
  }
  const low = constant < 0n ? offset + constant : offset;
  const high = constant < 0n ? offset : offset + constant;
  if (low < 0n || (value >= low && value < high)) return;
  into.inRanges.push([parameter, low > 0n && high > low * WIDE_RANGE ? low * 10n : (low + high) / 2n]);
}

function constraintsOn(
  settings: readonly Setting[],
  before: readonly Compared[],
  after: readonly Compared[],
): Constraints {
  const found: Constraints = { inRanges: [], flips: [] };
  const earlier = ordersIn(before);
  const wasMade = (left: bigint, right: bigint): boolean =>
    earlier.some((it) => it.left === left && it.right === right);
  const seen = new Set<string>();
  for (const { left, right } of ordersIn(after)) {
    if (seen.has(`${left} ${right}`) || wasMade(left, right)) continue;
    seen.add(`${left} ${right}`);
    const movedTo = (number: bigint): Setting | undefined =>
      settings.find(({ value, step }) => value + step === number);
    const first = movedTo(left);
    const second = movedTo(right);
    if (first && second && wasMade(first.value, second.value)) {
      const odds = Number(first.value === second.value) + (says(first.parameter.name, "ceiling") ? 2 : 0);
      if (first.value <= second.value) found.flips.push({ change: [first.parameter, 2n * second.value + 1n], odds });
      continue;
    }
    const moved = first ?? settings.find(({ step }) => wasMade(left - step, right));
    if (moved && wasMade(left - moved.step, right)) addConstant(moved, moved.value + moved.step - left, right, found);
  }
  return found;
}

/** The flip of the last comparison with a value that only one setting has. The second try may not get that far. */
function lastOwnFlip(settings: readonly Setting[], comparisons: readonly Compared[]): Change[][] {
  const holdersOf = (number: bigint): Setting[] => settings.filter(({ value }) => value === number);
  const last = ordersIn(comparisons).findLast(({ left }) => holdersOf(left).length > 0);
  const [only, ...rivals] = last ? holdersOf(last.left) : [];
  if (!last || !only || rivals.length > 0) return [];
  return [[[only.parameter, last.right + (last.left > last.right ? -1n : 1n)]]];
}

function numbersSent({ parameters, trial }: TriedAssignment): Setting[] {
  return parameters
    .filter(({ id, fromOperand }) => fromOperand && isWhole(trial.sent?.get(id)))
    .map((parameter, at) => ({
      parameter,
      value: BigInt(trial.sent?.get(parameter.id) as bigint | number),
      step: BigInt(at + 1),
    }));
}

/** @param tryOne Makes a try that is only looked at. */
export function* proposalsFromBounds(
  refused: TriedAssignment,
  tryOne: (assignment: Assignment) => TriedAssignment,
  checksPassed = 0,
): Generator<Assignment, void> {
  const { assignment, trial } = refused;
  const settings = numbersSent(refused);
  if (settings.length === 0 || !trial.comparisons) return;
  const before = trial.comparisons();
  const moved = tryOne(
    applied(
      assignment,
      settings.map(({ parameter, value, step }) => [parameter, value + step]),
    ),
  );
  const { inRanges, flips } = constraintsOn(settings, before, moved.trial.comparisons?.() ?? []);
  const base = applied(assignment, inRanges);
  const likely = flips.filter(({ odds }) => odds > 1).map(({ change }) => change);
  // Where each check has a branch of its own, the last that was made is the one that failed.
  const last = flips
    .slice(-2)
    .filter((it) => it.odds > 0 || it === flips.at(-1))
    .map(({ change }) => [change]);
  const likeliest = [likely, ...(likely.length > 0 ? [[]] : []), ...last, ...lastOwnFlip(settings, before)]
    .map((changes) => applied(base, changes))
    .filter((it) => it !== assignment);
  yield* likeliest;

  // Checks that follow one another may all cost the same, and then only their comparisons show that one was passed.
  if (settings.length > 1 && checksPassed < MOST_CHECKS) {
    for (const proposal of likeliest) {
      const next = tryOne(proposal);
      const { effects, comparisons } = next.trial;
      const isPassed = effects.progress === trial.effects.progress && (comparisons?.().length ?? 0) > before.length;
      if (isPassed) return yield* proposalsFromBounds(next, tryOne, checksPassed + 1);
    }
  }
  // With nothing to mend for sure, single changes are among the solver's usual proposals.
  if (inRanges.length + likely.length + checksPassed === 0) return;
  const changes = flips
    .sort((left, right) => right.odds - left.odds)
    .map(({ change }) => change)
    .slice(0, MOST_FLIPS);
  for (const change of changes) yield applied(base, [change]);
  const paired = changes.slice(0, MOST_FLIPS_PAIRED);
  for (const [at, first] of paired.entries())
    for (const second of paired.slice(at + 1)) if (first[0] !== second[0]) yield applied(base, [first, second]);
}
