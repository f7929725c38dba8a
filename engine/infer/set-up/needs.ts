// What a call can show set-up to lack, and how each is supplied. A new kind of need is one more entry in `NEEDS`.
import type { NamedCode, ScratchLedger, TracedCall } from "../../contract/scratch-ledger.js";
import { referenceTo } from "../../contract/set-up-plan.js";
import type { Frame } from "../../core/chain/call.js";
import type { DraftPlan } from "./draft-plan.js";
import { likelyAnswers } from "./stand-in-answers.js";

/** A different answer alone changes the work of a call by less than this. */
const LEAST_GAIN = 1.1;

export interface CallInDraft {
  readonly ledger: ScratchLedger;
  readonly draft: DraftPlan;
  /** Of the contract that was called. */
  readonly code: NamedCode;
  readonly call: TracedCall;
}

/** @param retry Sets up again from the draft, and repeats the call. It gives nothing if set-up no longer comes to it. */
export type Remedy = (retry: () => TracedCall | undefined) => void;

type Need = (made: CallInDraft) => Remedy | undefined;

const wasAnswered = (asked: Frame, call: TracedCall | undefined): boolean =>
  call?.frames.some((it) => it.contract === asked.contract && it.function === asked.function && !it.error) ?? false;

const allowance: Need = ({ ledger, draft, call }) => {
  const { error } = call.effects;
  const isLacking = error && ledger.tokens.lacksAllowance(error) && draft.book.tokens.includes(error.contract);
  if (draft.hasAllowances || !isLacking) return undefined;
  return () => {
    draft.hasAllowances = true;
  };
};

/** The function that a refused call wanted of a stand-in which lacks it. */
function unansweredIn({ ledger, draft, call }: CallInDraft): { standIn: string; frame: Frame } | undefined {
  if (!call.effects.error) return undefined;
  for (const [standIn, answers] of draft.book.standIns) {
    const address = ledger.addressOf(standIn);
    const frame = call.frames.find((it) => it.contract === address && !Object.hasOwn(answers, it.function));
    if (frame && ledger.standIns.canAnswer(frame.function)) return { standIn, frame };
  }
  return undefined;
}

function addAnswer(made: CallInDraft, standIn: string, frame: Frame, retry: Parameters<Remedy>[0]): void {
  const { ledger, draft, code } = made;
  const { standIns, tokens } = draft.book;
  const known = standIns.get(standIn);
  let [arity = 1] = ledger.standIns.aritiesOf(frame);
  const answerWith = (returns: unknown): void => {
    standIns.set(standIn, { ...known, [frame.function]: { arity, returns } });
  };
  answerWith(undefined);
  const first = arity === 1 ? undefined : retry();
  if (first && !wasAnswered(frame, first)) arity = 1;

  // An answer of the wrong type traps its caller at once, so the best is the one after which most is done.
  const candidates = likelyAnswers(frame.function, code.interface, referenceTo(tokens[0] ?? ""));
  let best = { answer: candidates[0], progress: 0 };
  for (const answer of candidates) {
    answerWith(answer);
    const call = retry();
    if (call?.effects.error?.kind !== "panic" || unansweredIn({ ...made, call })) return;
    const { progress } = call.effects;
    if (progress > best.progress * LEAST_GAIN) best = { answer, progress };
  }
  answerWith(best.answer);
}

/** What a stand-in is asked may show that it should be a token, or one of the given contracts. */
const dependency: Need = (made) => {
  const unanswered = unansweredIn(made);
  if (!unanswered) return undefined;
  const { standIn, frame } = unanswered;
  const { ledger, draft, code } = made;
  const { book } = draft;
  if (ledger.tokens.revealsToken(frame.function)) return () => book.replaceStandIn(standIn, book.nextToken());
  // Too many contracts have the rest of a token's functions for one of those to single any out.
  const provider = ledger.tokens.standardFunctions.includes(frame.function)
    ? undefined
    : ledger.codes.find((it) => it !== code && it.interface.functions.some(({ name }) => name === frame.function));
  if (provider) return () => book.replaceStandIn(standIn, provider.name);
  return (retry) => addAnswer(made, standIn, frame, retry);
};

/** A contract that the call itself made from blank code has no name, and none of the functions asked of it. */
const blankFunction: Need = ({ ledger, draft, call }) => {
  const { blanks, unfillable } = draft;
  const lacking = (name: string): string[] =>
    [...blanks].filter(([, arities]) => !Object.hasOwn(arities, name)).map(([blank]) => blank);
  const isMissing = ({ contract, function: name, error }: Frame): boolean =>
    error !== undefined &&
    ledger.port.stage.chain.nameOf(contract) === undefined &&
    ledger.standIns.canBeBlank(name) &&
    lacking(name).length > 0 &&
    !unfillable.has(name);
  const frame = call.effects.error && call.frames.find(isMissing);
  if (!frame) return undefined;
  return (retry) => {
    // A contract that was undone no longer shows which code it had, so each is tried.
    for (const blank of lacking(frame.function)) {
      const before = blanks.get(blank) ?? {};
      for (const arity of ledger.standIns.aritiesOf(frame)) {
        blanks.set(blank, { ...before, [frame.function]: arity });
        if (wasAnswered(frame, retry())) return;
      }
      blanks.set(blank, before);
    }
    unfillable.add(frame.function);
  };
};

/** Only a token's admin can mint it, so a contract that used the issuer's authority should be made that. */
const mintingRight: Need = ({ ledger, draft, code, call }) => {
  const { authorizers } = call.effects;
  const wasMinted = (token: string): boolean => authorizers.includes(ledger.tokens.issuerOf(token) ?? "");
  const token = draft.book.tokens.find((name) => !draft.minters.has(name) && wasMinted(name));
  if (token === undefined) return undefined;
  return () => {
    draft.minters.set(token, code.name);
  };
};

/** These show in a refusal. */
const REFUSAL_NEEDS: readonly Need[] = [allowance, dependency, blankFunction];
/** In set-up everyone signs, so a want of authority matters only in the calls that steps will make. */
const NEEDS: readonly Need[] = [...REFUSAL_NEEDS, mintingRight];

function firstRemedy(needs: readonly Need[], made: CallInDraft): Remedy | undefined {
  for (const need of needs) {
    const remedy = need(made);
    if (remedy) return remedy;
  }
  return undefined;
}

export const remedyForSetUpCall = (made: CallInDraft): Remedy | undefined => firstRemedy(REFUSAL_NEEDS, made);
export const remedyForTrialCall = (made: CallInDraft): Remedy | undefined => firstRemedy(NEEDS, made);
