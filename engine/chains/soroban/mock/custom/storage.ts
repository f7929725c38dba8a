import { addon } from "../../sandbox/addon.js";
import { scval } from "../../sandbox/scval.js";
import { fromUntyped, toVal } from "../../spec/untyped.js";
import { partsOf } from "./question.js";
import type { MockStorage } from "./types.js";

const canonical = (value: unknown, place: string): Buffer => addon().canonicalValue(toVal(value, place).xdr);
const idOf = (key: unknown): string => canonical(key, "a key of its storage").toString("latin1");

/** One function's copy of its mock's storage. A contract cannot be re-entered, so it need be written only at the end. */
export class StorageDraft implements MockStorage {
  readonly #values = new Map<string, Buffer>();
  #isWritten = false;

  constructor(map: Buffer) {
    const parts = partsOf(map);
    for (let at = 0; at < parts.length; at += 2)
      this.#values.set((parts[at] as Buffer).toString("latin1"), parts[at + 1] as Buffer);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only its author knows what was stored
  get<T>(key: unknown): T | undefined {
    const xdr = this.#values.get(idOf(key));
    return xdr && (fromUntyped(xdr) as T);
  }

  set(key: unknown, value: unknown): void {
    this.#values.set(idOf(key), canonical(value, "a value in its storage"));
    this.#isWritten = true;
  }

  delete(key: unknown): void {
    if (this.#values.delete(idOf(key))) this.#isWritten = true;
  }

  /** The XDR of the whole map, if it was written to. */
  written(): Buffer | undefined {
    if (!this.#isWritten) return undefined;
    return scval.map([...this.#values].map(([id, value]) => [Buffer.from(id, "latin1"), value]));
  }
}
