// One contract calls another, which takes orders only from someone whom set-up named. That should have been the caller.
import type { Operands } from "../../../contract/operands.js";
import type { Frame } from "../../../core/chain/call.js";
import { type CallInDraft, callerOfFrame, type Need, type Remedy } from "./remedy.js";

/** @param holder The address that has the role now. */
function remedyFor(made: CallInDraft, frame: Frame | undefined, holder: unknown): Remedy | undefined {
  const { draft, roster, guesses } = made;
  const { book, tried } = draft;
  const callee = roster.contractNamed(roster.nameOf(frame?.contract));
  const caller = frame && callerOfFrame(made, frame);
  const name = roster.nameOf(holder) ?? "";
  const isGuess = (book.admins.includes(name) || book.isIdle(name)) && !guesses.includes(name);
  const areDeployed = [callee, caller].every(
    (it) => it && draft.codes.deployed.includes(it.code) && it.name === it.code.name,
  );
  if (!callee || !caller || !isGuess || !areDeployed) return undefined;
  const keys = book.keysOf(name, callee.code).filter((key) => !tried.has(`role ${callee.name} ${key}`));
  if (keys.length === 0) return undefined;
  return (retry) => {
    for (const key of keys) {
      tried.add(`role ${callee.name} ${key}`);
      const undo = book.appoint(callee.code, key, caller.name);
      const again = retry();
      const isAskedStill = again?.authorized.some((it) => it.signer === holder && it.contract === frame.contract);
      const isBetter =
        again && !isAskedStill && (!again.effects.error || (made.call.effects.error && again.work > made.call.work));
      if (isBetter) return;
      undo();
    }
  };
}

/** In set-up everyone signs, so the call succeeds. But a step would need an admin's signature, which no user has. */
export const signingRole: Need = (made) => {
  const { authorized, effects } = made.call;
  for (const { signer, contract } of authorized.filter((it) => it.contract !== effects.contract)) {
    const remedy = remedyFor(
      made,
      made.call.frames.find((it) => it.contract === contract),
      signer,
    );
    if (remedy) return remedy;
  }
  return undefined;
};

/** For a call that was refused by another contract, after that compared its caller with the holder of a role. */
export function comparedRole(made: CallInDraft, { comparisons }: Operands): Remedy | undefined {
  const frame = made.call.frames.slice(1).findLast(({ error }) => error);
  const caller = frame && callerOfFrame(made, frame);
  const address = caller && made.draft.ledger.addressOf(caller.name);
  const compared = address && comparisons.findLast(({ left, right }) => (left === address) !== (right === address));
  return compared ? remedyFor(made, frame, compared.left === address ? compared.right : compared.left) : undefined;
}
