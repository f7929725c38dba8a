// What a contract's source shows of its functions, before anything is deployed.
import type { Form } from "./interface.js";

export type RecordForm = Extract<Form, { kind: "record" }>;

/** Bytes among a function's arguments that it decodes. */
export interface DecodedArgument {
  /** Such as `order.orderData`. It goes on inside other bytes that are decoded. */
  readonly path: string;
  readonly record: RecordForm;
  /** Whether the record's fields are encoded as a function's arguments are, and not as one struct. */
  readonly isFlat: boolean;
}

/** A condition that every call must meet, and that only a stored authority can. */
export interface AuthorityGate {
  readonly kind: "address" | "signature" | "role";
  readonly text: string;
}

/** Into the contract, from one party to another, or out of the contract. */
export type TokenMove = "takes" | "delivers" | "releases";

/** Each part takes in the function's modifiers, and the functions and libraries that it calls. */
export interface FunctionFacts {
  readonly decodes: readonly DecodedArgument[];
  readonly moves: readonly TokenMove[];
  /** Whether it has another contract do something that it pays nothing for, which may move tokens unseen. */
  readonly callsOthers: boolean;
  /** The names of variables, and of events. */
  readonly writes: readonly string[];
  readonly emits: readonly string[];
  readonly gate: AuthorityGate | undefined;
}

/** An address that the source spells out. */
export interface FixedAddress {
  readonly name: string;
  readonly typeName: string;
  readonly address: string;
}

export interface SourceFacts {
  /** By the names that the contract's interface has. */
  readonly functions: ReadonlyMap<string, FunctionFacts>;
  readonly addresses: readonly FixedAddress[];
}
