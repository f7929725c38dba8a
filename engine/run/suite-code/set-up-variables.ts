// The variables that set-up leaves to handlers and invariants. Nothing restores them, so nothing may change them.
import type * as t from "@babel/types";
import { isParticipant } from "../../core/chain/participant.js";
import { isRecord } from "../../core/values/plain-data.js";

/** A helper that set-up calls in a loop makes its variables afresh each time. */
const MOST_COPIES = 64;
const COLLECTIONS = [Array, Map, Set, Date, Uint8Array];

/** A variable, or an object that is reached from one, and what it held. */
interface WatchedVariable {
  readonly name: t.Identifier;
  readonly read: () => unknown[];
  readonly held: readonly unknown[];
}

/** One level deep. It runs no getter. */
function contentsOf(object: object): unknown[] {
  if (object instanceof Date) return [object.getTime()];
  if (object instanceof Uint8Array) return [Buffer.from(object).toString("latin1")];
  if (object instanceof Map) return [...object.keys(), ...object.values()] as unknown[];
  if (Array.isArray(object) || object instanceof Set) return [...(object as unknown[])];
  return Object.keys(object).flatMap((key) => [key, Object.getOwnPropertyDescriptor(object, key)?.value as unknown]);
}

function hasChanged({ read, held }: WatchedVariable): boolean {
  const now = read();
  return now.length !== held.length || now.some((item, at) => !Object.is(item, held[at]));
}

export class SetUpVariables {
  private readonly readers = new Map<t.Identifier, (() => unknown)[]>();
  private slots: WatchedVariable[] | undefined;
  private isGhost: (object: object) => boolean = () => false;
  /** How many values there are to compare. */
  size = 0;

  add(name: t.Identifier, read: () => unknown): void {
    const copies = this.readers.get(name) ?? [];
    if (copies.length < MOST_COPIES) this.readers.set(name, [...copies, read]);
  }

  /** What a variable holds now, once for each time that set-up declared it. */
  valuesOf(name: t.Identifier): unknown[] {
    return (this.readers.get(name) ?? []).map((read) => read());
  }

  /** @param isGhost Whether an object is part of a ghost, and so is restored. */
  seal(isGhost: (object: object) => boolean): void {
    this.isGhost = isGhost;
  }

  /** Takes what they hold now as what they must keep. A scenario check may have changed them, and is allowed to. */
  remember(): void {
    if (this.slots && !this.slots.some(hasChanged)) return;
    const values = new Set([...this.readers.keys()].flatMap((name) => this.valuesOf(name)));
    // Objects of Squall's and of libraries have caches, which change and mean nothing.
    const isUsers = (value: object): boolean =>
      isRecord(value) || values.has(value.constructor) || COLLECTIONS.some((kind) => value instanceof kind);
    const seen = new Set<unknown>();
    const slots: WatchedVariable[] = [];
    for (const [name, copies] of this.readers) {
      const pending = copies.map((read) => (): unknown[] => [read()]);
      for (let read = pending.pop(); read; read = pending.pop()) {
        const held = read();
        slots.push({ name, read, held });
        for (const item of held) {
          if (item === null || (typeof item !== "object" && typeof item !== "function") || seen.has(item)) continue;
          seen.add(item);
          const isOpen = typeof item === "function" || (isUsers(item) && !isParticipant(item) && !this.isGhost(item));
          if (isOpen) pending.push(() => contentsOf(item));
        }
      }
    }
    this.slots = slots;
    this.size = slots.reduce((total, { held }) => total + held.length, 0);
  }

  /** Those that no longer hold what was remembered. */
  changed(): t.Identifier[] {
    return [...new Set(this.slots?.filter(hasChanged).map(({ name }) => name))];
  }
}
