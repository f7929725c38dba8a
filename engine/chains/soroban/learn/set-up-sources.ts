// The values that only set-up can give a constructor or an initialiser: addresses, the hashes of code, and keys.
import type { ArgumentSources, FormPlace, OwnCandidates } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { GENESIS } from "../network.js";
import { type Given, Named } from "./blueprint.js";
import { ADMIN, type Casting, likeliest } from "./casting.js";

/** Of a code's hash, and of a public key. */
const HASH_LENGTH = 32;

/** Asking for an address gives it a part, so set-up must then make whatever plays that part. */
export function setUpSources(given: Given, others: readonly Given[], casting: Casting): ArgumentSources {
  function addresses({ name, position }: FormPlace): OwnCandidates {
    const part = casting.partFor(name, position?.index, given);
    // A contract may want its tokens in the order of their addresses, so all of them change places at once.
    if (part.kind === "token") return { candidates: [part, casting.mirrored(part)], sharedId: "(tokens)" };
    return { candidates: [part, ADMIN] };
  }

  function hashesOrKeys({ name, position }: FormPlace, likely: readonly unknown[]): OwnCandidates | undefined {
    if (says(name, "hash of code")) {
      const codes = [...new Set([likeliest(name, others) ?? [], others].flat())];
      const [first, ...rest] = [...codes.map((it) => new Named("hash", it.name)), new Named("blank", name)];
      return { candidates: [first, likely[0], ...rest] };
    }
    // With a key that an actor holds, a call can be signed.
    const isKey = !position?.index && says(name, "signing key");
    return isKey ? { candidates: [new Named("key", ADMIN.name), ...likely] } : undefined;
  }

  return {
    now: GENESIS,
    candidatesFor(form, place, likely) {
      if (form.kind === "address") return addresses(place);
      const mayBeHash = form.kind === "bytes" && (form.length ?? HASH_LENGTH) === HASH_LENGTH;
      return mayBeHash ? hashesOrKeys(place, likely) : undefined;
    },
  };
}
