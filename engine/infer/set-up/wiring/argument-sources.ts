// The values that only set-up can give a constructor or an initialiser: addresses, the hashes of code, and keys.
import type { Form } from "../../../contract/interface.js";
import type { NamedCode } from "../../../contract/scratch-ledger.js";
import { referenceTo } from "../../../contract/set-up-plan.js";
import { ADMIN_NAME } from "../../../contract/usual-names.js";
import {
  type ArgumentSources,
  type FormPlace,
  type OwnCandidates,
  rankingContext,
  untypedCandidates,
} from "../../values/index.js";
import { says } from "../../words/says.js";
import { HASH_LENGTH } from "./code-book.js";
import type { DraftPlan } from "./draft-plan.js";
import { keyCandidates } from "../../proofs/index.js";
import { keywordsOf } from "../likeness.js";

export const mayBeHash = (form: Form): boolean => form.kind === "bytes" && (form.length ?? HASH_LENGTH) === HASH_LENGTH;

/** A field that is called `address` is told by the struct that it is in. */
const tellingNameOf = ({ name, parentName }: FormPlace): string =>
  keywordsOf(name).length === 0 && parentName !== "" ? parentName : name;

/** Blank code is named after the parameter that takes its hash. */
export function hashCandidates(
  draft: DraftPlan,
  asker: NamedCode,
  name: string,
  likely: readonly unknown[],
): unknown[] {
  const chosen = draft.codes.codeFor(name, asker);
  const others = draft.codes.all
    .filter((it) => it !== asker && it !== chosen)
    .map((it) => referenceTo(it.name, "code"));
  const blank = referenceTo(name, "blank");
  return chosen ? [referenceTo(chosen.name, "code"), likely[0], ...others, blank] : [blank, likely[0], ...others];
}

/** Those that are the same for any call of set-up. */
export function plainCandidates(
  { ledger }: DraftPlan,
  code: NamedCode,
  form: Form,
  place: FormPlace,
  likely: readonly unknown[],
): OwnCandidates | undefined {
  if (form.kind === "other" && form.isUntyped)
    return { candidates: untypedCandidates(form, place, rankingContext(ledger.port.now), [referenceTo(ADMIN_NAME)]) };
  // With a key that an actor holds, a call can be signed.
  const keys = form.kind === "bytes" ? keyCandidates(ledger.port, code.interface, form.length, place) : [];
  return keys.length > 0 ? { candidates: [...keys, ...likely] } : undefined;
}

/** Asking for an address may add to the book, and set-up must then make what was added. */
export function setUpSources(draft: DraftPlan, code: NamedCode): ArgumentSources {
  const { book } = draft;
  const fromOperand = (name: unknown): unknown => draft.referenceFrom(name);

  function addresses(place: FormPlace): OwnCandidates {
    const owner = book.nameFor(tellingNameOf(place), place.position?.index, code);
    const mirror = book.mirrorOf(owner, code);
    if (mirror === owner) return { candidates: [referenceTo(owner), referenceTo(ADMIN_NAME)], fromOperand };
    // A contract may want its tokens in the order of their addresses, so all of them change places at once.
    return { candidates: [referenceTo(owner), referenceTo(mirror)], sharedId: "(tokens)", fromOperand };
  }

  return {
    get now() {
      return draft.ledger.port.now;
    },
    candidatesFor(form, place, likely) {
      if (form.kind === "address") return addresses(place);
      if (mayBeHash(form) && says(place.name, "hash of code") && !says(place.name, "Merkle root"))
        return { candidates: hashCandidates(draft, code, place.name, likely) };
      return plainCandidates(draft, code, form, place, likely);
    },
  };
}
