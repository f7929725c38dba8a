// A contract that the call itself made lacks the function that it was asked for, so it was made from the wrong code.
import type { NamedCode } from "../../../contract/scratch-ledger.js";
import type { Frame } from "../../../core/chain/call.js";
import { type CallInDraft, type Need, providersOf } from "./remedy.js";

/** Such a contract has no name, and once it is undone it no longer shows which code it had. */
function refusedByChild({ draft, roster, call }: CallInDraft): Frame | undefined {
  if (call.effects.error?.kind !== "panic") return undefined;
  const frame = call.frames.slice(1).findLast(({ error }) => error !== undefined);
  const isAwaited = (name: string): boolean => draft.ledger.addressOf(name) === frame?.contract;
  const isChild =
    roster.nameOf(frame?.contract) === undefined && !draft.codes.deployed.some((it) => isAwaited(it.name));
  return frame && isChild && draft.ledger.standIns.isUnanswered(frame) ? frame : undefined;
}

/** Gives each hash in turn the code that has the function. If none has it, blank code can be given that. */
export const wrongCode: Need = (made) => {
  const { draft, call } = made;
  const { codes, tried } = draft;
  const frame = refusedByChild(made);
  if (!frame) return undefined;
  const id = `child ${frame.function} ${draft.ledger.standIns.aritiesOf(frame).join()}`;
  const providers = providersOf(draft, frame).filter((it) => it !== made.code);
  const suspects = codes.keys.filter((key) => codes.codeAt(key) && !providers.includes(codes.codeAt(key) as NamedCode));
  if (tried.has(id) || suspects.length === 0) return undefined;

  const isInUse = (code: NamedCode): boolean => codes.keys.some((key) => codes.codeAt(key) === code);
  const candidates = providers.toSorted((left, right) => Number(isInUse(left)) - Number(isInUse(right)));
  return (retry) => {
    tried.add(id);
    for (const key of suspects) {
      const before = codes.codeAt(key);
      for (const code of candidates.length > 0 ? candidates : [undefined]) {
        codes.assign(key, code);
        const again = retry();
        const isStillUnanswered = again?.frames.some(
          (it) => it.function === frame.function && draft.ledger.standIns.isUnanswered(it),
        );
        // Blank code does not have the function yet, but changes the work of the call.
        if (again && (code ? !isStillUnanswered || again.frames.length > call.frames.length : again.work !== call.work))
          return;
      }
      codes.assign(key, before);
    }
  };
};

/** Blank code has only the functions that it has been seen to be asked for. */
export const blankFunction: Need = (made) => {
  const { blanks, tried, ledger } = made.draft;
  const frame = refusedByChild(made);
  if (!frame || !ledger.standIns.canBeBlank(frame.function) || tried.has(`blank ${frame.function}`)) return undefined;
  const lacking = [...blanks].filter(([, arities]) => !Object.hasOwn(arities, frame.function));
  if (lacking.length === 0) return undefined;
  const isAnswered = (it: Frame): boolean =>
    it.contract === frame.contract && it.function === frame.function && !it.error;
  return (retry) => {
    for (const [blank, before] of lacking) {
      for (const arity of ledger.standIns.aritiesOf(frame)) {
        blanks.set(blank, { ...before, [frame.function]: arity });
        if (retry()?.frames.some(isAnswered)) return;
      }
      blanks.set(blank, before);
    }
    tried.add(`blank ${frame.function}`);
  };
};
