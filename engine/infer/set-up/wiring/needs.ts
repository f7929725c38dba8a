// What a call can show set-up to lack, and how each is supplied. A new kind of need is one more entry in `NEEDS`.
import { blankFunction, wrongCode } from "./child-needs.js";
import { dependency, silentFeed, wrongContract } from "./dependency-needs.js";
import { ruinousFee } from "./fee-needs.js";
import { calledActor, wrongLink } from "./link-needs.js";
import type { CallInDraft, Need, Remedy, Retry } from "./remedy.js";
import { callerOfFrame } from "./remedy.js";
import { comparedRole, signingRole } from "./role-needs.js";
import type { SetUpCall } from "./set-up-call.js";
import type { Operands } from "../../../contract/operands.js";

export type { Remedy };

/** Stops the learner, since a remedy sets the ledger up again. */
export class UnmetNeed extends Error {
  constructor(
    readonly remedy: Remedy,
    readonly retry: Retry,
  ) {
    super();
  }
}

const allowance: Need = (made) => {
  const { draft, roster, call } = made;
  const { error } = call.effects;
  if (!error || !draft.ledger.tokens.lacksAllowance(error)) return undefined;
  const refused = call.frames.findLast(
    (it) => it.error && draft.book.tokens.includes(roster.nameOf(it.contract) ?? ""),
  );
  const spender = refused && callerOfFrame(made, refused)?.name;
  if (spender === undefined || draft.spenders.has(spender)) return undefined;
  return () => {
    draft.spenders.add(spender);
  };
};

/** Only a token's admin can mint it, so a contract that used the issuer's authority should be made that. */
const mintingRight: Need = (made) => {
  const { draft, roster, call } = made;
  const { authorizers } = call.effects;
  const wasMinted = (token: string): boolean => authorizers.includes(draft.ledger.tokens.issuerOf(token) ?? "");
  const token = draft.book.tokens.find((name) => !draft.minters.has(name) && wasMinted(name));
  const asked = token && call.frames.findLast((it) => roster.nameOf(it.contract) === token && it.value === undefined);
  const minter = asked && callerOfFrame(made, asked)?.name;
  if (!token || !minter) return undefined;
  return () => {
    draft.minters.set(token, minter);
  };
};

/** These show in a refusal. */
const REFUSAL_NEEDS: readonly Need[] = [allowance, dependency, wrongContract, wrongCode, blankFunction];
/** In set-up everyone signs, so a want of authority matters only in the calls that steps will make. */
const NEEDS: readonly Need[] = [wrongLink, ...REFUSAL_NEEDS, mintingRight, signingRole];

function firstRemedy(needs: readonly Need[], made: CallInDraft): Remedy | undefined {
  for (const need of needs) {
    const remedy = need(made);
    if (remedy) return remedy;
  }
  return undefined;
}

export const remedyForSetUpCall = (made: CallInDraft): Remedy | undefined => firstRemedy(REFUSAL_NEEDS, made);
export const remedyForMove = (made: CallInDraft): Remedy | undefined => firstRemedy(NEEDS, made);
/**
 * For a call that no move has got any further. These would be too hasty for any other.
 * @param isHard Whether more than the least effort was made.
 */
export const lastRemedyFor = (
  made: CallInDraft,
  operands: Operands,
  isHard: boolean,
  setUpCalls: readonly SetUpCall[],
): Remedy | undefined =>
  calledActor(made) ??
  (isHard ? (comparedRole(made, operands) ?? silentFeed(made) ?? ruinousFee(made, setUpCalls)) : undefined);
