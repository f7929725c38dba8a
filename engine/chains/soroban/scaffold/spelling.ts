// How a written suite refers to its contracts, actors and files.
import type { Declarations } from "./declarations.js";
import { claimIdentifier } from "./source-text.js";

export interface ContractLayout {
  /** The Wasm's path as the suite is to spell it. */
  readonly path: string;
  readonly types?: Declarations & { readonly module: string };
}

export const HELPERS = ["advance", "amount", "attempt", "encode", "fc", "liveArguments", "oneOf", "suite"];
export const PACKS = ["authChecks", "growthChecks", "livenessChecks", "tokenChecks", "valueChecks"];
const LOCALS =
  "allowance differential intents users context world handler invariant unsolved configure everyone admins tokens live checked actor args from holder token".split(
    " ",
  );

export class Spelling {
  private readonly taken = new Set([...HELPERS, ...PACKS, ...LOCALS]);
  private readonly variables = new Map<string, string>();

  /** @param layouts By the contract's name. */
  constructor(readonly layouts: ReadonlyMap<string, ContractLayout>) {}

  variable(name: string): string {
    const plain = /^[A-Z]+$|^C[A-Z\d]{3}_[A-Z\d]{6}$/.test(name)
      ? name.toLowerCase()
      : this.taken.has(name)
        ? `${name} contract`
        : name;
    const variable = this.variables.get(name) ?? claimIdentifier(plain, this.taken, false);
    this.variables.set(name, variable);
    return variable;
  }

  pathOf(name: string): string {
    return this.layouts.get(name)?.path ?? "";
  }

  genericsOf(name: string): string {
    const types = this.layouts.get(name)?.types;
    return types ? `<${types.methods}, ${types.constructorArgs}>` : "";
  }
}
