// The values that only set-up can give a constructor or an initialiser: addresses, the hashes of code, and keys.
import type { NamedCode, ScratchLedger } from "../../contract/scratch-ledger.js";
import { referenceTo } from "../../contract/set-up-plan.js";
import { ADMIN_NAME } from "../../contract/usual-names.js";
import { keyCandidates } from "../proofs/index.js";
import type { ArgumentSources, FormPlace, OwnCandidates } from "../values/index.js";
import { says } from "../words/says.js";
import type { AddressBook } from "./address-book.js";
import { namesakeOf } from "./likeness.js";

/** Of a code's hash. */
export const HASH_LENGTH = 32;

/** Asking for an address may add to the book, and set-up must then make what was added. */
export function setUpSources(ledger: ScratchLedger, code: NamedCode, book: AddressBook): ArgumentSources {
  const others = ledger.codes.filter((other) => other !== code);

  function addresses({ name, position }: FormPlace): OwnCandidates {
    const owner = book.nameFor(name, position?.index, code);
    if (!book.tokens.includes(owner)) return { candidates: [referenceTo(owner), referenceTo(ADMIN_NAME)] };
    // A contract may want its tokens in the order of their addresses, so all of them change places at once.
    return { candidates: [referenceTo(owner), referenceTo(book.mirrorOf(owner))], sharedId: "(tokens)" };
  }

  function hashes({ name }: FormPlace, likely: readonly unknown[]): OwnCandidates {
    const codes = [...new Set([namesakeOf(name, others) ?? [], others].flat())];
    const [first, ...rest] = [...codes.map((it) => referenceTo(it.name, "code")), referenceTo(name, "blank")];
    return { candidates: [first, likely[0], ...rest] };
  }

  return {
    get now() {
      return ledger.port.now;
    },
    candidatesFor(form, place, likely) {
      if (form.kind === "address") return addresses(place);
      // The chain's own sample is no plain data, so a plan could not hold it.
      if (form.kind === "other" && form.isUntyped) return { candidates: [referenceTo("empty", "opaque")] };
      if (form.kind !== "bytes") return undefined;
      const mayBeHash = (form.length ?? HASH_LENGTH) === HASH_LENGTH;
      if (mayBeHash && says(place.name, "hash of code")) return hashes(place, likely);
      // With a key that an actor holds, a call can be signed.
      const keys = keyCandidates(ledger.port, code.interface, form.length, place);
      return keys.length > 0 ? { candidates: [...keys, ...likely] } : undefined;
    },
  };
}
