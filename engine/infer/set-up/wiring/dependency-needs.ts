// A contract called another, which lacks the function. What it asked for shows what that other should be.
import type { NamedCode, TracedCall } from "../../../contract/scratch-ledger.js";
import { referenceTo, type StandInAnswers } from "../../../contract/set-up-plan.js";
import type { Frame } from "../../../core/chain/call.js";
import { namesakeOf } from "../likeness.js";
import { type CallInDraft, callerOfFrame, type Need, providersOf, type Retry } from "./remedy.js";
import { likelyAnswers } from "./stand-in-answers.js";
import type { DraftPlan } from "./draft-plan.js";
import type { Roster } from "./roster.js";

/** A different answer alone changes the work of a call by less than this. */
const LEAST_GAIN = 1.1;

interface Unanswered {
  readonly standIn: string;
  readonly frame: Frame;
}

/** The function that a refused call wanted of a stand-in which lacks it. */
function unansweredIn({ draft: { book, ledger }, call }: Pick<CallInDraft, "draft" | "call">): Unanswered | undefined {
  if (!call.effects.error) return undefined;
  for (const [standIn, answers] of book.standIns) {
    const address = ledger.addressOf(standIn);
    const frame = call.frames.find((it) => it.contract === address && !Object.hasOwn(answers, it.function));
    if (frame && ledger.standIns.canAnswer(frame.function)) return { standIn, frame };
  }
  return undefined;
}

/** Tries each arity and then each answer. @param answerWith Puts one in the draft. */
function chooseAnswer(
  made: CallInDraft,
  frame: Frame,
  retry: Retry,
  answerWith: (answer: StandInAnswers[string]) => void,
): void {
  const { draft } = made;
  let [arity = 1] = draft.ledger.standIns.aritiesOf(frame);
  answerWith({ arity, returns: undefined });
  const first = retry();
  const wasRun = first?.frames.some(
    (it) => it.contract === frame.contract && it.function === frame.function && !it.error,
  );
  if (first && !wasRun) arity = 1;

  // An answer of the wrong type traps its caller at once, so the best is the one after which most is done.
  const { interface: caller } = callerOfFrame(made, frame)?.code ?? made.code;
  const candidates = likelyAnswers(frame.function, caller, referenceTo(draft.book.tokens[0] ?? ""));
  let best = { returns: candidates[0], progress: 0 };
  for (const returns of candidates) {
    answerWith({ arity, returns });
    const call = returns === undefined && wasRun ? first : retry();
    if (call?.effects.error?.kind !== "panic" || unansweredIn({ draft, call })) return;
    const { progress } = call.effects;
    if (progress > best.progress * LEAST_GAIN) best = { returns, progress };
  }
  answerWith({ arity, returns: best.returns });
}

/** Too many contracts have a token's functions for one of those to single any out. */
function providerOf(made: CallInDraft, frame: Frame, wanted: string): NamedCode | undefined {
  const { draft } = made;
  if (draft.ledger.tokens.standardFunctions.includes(frame.function)) return undefined;
  const caller = callerOfFrame(made, frame)?.code;
  const providers = providersOf(draft, frame).filter((it) => it !== caller);
  return namesakeOf(wanted, providers) ?? providers[0];
}

/** Whether the stand-in was paid earlier in the call, as a borrower is before it is called back. */
function wasLent({ call: { frames } }: CallInDraft, frame: Frame): boolean {
  const isPayment = ({ function: name, args }: Frame): boolean =>
    name.startsWith("transfer") && Object.values(args).includes(frame.contract);
  return frames.slice(0, frames.indexOf(frame)).some(isPayment);
}

/** What a stand-in is asked may show that it should be a token, a mock, or one of the given contracts. */
export const dependency: Need = (made) => {
  const unanswered = unansweredIn(made);
  if (!unanswered) return undefined;
  const { standIn: name, frame } = unanswered;
  const { draft, guesses } = made;
  const { book, ledger, mocks } = draft;
  const answers = book.standIns.get(name) ?? {};
  const arities = ledger.standIns.aritiesOf(frame);
  const [arity = 1] = arities;
  const lender = callerOfFrame(made, frame)?.name;

  if (lender !== undefined && wasLent(made, frame) && ledger.mocks.canBeCallback(frame.function, arity)) {
    return (retry) => {
      book.replaceStandIn(name, name);
      chooseAnswer(made, frame, retry, (answer) => {
        mocks.set(name, { kind: "borrower", name, lender, callback: frame.function, tokens: [], ...answer });
      });
    };
  }
  const isToken = ledger.tokens.revealsToken(frame.function) && !book.isPlaced(name);
  const provider = isToken || draft.test ? undefined : providerOf(made, frame, name);
  if (guesses.includes(name) && (isToken || provider)) return undefined;
  if (isToken) return () => book.replaceStandInByToken(name);
  if (provider) {
    return () => {
      draft.codes.deployDirectly(provider);
      book.replaceStandIn(name, provider.name);
    };
  }
  const isOracles = (asked: string, arities: readonly number[]): boolean =>
    arities.some((it) => ledger.mocks.oracleAnswers(asked, it));
  const couldBeOracle = Object.entries(answers).every(([asked, how]) => isOracles(asked, [how.arity]));
  if (ledger.mocks.revealsOracle(frame.function) && isOracles(frame.function, arities) && couldBeOracle) {
    return () => {
      book.replaceStandIn(name, name);
      mocks.set(name, { kind: "oracle", name, tokens: [] });
    };
  }
  return (retry) =>
    chooseAnswer(made, frame, retry, (answer) => book.standIns.set(name, { ...answers, [frame.function]: answer }));
};

/** A token or a given contract that was chosen by its name, and has not the function that it is asked for. */
export const wrongContract: Need = (made) => {
  const { draft, roster, call, guesses } = made;
  const { book, ledger, tried } = draft;
  if (call.effects.error?.kind !== "panic" || draft.test) return undefined;
  const frame = call.frames.slice(1).findLast(({ error }) => error);
  const name = frame && roster.nameOf(frame.contract);
  const callee = name === undefined || guesses.includes(name) ? undefined : ledger.participant(name);
  if (!frame || !name || !callee || book.standIns.has(name) || book.actors.includes(name)) return undefined;
  if (ledger.port.interfaceOf(callee).functions.some((it) => it.name === frame.function)) return undefined;
  const [key] = book
    .keysOf(name, callerOfFrame(made, frame)?.code)
    .filter((it) => !tried.has(`${it} ${frame.function}`));
  if (key === undefined) return undefined;

  const provider = providerOf(made, frame, key);
  const isToken = draft.assets.includes(name);
  // A stand-in could answer, but it could not be the token that the contract also needs.
  if (isToken && !provider?.isToken) return undefined;
  return (retry) => {
    tried.add(`${key} ${frame.function}`);
    if (provider) draft.codes.deployDirectly(provider);
    // The other tokens may change places.
    draft.minters.clear();
    const undo = book.reassign(key, provider?.name ?? book.addStandIn(key));
    const isStillAsked = retry()?.frames.some((it) => it.contract === frame.contract && it.function === frame.function);
    if (isStillAsked) undo();
  };
};

/** A given oracle may need more to give a price than the search can find. The mock then takes its place. */
export const silentFeed: Need = ({ draft, roster, call }) => {
  const { book, ledger, mocks, feeds } = draft;
  const frame = call.frames.slice(1).findLast((it) => ledger.mocks.revealsOracle(it.function));
  const feed = roster.contractNamed(roster.nameOf(frame?.contract));
  if (!frame || !feed || frame.value !== undefined || feeds.has(feed.name) || !call.effects.error || draft.test)
    return undefined;
  if (!ledger.mocks.oracleAnswers(frame.function, Object.keys(frame.args).length)) return undefined;
  return () => {
    feeds.add(feed.name);
    const name = book.addStandIn(`mock_${feed.name}`);
    book.replaceStandIn(name, name);
    book.replaceStandIn(feed.name, name);
    mocks.set(name, { kind: "oracle", name, tokens: [] });
  };
};

/** Notes the given contracts that gave a price in this call. */
export function noteFeeds({ ledger, feeds }: DraftPlan, roster: Roster, { frames }: TracedCall): void {
  for (const { contract, function: name, value } of frames.slice(1))
    if (value !== undefined && ledger.mocks.revealsOracle(name)) feeds.add(roster.nameOf(contract) ?? "");
}
