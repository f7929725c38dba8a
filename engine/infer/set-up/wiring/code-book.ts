// Decides which Wasm each hash that a contract asks for is of, and so which contracts are left to their factories.
import type { NamedForm } from "../../../contract/interface.js";
import type { NamedCode } from "../../../contract/scratch-ledger.js";
import { leavesOf } from "../../values/index.js";
import { isInitializerName } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { keywordsOf, namesakeOf } from "../likeness.js";
import { SuiteError } from "../../../core/errors.js";

/** Of a code's hash, and of a public key. */
export const HASH_LENGTH = 32;

const keyOf = (parameter: string): string => keywordsOf(parameter).join("_");

/** What a function's hash is called. Only the function's name says what a plain `wasm_hash` or `new_hash` is of. */
export const nameOfHash = (parameter: string, functionName: string): string =>
  keywordsOf(parameter).every((word) => says(word, "code", "replacement")) ? functionName : parameter;

/** The names of the hashes through which a contract may be told what to deploy. */
function hashesAskedBy(code: NamedCode): string[] {
  const { constructorInputs, functions } = code.interface;
  const hashesIn = (inputs: readonly NamedForm[], topic: "hash of code" | "code"): string[] =>
    leavesOf(inputs).flatMap(({ form, place }) =>
      form.kind === "bytes" && (form.length ?? HASH_LENGTH) === HASH_LENGTH && says(place.name, topic)
        ? place.name
        : [],
    );
  return [
    ...hashesIn(constructorInputs, "hash of code"),
    ...functions.flatMap(({ name, inputs, creates }) => {
      if (isInitializerName(name)) return hashesIn(inputs, "hash of code");
      if (says(name, "disruptive") || !(creates || says(name, "sets"))) return [];
      const isOfCode = !creates && says(name, "hash of code") && !says(name, "Merkle root");
      return hashesIn(inputs, isOfCode ? "hash of code" : "code").map((it) => nameOfHash(it, name));
    }),
  ];
}

export class CodeBook {
  /** In the order of their names, so that the order of the files changes no plan. */
  readonly all: readonly NamedCode[];
  /** By the words of a parameter. Undefined stands for blank code. */
  private readonly assigned = new Map<string, NamedCode | undefined>();
  /** The keys whose code a name has suggested. */
  private readonly named = new Set<string>();
  /** Those that set-up deploys although a contract is given their hash. */
  private readonly direct = new Set<NamedCode>();

  /** @param deploysNone For a ledger that already has its contracts. */
  constructor(
    codes: readonly NamedCode[],
    private readonly deploysNone = false,
  ) {
    this.all = codes.toSorted((left, right) => (left.name < right.name ? -1 : 1));
    const asked = this.all
      .filter(({ canCreate }) => canCreate)
      .flatMap((asker) => hashesAskedBy(asker).map((name) => ({ key: keyOf(name), name, asker })));
    const othersThan = (asker: NamedCode): NamedCode[] => this.all.filter((it) => it !== asker);
    for (const { key, name, asker } of asked) {
      const namesake = namesakeOf(name, othersThan(asker));
      if (!namesake || this.assigned.has(key)) continue;
      this.assigned.set(key, namesake);
      this.named.add(key);
    }
    for (const { key, asker } of asked) {
      const unused = othersThan(asker).filter((it) => ![...this.assigned.values()].includes(it));
      if (!this.assigned.has(key)) this.assigned.set(key, unused[0]);
    }
    // Each of two factories may have been given the other's hash.
    if (this.deployed.length === 0) for (const code of this.all) this.direct.add(code);
  }

  /** Those that set-up deploys itself. The rest are to be created by a contract, and adopted. */
  get deployed(): NamedCode[] {
    if (this.deploysNone) return [];
    const templates = [...this.assigned.values()];
    return this.all.filter((code) => this.direct.has(code) || !templates.includes(code));
  }

  /** The keys of the hashes that are to be deployed, those for which there is least evidence first. */
  get keys(): string[] {
    return [...this.assigned.keys()].sort(
      (left, right) => Number(this.named.has(left)) - Number(this.named.has(right)),
    );
  }

  withName(name: string | undefined): NamedCode {
    const code = this.all.find((it) => it.name === name);
    if (code) return code;
    throw new SuiteError(`no file has the code "${name}"`, null);
  }

  isKnown(parameter: string): boolean {
    return this.assigned.has(keyOf(parameter));
  }

  /** Undefined if it is to be blank code. */
  codeFor(parameter: string, asker: NamedCode): NamedCode | undefined {
    if (this.isKnown(parameter)) return this.codeAt(keyOf(parameter));
    const others = this.all.filter((it) => it !== asker);
    return namesakeOf(parameter, others) ?? others[0];
  }

  codeAt(key: string): NamedCode | undefined {
    return this.assigned.get(key);
  }

  assign(key: string, code: NamedCode | undefined): void {
    this.assigned.set(key, code);
  }

  deployDirectly(code: NamedCode): void {
    this.direct.add(code);
  }
}
