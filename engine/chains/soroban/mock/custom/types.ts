// `world.mock`, as a suite's author sees it.
import type { Participant } from "../../../../core/chain/participant.js";
import type { Address } from "../../client.js";
import type { Val } from "../../spec/encode.js";

/** It is in the ledger, and rolls back with it. Keys and values are spelled as a stand-in's answers. */
export interface MockStorage {
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only its author knows what was stored
  get<T = unknown>(key: unknown): T | undefined;
  set(key: unknown, value: unknown): void;
  delete(key: unknown): void;
}

/** The mock, within one of its functions. It stands for its own address. */
export interface MockSelf extends Participant {
  readonly storage: MockStorage;
  /** The arguments exactly as they came, to store or pass on with their types. */
  readonly rawArgs: Readonly<Record<string, Val>>;
  /** Fails with a contract error: a code, or the name of one of the mock's errors. */
  refuse(error: number | string): never;
  requireAuth(address: Address): void;
  emit(topics: readonly unknown[], data?: unknown): void;
  /** Calls a function by its name, with its arguments in order. Any client's methods work too. */
  call(contract: Address, name: string, ...args: readonly unknown[]): unknown;
  /** Lets the next contract that it calls make these calls with its authority. They are noted, and not made. */
  authorize(calls: () => unknown): void;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the types of its arguments are named in text
export type MockBody = (args: any, self: MockSelf) => unknown;

export interface MockFunction {
  /** Each argument's name and type, in order. Types are named as for `encode`, and "Val" takes anything. */
  readonly args?: Readonly<Record<string, string>>;
  /** By default the result is spelled as a stand-in's answer. */
  readonly returns?: string;
  readonly run: MockBody;
}

/** A bare function has the signature that `like` gives it, or else takes no arguments. */
export type MockFunctions = Readonly<Record<string, MockFunction | MockBody>>;

export interface MockOptions {
  /** A contract, or the path of a Wasm file, whose spec gives signatures, types, errors and events. */
  readonly like?: Participant | string | URL;
  /** The code of each error, by name. */
  readonly errors?: Readonly<Record<string, number>>;
}
