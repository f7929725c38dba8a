import { asParticipant, identityOf, type Identity, type Participant } from "../../../core/chain/participant.js";
import type { SetUp } from "../set-up.js";
import type { Account } from "./actor.js";
import type { Signer } from "./keyring.js";

/** An account as some of its keys act for it. It stands for the account's address. */
export interface AccountActor extends Account {
  /** Whose keys sign. */
  readonly keys: readonly Participant[];
}

export interface Via {
  readonly keys: readonly Participant[];
  readonly name: string | undefined;
  /** What else sets it apart from another of the same keys. Numbers and strings go into its name. */
  readonly traits: readonly unknown[];
  readonly createSigner: () => Signer;
}

/** Makes an account's actors. Asking set-up's question again gives the same one. */
export function viaFactory(setUp: SetUp, account: Identity): (via: Via) => AccountActor {
  const made: { readonly parts: readonly unknown[]; readonly actor: AccountActor }[] = [];
  return ({ keys, name: given, traits, createSigner }) => {
    const parts = [given, ...traits, ...keys];
    const known = made.find(
      (it) => it.parts.length === parts.length && it.parts.every((part, at) => part === parts[at]),
    );
    if (known) return known.actor;
    const signers = keys.length > 0 ? keys.map((key) => identityOf(key).name) : ["nobody"];
    const words = traits.filter((trait) => typeof trait === "string" || typeof trait === "number");
    const identity = { name: given ?? [account.name, ...signers, ...words].join("."), address: account.address };
    const actor = asParticipant({ ...identity, keys: Object.freeze([...keys]) }, identity);
    setUp.chain.keyring.addVia(actor, createSigner());
    if (setUp.isRunning) {
      setUp.chain.directory.declareAlias(identity.name, identity.address);
      made.push({ parts, actor: setUp.chain.directory.enrol(actor) });
    }
    return actor;
  };
}
