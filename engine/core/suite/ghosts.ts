import type { SourceLocation } from "../../protocol/report.js";
import { SuiteError } from "../errors.js";
import { callerLocation } from "../location.js";
import { noteLook } from "../verdict/activity.js";
import { isParticipant } from "../chain/participant.js";
import { isRecord, setField } from "../values/plain-data.js";
import { brief } from "../validate.js";

/** Model state that is saved and restored with the ledger. */
export interface Ghost<T> {
  value: T;
}

export interface GhostCell {
  readonly name: string;
  value: unknown;
}

/** What every object inside the ghosts held, one level deep. */
export type GhostSnapshot = ReadonlyMap<object, readonly unknown[]>;

const NOTHING: GhostSnapshot = new Map();

function contentsOf(object: object): unknown[] {
  if (Array.isArray(object) || object instanceof Set || object instanceof Uint8Array) return [...(object as unknown[])];
  if (object instanceof Date) return [object.getTime()];
  const pairs: unknown[] = [];
  if (object instanceof Map) object.forEach((item, key) => pairs.push(key, item));
  else for (const key of Object.keys(object)) pairs.push(key, (object as Record<string, unknown>)[key]);
  return pairs;
}

function holds(object: object, contents: readonly unknown[]): boolean {
  const now = contentsOf(object);
  return now.length === contents.length && now.every((item, index) => Object.is(item, contents[index]));
}

function refill(object: object, contents: readonly unknown[]): void {
  if (object instanceof Uint8Array) object.set(contents as number[]);
  else if (object instanceof Date) object.setTime(contents[0] as number);
  else if (Array.isArray(object)) {
    object.length = 0;
    for (const item of contents) object.push(item);
  } else if (object instanceof Set) {
    object.clear();
    for (const item of contents) object.add(item);
  } else {
    if (object instanceof Map) object.clear();
    else for (const key of Object.keys(object)) Reflect.deleteProperty(object, key);
    for (let index = 0; index < contents.length; index += 2) {
      if (object instanceof Map) object.set(contents[index], contents[index + 1]);
      else setField(object, contents[index] as string, contents[index + 1]);
    }
  }
}

const OPEN_CLASSES = new WeakSet<object>([Array, Map, Set, Date, Uint8Array, Buffer]);

/** Built-in slots and #private fields cannot be read, so they would carry over from one case to the next. */
function hidesState(object: object): boolean {
  if (isRecord(object) || OPEN_CLASSES.has(object.constructor)) return false;
  for (let type: unknown = object.constructor; type !== Function.prototype; type = Object.getPrototypeOf(type)) {
    if (typeof type !== "function") return true;
    if (!OPEN_CLASSES.has(type) && /\[native code\]|\.#\w/.test(Function.prototype.toString.call(type))) return true;
  }
  OPEN_CLASSES.add(object.constructor);
  return false;
}

/** Restores objects in place, so that a reference to a ghost's Map stays good across a rollback. */
export class Ghosts {
  private readonly cells: (GhostCell & { readonly location: SourceLocation | undefined })[] = [];
  /** Told of each ghost that is read. */
  observer: ((cell: GhostCell) => void) | undefined;

  create<T>(initial: T, name?: string): Ghost<T> {
    const location = callerLocation();
    const cell = { name: name ?? `the ghost of line ${location?.line ?? "?"}`, value: initial, location };
    this.cells.push(cell);
    const observe = (): void => this.observer?.(cell);
    return Object.freeze({
      get value(): T {
        noteLook();
        observe();
        return cell.value;
      },
      set value(next: T) {
        cell.value = next;
      },
    });
  }

  save(): GhostSnapshot {
    if (this.cells.length === 0) return NOTHING;
    const snapshot = new Map<object, unknown[]>();
    for (const cell of this.cells) {
      const pending: object[] = [cell];
      for (let object = pending.pop(); object; object = pending.pop()) {
        if (snapshot.has(object) || isParticipant(object) || object === cell.location) continue;
        if (hidesState(object)) {
          throw new SuiteError(`a ghost holds ${brief(object)}, whose hidden state cannot be restored`, cell.location);
        }
        const contents = contentsOf(object);
        snapshot.set(object, contents);
        for (const item of contents) if (typeof item === "object" && item !== null) pending.push(item);
      }
    }
    return snapshot;
  }

  restore(snapshot: GhostSnapshot): void {
    for (const [object, contents] of snapshot) if (!holds(object, contents)) refill(object, contents);
  }

  changedSince(snapshot: GhostSnapshot): boolean {
    for (const [object, contents] of snapshot) if (!holds(object, contents)) return true;
    return false;
  }
}
