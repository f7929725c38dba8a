// What is known of a value without running the code that makes it. Nothing is known of `{}`.
import type { Site } from "../../engine/protocol/editor.js";

export interface Value {
  /** A string, and where it is written. */
  readonly text?: { readonly value: string; readonly site: Site };
  items?: readonly Value[];
  readonly fields?: Map<string, Value>;
  /** Whether it may have fields besides those. */
  isPartial?: boolean;
  readonly call?: (args: readonly Value[], site: Site) => Value;
  /** Told when code that cannot be followed gets hold of it. */
  readonly onEscape?: () => void;
  /** The name of the actor that it is. */
  readonly actor?: string;
  /** The contract that it is, with the file of its code if that is known. */
  readonly contract?: { readonly name: string; readonly path?: string | undefined };
  /** The names in the record that this arbitrary draws. */
  readonly draws?: readonly string[];
}

export const UNKNOWN: Value = Object.freeze({});

export const recordOf = (fields: Record<string, Value>): Value => ({ fields: new Map(Object.entries(fields)) });

export const memberOf = (value: Value | undefined, name: string | undefined): Value =>
  (name === undefined ? undefined : (value?.fields?.get(name) ?? value?.items?.[Number(name)])) ?? UNKNOWN;

export function escape(value: Value, seen = new Set<Value>()): void {
  if (seen.has(value)) return;
  seen.add(value);
  value.onEscape?.();
  for (const part of [...(value.fields?.values() ?? []), ...(value.items ?? [])]) escape(part, seen);
}

export class VariableScope {
  private readonly own = new Map<string, Value>();

  constructor(private readonly outer?: VariableScope) {}

  get(name: string): Value | undefined {
    return this.own.get(name) ?? this.outer?.get(name);
  }

  declare(name: string, value: Value): void {
    this.own.set(name, value);
  }

  forget(name: string): void {
    if (this.own.has(name)) this.own.set(name, UNKNOWN);
    else this.outer?.forget(name);
  }
}
