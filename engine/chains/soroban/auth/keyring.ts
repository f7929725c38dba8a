import type { AuthorizedCall } from "../../../core/chain/call.js";
import { SuiteError } from "../../../core/errors.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { nameOf } from "../../../core/chain/stage.js";
import { isAccount } from "../address.js";
import type { Address } from "../client.js";

/** One entry that is being signed. */
export interface Signing {
  readonly payload: Buffer;
  readonly invocation: AuthorizedCall;
  /** Adds the entry that another address must give when this account's `__check_auth` asks it for these values. */
  readonly delegate: (signer: Address, args: readonly Uint8Array[]) => void;
}

/** Gives an entry's signature, as the XDR of an ScVal. */
export type Signer = (signing: Signing) => Uint8Array;

/** How each address signs. One address can have several actors, as an account has an owner and an agent. */
export class Keyring {
  private readonly byActor = new WeakMap<Participant, Signer>();
  private readonly byAddress = new Map<string, Signer>();

  /** An address by itself signs as the first actor that was added for it. */
  add(actor: Address, signer: Signer): void {
    if (typeof actor !== "string") this.byActor.set(actor, signer);
    if (!this.byAddress.has(addressOf(actor))) this.byAddress.set(addressOf(actor), signer);
  }

  /** For an actor that stands for some of an account's keys, and so not for the account as such. */
  addVia(actor: Participant, signer: Signer): void {
    this.byActor.set(actor, signer);
  }

  has(address: string | undefined): boolean {
    return address !== undefined && this.byAddress.has(address);
  }

  signerOf(actor: Address): Signer {
    const signer = (typeof actor !== "string" && this.byActor.get(actor)) || this.byAddress.get(addressOf(actor));
    if (signer) return signer;
    const advice = isAccount(addressOf(actor))
      ? "Under real auth, only the accounts that a suite made can act."
      : "Use world.account(contract, { sign }), or for an OpenZeppelin account world.account(contract).via(actor).";
    throw new SuiteError(`${nameOf(actor)} must sign, and Squall has no key for it. ${advice}`);
  }
}
