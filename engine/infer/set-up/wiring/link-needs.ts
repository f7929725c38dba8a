// A contract called an address that a move had stored, and that is an actor's or lacks the function.
import type { Frame } from "../../../core/chain/call.js";
import { keywordsOf, namesakeOf } from "../likeness.js";
import type { Link } from "./links.js";
import { type CallInDraft, callerOfFrame, type Need, providersOf } from "./remedy.js";

/** Each costs a run of set-up. */
const MOST_SUSPECTS = 4;

/** A contract that has the function, and if possible one that is not linked yet. */
function providerFor({ draft, roster }: CallInDraft, link: Link, frame: Frame): string | undefined {
  const codes = providersOf(draft, frame);
  const providers = roster.contracts.filter(({ name, code }) => name !== link.contract && codes.includes(code));
  const free = providers.filter(({ name }) => !draft.links.of(link.contract).some(({ target }) => target === name));
  return (namesakeOf(link.parameter, free) ?? free[0] ?? providers[0])?.name;
}

/** A stand-in in each suspect's place shows which was called, and what it was asked. */
export const calledActor: Need = (made) => {
  const { draft, roster, call } = made;
  const { book, ledger, links, tried } = draft;
  const { error } = call.effects;
  if (!error || !ledger.standIns.calledAnActor(error)) return undefined;
  const caller = roster.nameOf(call.frames.findLast((it) => it.error)?.contract);
  const open = links.of(caller).filter(({ target }) => target === undefined);
  const id = `link ${caller} ${call.frames[0]?.function} ${open.length}`;
  if (open.length === 0 || tried.has(id)) return undefined;
  return (retry) => {
    tried.add(id);
    for (const link of open.slice(0, MOST_SUSPECTS)) {
      const standIn = book.addStandIn(keywordsOf(link.parameter).join("_") || "callee");
      link.target = standIn;
      const frame = retry()?.frames.find(({ contract }) => contract === ledger.addressOf(standIn));
      link.target = frame && (providerFor(made, link, frame) ?? standIn);
      if (link.target !== standIn) book.standIns.delete(standIn);
      if (frame) return;
    }
  };
};

/** Two contracts may share the function that was first asked for. If both are linked, they change places. */
export const wrongLink: Need = (made) => {
  const { draft, roster, call } = made;
  const frame = call.frames.slice(1).findLast(({ error }) => error);
  const callee = roster.contractNamed(roster.nameOf(frame?.contract))?.name;
  if (!frame || callee === undefined || !call.effects.error || !draft.ledger.standIns.isUnanswered(frame))
    return undefined;
  const links = draft.links.of(callerOfFrame(made, frame)?.name);
  const link = links.find(({ target }) => target === callee);
  const provider = link && providerFor(made, link, frame);
  const id = `link ${callee} ${frame.function}`;
  if (!link || provider === undefined || draft.tried.has(id)) return undefined;
  return () => {
    draft.tried.add(id);
    for (const other of links) if (other.target === provider) other.target = callee;
    link.target = provider;
  };
};
