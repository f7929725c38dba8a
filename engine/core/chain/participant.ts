import { inspect } from "node:util";

declare const participant: unique symbol;

/** An actor or a contract: something that has a name and an address, and stands for that address in a call. */
export interface Participant {
  readonly [participant]: true;
}

export interface Identity {
  readonly name: string;
  readonly address: string;
}

// Kept outside the objects, since a contract may export functions called `name` and `address`.
const identities = new WeakMap<object, Identity>();

export function asParticipant<T extends object>(object: T, identity: Identity): T & Participant {
  identities.set(object, identity);
  Object.defineProperty(object, inspect.custom, { value: () => identity.name });
  Object.defineProperty(object, Symbol.toPrimitive, { value: () => identity.name });
  return Object.freeze(object) as T & Participant;
}

export function isParticipant(value: unknown): value is Participant {
  return identities.has(value as object);
}

export function identityOf(value: Participant): Identity {
  const identity = identities.get(value);
  if (!identity) throw new TypeError(`expected an actor or a contract, and got ${inspect(value)}`);
  return identity;
}

/** The address of an actor or a contract. An address is returned as it is. */
export function addressOf(value: Participant | string): string {
  return typeof value === "string" ? value : identityOf(value).address;
}
