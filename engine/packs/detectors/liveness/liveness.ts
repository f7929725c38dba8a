// A trap looks the same whether it is an overflow or a refusal. So these rules compare it with when there was none.
import { attempt, type CallError, meaningOf, type SuiteContext } from "../../../chains/soroban/index.js";
import { exitsOf, Guesser } from "../observing/exits.js";
import type { Move } from "../observing/move.js";
import type { CheckOptions } from "../observing/options.js";
import { declareChecks, type Rule, warning } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { type Args, callText, isWhole, mapScalars, size } from "../observing/values.js";
import { payoutsAreCovered } from "./shortfall.js";

const LARGE = 10n ** 12n;
const MODEST = 10n ** 8n;
const YEAR = 31_536_000n;
const MOST_WAITS = 2;

const isFault = (error: CallError | undefined): error is CallError =>
  error?.kind === "panic" || error?.kind === "over_limit";

/** A number with no telling name may be a time, unless it is too great for one or tokens moved by it. */
function isMagnitude(value: unknown, name: string, { flows }: Move): value is bigint {
  const meaning = meaningOf(name, "number");
  if (typeof value !== "bigint") return false;
  if (meaning === undefined) return size(value) >= 2n ** 64n || flows.some(({ change }) => change === value);
  return ["amount", "price", "rate", "weight"].includes(meaning);
}

const greatestIn = (move: Move): bigint =>
  move.scalars.reduce(
    (most, { name, value }) => (isMagnitude(value, name, move) && size(value) > most ? size(value) : most),
    0n,
  );

/** In ledgers: none, and to just before each time or span that the call was given or stored. */
function waitsFor({ subject, move }: Situation): number[] {
  const { timestamp } = subject.world.now;
  const stored = move.edits.map(({ after }) => (typeof after === "bigint" ? after - timestamp : 0n));
  const spans = move.scalars.map(({ name, value }) =>
    isWhole(value) && meaningOf(name, "number") === "duration" ? BigInt(value) : 0n,
  );
  const seconds = [...new Set([...stored, ...spans])]
    .filter((it) => it > 5n && it < 10n * YEAR)
    .sort((left, right) => (left > right ? -1 : 1));
  return [0, ...[...seconds.slice(0, MOST_WAITS), YEAR / 12n].slice(0, MOST_WAITS).map((it) => Number((it - 1n) / 5n))];
}

interface Guess {
  readonly function: string;
  readonly args: Args;
}

/** Likely calls of each read and exit, for the people whom a call concerned. */
function guessesAfter({ subject, past }: Situation, move: Move): Guess[] {
  const named = [...move.scalars.map(({ value }) => value), ...move.signers];
  const people = subject.people.filter((it) => named.includes(it));
  // After a call that took something out, there may rightly be nothing left to take.
  const isLeaving = move.receipts.length > 0 || move.edits.some((it) => it.change < 0n && !subject.isPooled(it));
  const functions = [
    ...subject.functions.filter(({ isView }) => isView),
    ...(isLeaving ? [] : exitsOf(subject, past.moves)),
  ];
  const guesses = (people.length > 0 ? people : subject.people.slice(-1)).flatMap((person) => {
    const guesser = new Guesser(subject, person, [move]);
    return functions.flatMap((it) => guesser.argumentsFor(it).map((args) => ({ function: it.name, args })));
  });
  return [...new Map(guesses.map((it) => [callText(it), it])).values()];
}

/** Within a probe. It changes nothing. */
function outcomeOf({ subject }: Situation, guess: Guess): "works" | "traps" | "refused" {
  let outcome: "works" | "refused" = "refused";
  const { error } = subject.try(guess.function, guess.args, () => !(outcome = "works"));
  return isFault(error) ? "traps" : outcome;
}

/** A call that traps after the step, and works if the step is made with modest numbers. */
function brokenBy(situation: Situation, modest: Args, wait: number): Guess | undefined {
  const { subject, move, instead, afterwards } = situation;
  const whichOf = (guesses: readonly Guess[], outcome: ReturnType<typeof outcomeOf>): Guess[] =>
    afterwards(() => guesses.filter((it) => outcomeOf(situation, it) === outcome), wait);
  const suspects = new Set(whichOf(guessesAfter(situation, move), "traps").map((it) => it.function));
  if (suspects.size === 0) return undefined;
  const working = instead(() => {
    const { move: smaller } = subject.try(move.function, modest);
    return smaller
      ? whichOf(
          guessesAfter(situation, smaller).filter((it) => suspects.has(it.function)),
          "works",
        )
      : [];
  });
  return working.length > 0 ? whichOf(working, "traps")[0] : undefined;
}

const largeInputsBreakNothing: Rule = (situation) => {
  const { subject, move, past, isPrivileged } = situation;
  const greatest = greatestIn(move);
  // One that is no greater than an earlier would mostly show the same.
  if (greatest < LARGE || past.moves.some((it) => it.function === move.function && greatestIn(it) >= greatest))
    return undefined;
  const scaled: Args = mapScalars(move.args, (it, name) =>
    isMagnitude(it, name, move) && size(it) > MODEST ? (it * MODEST) / greatest || 1n : it,
  );
  for (const wait of waitsFor(situation)) {
    const guess = brokenBy(situation, scaled, wait);
    const broken = subject.functions.find((it) => it.name === guess?.function);
    if (!guess || !broken) continue;
    const when = wait > 0 ? `, ${wait.toLocaleString("en-US")} ledgers later,` : "";
    const message = `${move.function} accepted ${greatest}, and after that${when} ${callText(guess)} traps. After ${callText({ function: move.function, args: scaled })} it works.`;
    // An absurd number that is only the caller's own affair, or an admin's choice, is not yet harm.
    const isHarm =
      move.payments.some(({ change }) => -change >= LARGE) ||
      (!isPrivileged && !past.wasHelped && broken.inputs.length === 0);
    return {
      message,
      isCertain:
        isHarm &&
        (broken.isView || subject.declaresErrors) &&
        (!past.wasHelped || (broken.inputs.length > 0 && isPrivileged)),
    };
  }
  return true;
};

const readsKeepWorking: Rule = ({ subject, move, isPrivileged, before }) => {
  // A read may be meant to fail once what it reads is gone, or an admin has switched it off.
  if (isPrivileged || move.edits.some((it) => it.after === undefined || it.after === 0n)) return undefined;
  const views = subject.functions.filter(({ isView, inputs }) => isView && inputs.length === 0);
  for (const { name } of views) {
    const read = (): CallError | undefined => attempt((): unknown => subject.contract[name]?.()).error;
    const error = read();
    if (isFault(error) && before(read) === undefined)
      return warning(`${name}() worked before ${move.function}, and now fails: ${error.message}`);
  }
  return views.length > 0 || undefined;
};

/** Looks for inputs that a contract accepts and then cannot live with. Call it once set-up is done. */
export function livenessChecks(context: SuiteContext, options: CheckOptions): void {
  const rules = [largeInputsBreakNothing, readsKeepWorking];
  declareChecks("livenessChecks", context, options, [
    {
      name: "reads_and_exits_work",
      rules,
      refusalRule: payoutsAreCovered,
      undecided: "every read takes arguments, and no call took a large number",
    },
  ]);
}
