// How a contract for the in-memory chain is written.
import type { Form } from "../../../engine/contract/index.js";
import type { Now } from "../../../engine/core/index.js";

/** A name, or a name and what the value is filed under. */
export type Key = string | readonly [name: string, ...parts: unknown[]];

/** What a function can see and do while it runs. */
export interface Environment {
  readonly self: string;
  readonly sender: string;
  readonly now: Now;
  get(key: Key): any;
  /** Undefined removes the value. A record is stored as a Map. */
  set(key: Key, value: unknown): void;
  emit(name: string, fields: Record<string, unknown>): void;
  call(contract: string, name: string, args?: object): any;
  /** Refuses the whole call with this error, unless the condition holds. Anything else that is thrown is a panic. */
  require(condition: unknown, error: string): void;
}

export interface MemoryFunction {
  readonly inputs?: Readonly<Record<string, Form>>;
  readonly output?: Form;
  readonly isView?: boolean;
  /** Addresses arrive as text, and integers as bigints. */
  run(environment: Environment, args: any): unknown;
}

export interface MemoryContract {
  readonly construct?: MemoryFunction;
  readonly functions: Readonly<Record<string, MemoryFunction>>;
  readonly errors?: readonly string[];
  /** Makes the port say that it cannot read this contract's storage, as for code that comes with no layout. */
  readonly hidesStorage?: boolean;
}

export const ADDRESS: Form = { kind: "address" };
export const BOOL: Form = { kind: "flag" };
export const BYTES32: Form = { kind: "bytes", length: 32 };
export const UINT: Form = { kind: "integer", min: 0n, max: 2n ** 256n - 1n, isNarrow: false };
export const UINT64: Form = { kind: "integer", min: 0n, max: 2n ** 64n - 1n, isNarrow: false };
