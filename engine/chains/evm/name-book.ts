// The names that a suite gave to addresses. All of a world's chains share them, since a repro spells them all alike.
import { identityOf, type Participant } from "../../core/chain/participant.js";
import { callerLocation } from "../../core/location.js";
import { duplicateName } from "../../core/suite/suite-builder.js";
import type { SourceLocation } from "../../protocol/report.js";

export class NameBook {
  /** By address. One with several names is shown by the latest. */
  readonly names = new Map<string, string>();
  /** The actors and contracts that a repro may name. */
  readonly participants = new Map<string, Participant>();
  private readonly declared = new Map<string, { readonly address: string; readonly location?: SourceLocation }>();

  declare(name: string, address: string): void {
    const namesake = this.declared.get(name);
    if (namesake) throw duplicateName(`an actor or contract "${name}"`, namesake.location);
    this.declared.set(name, { address, location: callerLocation() });
    this.names.set(address, name);
  }

  addressOf(name: string): string | undefined {
    return this.declared.get(name)?.address;
  }

  /** Lets a repro name it. */
  enrol<T extends Participant>(participant: T): T {
    this.participants.set(identityOf(participant).name, participant);
    return participant;
  }
}
