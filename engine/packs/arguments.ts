// Looking into, and changing, the arguments of a call whose types are not known beforehand.
import type { AddressRules } from "../contract/index.js";
import { type Call, isParticipant, spell } from "../core/index.js";
import { meaningOf } from "../infer/words/meaning.js";

export type CallArguments = Call["args"];

const isPlainObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A copy with each scalar changed. They are met in a fixed order, each with the name of the nearest field. */
export function mapScalars<T>(value: T, change: (scalar: unknown, name: string) => unknown, name = ""): T {
  const inner = (part: unknown, own = name): unknown => mapScalars(part, change, own);
  if (Array.isArray(value)) return value.map((item) => inner(item)) as T;
  if (value instanceof Map)
    return new Map([...(value as Map<unknown, unknown>)].map(([key, item]) => [inner(key), inner(item)])) as T;
  if (!isPlainObject(value) || isParticipant(value)) return change(value, name) as T;
  const isVariant = "tag" in value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      isVariant && key === "tag" ? item : inner(item, isVariant ? name : key),
    ]),
  ) as T;
}

/** A copy in which one address stands in for each of these others. */
export const withAddressReplaced = (
  args: CallArguments,
  replaced: readonly string[],
  replacement: string,
): CallArguments => mapScalars(args, (value) => (replaced.includes(value as string) ? replacement : value));

/** Each actor, contract and alias as the address of whoever holds its tokens. */
export const withBaseAddresses = (args: CallArguments, { baseOf }: AddressRules): CallArguments =>
  mapScalars(args, (value) => (isParticipant(value) || typeof value === "string" ? baseOf(value) : value));

/** An argument, or a part of one, that has no parts itself. */
export interface ScalarArgument {
  readonly name: string;
  readonly value: unknown;
  /** All the arguments, with only this changed. */
  readonly changedTo: (value: unknown) => CallArguments;
}

export function scalarsOf(args: CallArguments): ScalarArgument[] {
  const scalars: ScalarArgument[] = [];
  mapScalars(args, (value, name) => {
    const place = scalars.length;
    const changedTo = (next: unknown): CallArguments => {
      let at = 0;
      return mapScalars(args, (scalar) => (at++ === place ? next : scalar));
    };
    scalars.push({ name, value, changedTo });
  });
  return scalars;
}

/** Each as its base address. */
export const addressesIn = (args: CallArguments, addresses: AddressRules): string[] =>
  scalarsOf(withBaseAddresses(args, addresses))
    .map(({ value }) => value)
    .filter(addresses.isAddress);

/** A wide integer that its name does not show to be something else. */
export const isAmount = <T extends Pick<ScalarArgument, "name" | "value">>(
  scalar: T,
): scalar is T & { readonly value: bigint } =>
  typeof scalar.value === "bigint" && (meaningOf(scalar.name, "number") ?? "amount") === "amount";

export const callText = ({ function: name, args }: Pick<Call, "function" | "args">): string =>
  `${name}(${spell(args).slice(1, -1)})`;
