import type { StorageChange, SuiteContext } from "../../../chains/soroban/index.js";
import { slotsOf, slotText } from "../observing/edits.js";
import type { Move } from "../observing/move.js";
import type { CheckOptions } from "../observing/options.js";
import { declareChecks, type Remark, type Rule } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import type { Subject } from "../observing/subject.js";
import { callText, isAmount } from "../observing/values.js";
import { Flood, type Recipe } from "./flood.js";

/** Enough to see a trend. */
const SAMPLE = 8;
/** Past any cap that is likely to be meant, such as 1,000 or 1,024. */
const MOST_ROUNDS = 1100;
/** Past what one call may read. */
const MOST_ENTRIES = 420;
const MOST_CALLS_A_ROUND = 2;

/** How each long flood ended. One takes seconds, and search and shrinking ask again and again. */
const outcomes = new WeakMap<Subject, Map<string, unknown>>();

/** A cap is either in the code or set by an admin, so only an admin's calls can change the answer. */
function remembered<T>({ subject, past }: Situation, what: string, flood: () => T): T {
  const known = outcomes.get(subject) ?? new Map<string, unknown>();
  const settings = past.moves.filter(
    ({ signers, edits }) =>
      edits.every((it) => subject.isPooled(it)) && signers.some((it) => subject.admins.includes(it)),
  );
  const key = [what, ...settings.map(callText)].join();
  if (!known.has(key)) outcomes.set(subject, known.set(key, flood()));
  return known.get(key) as T;
}

const lengthOf = (entry: StorageChange): number => slotsOf(entry, entry.after?.value).size;

/** One that is filed under the caller is only their own affair. */
const sharedEntries = (moves: readonly Move[]): StorageChange[] => [
  ...new Map(
    moves
      .flatMap(({ edits, signers }) =>
        edits.filter(
          (it) => !signers.some((signer) => it.entry.kind !== "instance" && it.path.split("/")[1]?.includes(signer)),
        ),
      )
      .map(({ entry }) => [entry.id, entry]),
  ).values(),
];

/** The step alone, and with the caller's step before it, in each way that could go on for long. */
function recipesFor({ move, past }: Situation): Recipe[] {
  const own = [...past.moves.filter(({ signers }) => signers.join() === move.signers.join()), move];
  const lengths = Array.from({ length: Math.min(MOST_CALLS_A_ROUND, own.length) }, (_, at) => at + 1);
  return lengths.flatMap((length) => {
    const moves = own.slice(-length);
    const thrifts = moves.some(({ scalars }) => scalars.some(isAmount)) ? [true, false] : [false];
    return (move.signers.length > 0 ? [false, true] : [false]).flatMap((isSybil) =>
      thrifts.map((isFrugal) => ({ moves, isSybil, isFrugal })),
    );
  });
}

const callsText = ({ moves, isSybil }: Recipe): string =>
  `${moves.map((it) => it.function).join(" and ")}${isSybil ? ", each time from a new address," : ""}`;

function fillEntry(situation: Situation, recipe: Recipe): Remark | undefined {
  const flood = new Flood(situation, recipe);
  flood.runTo(1);
  const lengths = new Map(sharedEntries(flood.last).map((entry) => [entry.id, lengthOf(entry)]));
  const grownBy = (rounds: number): StorageChange | undefined =>
    sharedEntries(flood.last).find((entry) => lengthOf(entry) >= (lengths.get(entry.id) ?? Infinity) + rounds - 1);
  flood.runTo(SAMPLE);
  const entry = flood.isOver ? undefined : grownBy(SAMPLE);
  if (!entry) return undefined;
  const [slot] = flood.last
    .flatMap(({ edits }) => edits)
    .filter((it) => it.entry.id === entry.id && it.before === undefined);
  const place = slot ? slotText(slot).replace(/\..*/, "") : "an entry";
  const isUnbounded = (): boolean => {
    flood.runTo(MOST_ROUNDS);
    return flood.isOver ? flood.error?.kind === "over_limit" : grownBy(flood.rounds) !== undefined;
  };
  if (!remembered(situation, `${callsText(recipe)} ${recipe.isFrugal} ${entry.id}`, isUnbounded)) return undefined;
  return {
    isCertain: true,
    message: `Anyone can repeat ${callsText(recipe)} and each time ${place} grows. Nothing stops it short of the network's limits, at which every call that adds to that entry fails.`,
  };
}

/** Each new record has an entry of its own, and some function goes through them all. */
function fillFootprint(situation: Situation, recipe: Recipe): Remark | undefined {
  const { subject, move } = situation;
  const flood = new Flood(situation, recipe);
  const sweeps = subject.functions.filter(({ inputs }) => inputs.length === 0);
  const footprintOf = (name: string): number => {
    let entries = 0;
    const { error } = subject.try(name, {}, ({ call }) => (entries = call.resources?.footprintEntries ?? 0) < 0);
    return error?.kind === "over_limit" ? Infinity : entries;
  };
  const ownFootprint = (): number => flood.last.at(-1)?.call.resources?.footprintEntries ?? 0;
  flood.runTo(1);
  const first = sweeps.map(({ name }) => footprintOf(name));
  const ownFirst = ownFootprint();
  flood.runTo(SAMPLE);
  const sweep = sweeps.find(({ name }, at) => footprintOf(name) >= (first[at] ?? 0) + SAMPLE - 1 && first[at]);
  if (flood.isOver || (!sweep && ownFootprint() < ownFirst + SAMPLE - 1)) return undefined;
  const victim = remembered(situation, `${callsText(recipe)} ${recipe.isFrugal} ${sweep?.name ?? ""}`, () => {
    flood.runTo(MOST_ENTRIES);
    if (flood.error?.kind === "over_limit") return move.function;
    return sweep && footprintOf(sweep.name) === Infinity ? sweep.name : undefined;
  });
  if (!victim) return undefined;
  const message = `Anyone can repeat ${callsText(recipe)} and each time ${victim} has one more entry to read. In the end it goes over the network's limits.`;
  return { message, isCertain: victim === move.function || !sweep?.isView };
}

/** Whether it put something new in a list, in a map or in the instance. */
const addsToAList = (move: Move): boolean =>
  move.edits.some(({ before, entry, path, isNumbered, about }) => {
    const isItem =
      (entry.kind === "instance" || path.split("/").length > 2) &&
      (isNumbered || about.length > 0 || entry.before !== undefined);
    return before === undefined && isItem && sharedEntries([move]).includes(entry);
  });

const growthIsBounded: Rule = (situation) => {
  const { move, past, isPrivileged, afterwards } = situation;
  if (isPrivileged || move.signers.length > 1) return undefined;
  const counts =
    move.entries.some(({ before }) => !before) &&
    move.edits.some((it) => it.change === 1n && !it.isNumbered && it.about.length === 0);
  const isRepeat = past.moves.at(-1)?.function === move.function && past.moves.at(-2)?.function === move.function;
  if (!isRepeat) {
    for (const recipe of recipesFor(situation)) {
      const isListing = recipe.moves.some(addsToAList);
      const remark =
        (isListing ? afterwards(() => fillEntry(situation, recipe)) : undefined) ??
        (counts && recipe.moves.length === 1 ? afterwards(() => fillFootprint(situation, recipe)) : undefined);
      // The earlier call is judged by itself, and this one may only have come along.
      const alone = { ...recipe, moves: recipe.moves.slice(0, -1) };
      if (remark && (alone.moves.length === 0 || !afterwards(() => fillEntry(situation, alone)))) return remark;
    }
  }
  return true;
};

/** Looks for storage, or a call's cost, that anyone can grow to the network's limits. Call it once set-up is done. */
export function growthChecks(context: SuiteContext, options: CheckOptions): void {
  const check = {
    name: "growth_is_bounded",
    rules: [growthIsBounded],
    undecided: "no unprivileged call changed anything",
    costly: true,
  };
  declareChecks("growthChecks", context, options, [check]);
  context.prefer({ timeout: "2m" });
}
