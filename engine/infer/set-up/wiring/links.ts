// The addresses that an admin's move stores, and whose names do not say what they are. Each is taken for a person's,
// until the contract is seen to call it.
import type { ArgumentPart, FormPlace } from "../../values/index.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";

export interface Link {
  /** The one that stores it. */
  readonly contract: string;
  readonly function: string;
  readonly parameter: string;
  /** The contract that it must be, once a call has shown that. */
  target: string | undefined;
}

const idOf = (contract: string, functionName: string, { path }: FormPlace): string =>
  `${contract} ${functionName} ${path}`;

const isPersons = (name: string): boolean =>
  meaningOf(name, "address") !== undefined || says(name, "likely caller", "caller", "recipient");

export class Links {
  private readonly links = new Map<string, Link>();

  /** For a move that has taken effect. */
  note(contract: string, functionName: string, parts: readonly ArgumentPart[]): void {
    for (const { form, place } of parts) {
      const id = idOf(contract, functionName, place);
      if (form.kind === "address" && !isPersons(place.name) && !this.links.has(id))
        this.links.set(id, { contract, function: functionName, parameter: place.name, target: undefined });
    }
  }

  of(contract: string | undefined): Link[] {
    return [...this.links.values()].filter((it) => it.contract === contract);
  }

  targetsIn(contract: string, functionName: string): string[] {
    return this.of(contract).flatMap((it) => (it.function === functionName && it.target) || []);
  }

  targetAt(contract: string, functionName: string, place: FormPlace): string | undefined {
    return this.links.get(idOf(contract, functionName, place))?.target;
  }
}
