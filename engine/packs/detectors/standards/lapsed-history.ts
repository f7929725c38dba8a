// What a view says of the past should not change when a temporary entry lapses.
import type { FunctionForm, NamedForm } from "../../../contract/index.js";
import { isWhole, type SlotChange } from "../../../infer/state/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, callText } from "../../arguments.js";
import { grouped } from "../../options.js";
import { takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import type { Detector, StepRule } from "../framework/detector.js";
import type { CheckedContract } from "../model/checked-contract.js";
import { extendEntries, ledgersUntilLapse, longestExtension } from "../model/expiry.js";
import type { JudgedStep } from "../model/judged-step.js";

/** A contract that keeps its history for longer than a week may mean to forget it then. */
const WEEK_OF_LEDGERS = 7 * 17_280;
const MOST_QUESTIONS = 8;

interface Question {
  readonly function: string;
  readonly args: CallArguments;
}

const isMoment = ({ name, form }: NamedForm): boolean =>
  form.kind === "integer" && (says(name, "ledger", "time", "numbered period") || form.measures === "time");

const looksBack = ({ name, isView, inputs, output }: FunctionForm): boolean =>
  isView && output?.kind === "integer" && says(name, "view of the past") && inputs.some(isMoment);

/** What a parameter may be given, to ask about the step or the time just before it. */
function valuesFor(input: NamedForm, { checked, call }: JudgedStep, written: readonly SlotChange[]): unknown[] {
  const { ledger, timestamp } = checked.port.now;
  if (input.form.kind === "address") return [...call.addresses, ...written.flatMap(({ slot }) => slot.filedUnder)];
  if (!isMoment(input)) return call.scalars.filter(({ name }) => name === input.name).map(({ value }) => value);
  const meaning = meaningOf(input.name, "number");
  if (meaning === "ledger") return [ledger, ledger - 1];
  return meaning === "time" ? [timestamp, timestamp - 1n] : written.flatMap(({ slot }) => slot.ids);
}

function questionsAbout(step: JudgedStep, written: readonly SlotChange[]): Question[] {
  return step.checked.functions.filter(looksBack).flatMap(({ name, inputs }) => {
    let all: CallArguments[] = [{}];
    for (const input of inputs) {
      const values = [...new Set(valuesFor(input, step, written))];
      all = all.flatMap((args) => values.map((value) => ({ ...args, [input.name]: value }))).slice(0, MOST_QUESTIONS);
    }
    return all.map((args) => ({ function: name, args }));
  });
}

/** Undefined for a refusal, which is an honest way to say that the past is forgotten. */
function answerTo(question: Question, { port, contract }: CheckedContract): bigint | undefined {
  const request = { ...question, contract };
  const value = port.fits(request) ? port.read(request).value : undefined;
  return isWhole(value) ? BigInt(value) : undefined;
}

const temporaryChanges = ({ call }: JudgedStep): SlotChange[] =>
  call.ownChanges.filter(({ write, after }) => write.isTemporary && after !== undefined);

/** The first answer is read a ledger on, when the step is in the past. */
const changesItsAnswer =
  (step: JudgedStep, question: Question, lapse: number): ExploitPlan =>
  (script) => {
    takeStep(step)(script);
    script.wait(1);
    const subtracted = [script.read("first answer", () => answerTo(question, step.checked))];
    script.wait(lapse - 1);
    const added = [script.read("later answer", () => answerTo(question, step.checked))];
    script.compare(`${callText(question)} changes`, { added, subtracted }, "!=", 0n);
  };

const historyOutlivesItsEntries: StepRule = (step) => {
  const { checked, afterwards } = step;
  if (!checked.functions.some(looksBack)) return undefined;
  const written = temporaryChanges(step);
  const lapse = written.length > 0 ? ledgersUntilLapse(checked, written) : 0;
  if (lapse <= 1 || lapse > longestExtension(checked)) return true;
  for (const question of questionsAbout(step, written)) {
    const ask = (): bigint | undefined => answerTo(question, checked);
    const first = afterwards(ask, 1);
    const later = first === undefined ? undefined : afterwards(ask, lapse);
    if (later === undefined || later === first) continue;
    const ifExtended = afterwards(() => {
      extendEntries(checked, written, lapse);
      return afterwards(ask, lapse);
    });
    if (ifExtended !== first) continue;
    return {
      isCertain: lapse <= WEEK_OF_LEDGERS,
      message: `${callText(question)} gives ${first}, and ${later} once a temporary entry has lapsed, after ${grouped(lapse)} ledgers. The past should not change.`,
      plans: [changesItsAnswer(step, question, lapse)],
    };
  }
  return true;
};

function lapseSuspicions(step: JudgedStep): Suspicion[] {
  return questionsAbout(step, step.call.ownChanges).map((question) => ({
    claim: `${callText(question)} changes within a week.`,
    plan: changesItsAnswer(step, question, WEEK_OF_LEDGERS),
  }));
}

export const HISTORY_DETECTOR: Detector = {
  name: "history_stays_the_same",
  rules: [historyOutlivesItsEntries],
  movesNoValue: true,
  suspicions: lapseSuspicions,
  needs: ["storage"],
  undecided: "no view gives a number for a past ledger, time or period",
};
