// Turns dials until a refused call succeeds. It goes by the error's name, by what was compared, and by how far it got.
import type { Bridge, Operands } from "./adapter.js";
import type { Deed, Dial, Source } from "./model.js";
import { fixed } from "./sources.js";
import { isAmong } from "./taxonomy.js";
import { fit, isSame, isWhole, keyOf } from "./values.js";
import { says, type Topic } from "../../../infer/words/says.js";
import { plainName } from "../../../infer/words/split.js";

export interface Trial {
  /** The call that is sought, or the one before it that was refused. */
  readonly deed: Deed;
  /** How many calls before it succeeded. */
  readonly depth: number;
  readonly isSuccess: boolean;
  readonly operands?: Operands;
}

export type Turn = readonly (readonly [Dial, unknown])[];

export interface Quest {
  readonly bridge: Bridge;
  readonly dials: readonly Dial[];
  readonly attempt: (withOperands: boolean) => Trial;
  readonly mostTries: number;
}

/** The words of an error, and those of the dials that may be at fault. */
const BLAME: readonly (readonly [Topic, RegExp])[] = [
  ["blames a chain", /chain/],
  ["blames the time", /clock|term|timing|moment/],
  ["blames an amount", /amount|fee/],
  ["blames a token", /token/],
  ["blames a secret", /hashlock|uniqueness/],
  ["blames an id", /uniqueness/],
  ["blames the caller", /solver|caller|depositor|authority/],
  ["blames the status", /prelude/],
];
const MOST_LEADS = 12;
/** A different value alone changes a call's work by less than this. */
const GAIN = 1.004;
const SETBACK = 0.97;

function blameOf({ name }: Dial, error: string): number {
  const words = plainName(error)
    .split(/[^a-z]+/)
    .filter((word) => word.length > 2);
  const shared = words.filter((word) => plainName(name).includes(word)).length;
  return shared + BLAME.filter(([cause, dial]) => says(error, cause) && dial.test(name)).length;
}

/** For a value of the call's that was compared with another: that other, the latest first. */
function leadsOf({ deed, operands }: Trial, bridge: Bridge): Turn[] {
  const { layout, sources } = deed.move.recipe;
  const isFree = (role: string): boolean => !isAmong(["deadline", "secret", "hashlock", "signature"], role);
  const slots = layout.slots.filter(({ role, path }) => isFree(role) && deed.values.has(path));
  const leads = new Map<string, Turn>();
  for (const { left, right, isEquality } of operands?.comparisons.toReversed() ?? []) {
    for (const { path, form, role } of slots) {
      const ours = deed.values.get(path);
      const dial = sources.get(path) as Dial<Source>;
      if (isSame(left, ours) === isSame(right, ours) || dial.chosen.isPinned) continue;
      const other = isSame(left, ours) ? right : left;
      // Small numbers are compared all the time. An identifier must differ from order to order.
      if (
        role === "uniqueness" ||
        (isWhole(ours) && ours < 3 && ours >= 0 && role !== "fee" && leads.size >= MOST_LEADS / 2)
      )
        continue;
      for (const value of isWhole(other) && !isEquality ? [other, BigInt(other) + 1n, BigInt(other) - 1n] : [other]) {
        if (fit(value, form, bridge) !== undefined) leads.set(`${dial.name} ${keyOf(value)}`, [[dial, fixed(value)]]);
      }
    }
  }
  return [...leads.values()].slice(0, MOST_LEADS);
}

function* turnsFrom(trial: Trial, { bridge, dials, attempt }: Quest): Generator<Turn> {
  const error = trial.deed.effect.error?.name ?? "";
  const blames = new Map(dials.map((dial) => [dial, blameOf(dial, error)]));
  const ranked = dials.toSorted((left, right) => (blames.get(right) ?? 0) - (blames.get(left) ?? 0));
  const unturned = new Map(dials.map((dial) => [dial, dial.options.filter((it) => it !== dial.chosen)]));
  const round = (some: readonly Dial[]): Turn[] =>
    some.flatMap(
      (dial) =>
        unturned
          .get(dial)
          ?.splice(0, 1)
          .map((option): Turn => [[dial, option]]) ?? [],
    );
  const blamed = ranked.filter((dial) => blames.get(dial));
  yield* round(blamed);
  yield* leadsOf(attempt(true), bridge).filter((turn) => turn.every(([dial]) => dials.includes(dial)));
  for (let rounds = 0; rounds < 4; rounds++) yield* round(blamed);
  for (let turns; (turns = round(ranked)).length > 0;) yield* turns;
}

function turned(turn: Turn): Turn {
  const undo = turn.map(([dial]) => [dial, dial.chosen] as const);
  for (const [dial, option] of turn) dial.chosen = option;
  return undo;
}

/** On success the dials stay as they were needed. Otherwise they are put back, and it gives the furthest refusal. */
export function search(quest: Quest): Trial {
  const { dials, attempt, mostTries } = quest;
  const position = (): Turn => dials.map((dial) => [dial, dial.chosen] as const);
  const start = position();
  const first = attempt(false);
  const keyOfError = ({ depth, deed }: Trial): string => `${depth} ${deed.effect.error?.name ?? ""}`;
  const errors = new Set([keyOfError(first)]);
  // When the turns from one position run out, the search goes back to the one before.
  const trail = [{ trial: first, at: start, turns: turnsFrom(first, quest) }];
  let best = first;
  let tries = 0;
  for (let top; !best.isSuccess && tries < mostTries && (top = trail.at(-1));) {
    turned(top.at);
    const next = top.turns.next();
    if (next.done) {
      trail.pop();
      continue;
    }
    if (next.value.every(([dial, option]) => dial.chosen === option)) continue;
    turned(next.value);
    tries++;
    const trial = attempt(false);
    const isNew = errors.size < errors.add(keyOfError(trial)).size;
    const isPast = ({ depth, deed }: Trial): boolean =>
      trial.depth === depth
        ? trial.deed.effect.progress > deed.effect.progress * (isNew ? SETBACK : GAIN)
        : trial.depth > depth;
    if (trial.isSuccess || isPast(best)) best = trial;
    if (isPast(top.trial)) trail.push({ trial, at: position(), turns: turnsFrom(trial, quest) });
  }
  if (!best.isSuccess) {
    turned(start);
    return best;
  }
  for (const [dial, option] of start) {
    if (dial.chosen === option) continue;
    const undo = turned([[dial, option]]);
    const trial = attempt(false);
    if (trial.isSuccess) best = trial;
    else turned(undo);
  }
  return best;
}
