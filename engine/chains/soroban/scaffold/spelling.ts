// How a written suite refers to its contracts, actors and files.
import type { DeclarationFile } from "./declarations.js";
import { claimIdentifier, quote } from "./source-text.js";

/** A contract's types, and the module that a suite imports them from. */
export type ImportedTypes = DeclarationFile & { readonly module: string };

export const HELPERS = ["advance", "attempt", "encode", "liveArguments", "oneOf", "suite"];
export const PACKS = ["authChecks", "growthChecks", "livenessChecks", "tokenChecks", "valueChecks"];
const LOCALS = `differential intents users context world handler invariant unsolved configure everyone admins
  tokens live checked from holder spender token signedBy start calling donating liveCalls mockHandlers law lawChecks
  require module exports process`.split(/\s+/);

export class Spelling {
  private readonly taken = new Set([...HELPERS, ...PACKS, ...LOCALS]);
  private readonly variables = new Map<string, string>();

  /**
   * @param keptPathOf For a suite that the user is to keep: how it spells a path.
   * @param types By the code's name. A suite that nobody will read has none.
   * @param shortNames The words for a variable, where they are not the whole name.
   */
  constructor(
    private readonly keptPathOf: ((path: string) => string) | undefined,
    readonly types: ReadonlyMap<string, ImportedTypes>,
    private readonly shortNames: ReadonlyMap<string, string> = new Map(),
  ) {}

  get isKept(): boolean {
    return this.keptPathOf !== undefined;
  }

  variable(name: string): string {
    const variable = this.variables.get(name) ?? claimIdentifier(this.wordsFor(name), this.taken, false);
    this.variables.set(name, variable);
    return variable;
  }

  /** A variable for something that has no name in the plan. */
  fresh(words: string): string {
    const plain = claimIdentifier(words, new Set(), false);
    let variable = plain;
    for (let copy = 2; this.taken.has(variable); copy++) variable = `${plain}${copy}`;
    this.taken.add(variable);
    return variable;
  }

  /** A variable for the hash of a file's code. */
  freshForCode(code: string): string {
    return this.fresh(`${this.shortNames.get(code) ?? code} code`);
  }

  /** In quotes. */
  path(path: string): string {
    return quote(this.keptPathOf?.(path) ?? path);
  }

  private wordsFor(name: string): string {
    const isAssetCodeOrAddress = /^[A-Z]+$|^C[A-Z\d]{3}_[A-Z\d]{6}$/.test(name);
    if (isAssetCodeOrAddress) return name.toLowerCase();
    const words = this.shortNames.get(name) ?? name;
    return this.taken.has(words) ? `${words} contract` : words;
  }
}
