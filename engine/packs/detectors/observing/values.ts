// Looking into, and changing, the arguments of a call whose types are not known beforehand.
import { baseAddressOf, type Call, isParticipant, isStrkey, meaningOf, spell } from "../../../chains/soroban/index.js";

export type Args = Call["args"];

/** A smaller amount may equal a count or a percentage by chance. */
export const TELLING = 1000n;

export const isWhole = (value: unknown): value is bigint | number =>
  typeof value === "bigint" || typeof value === "number";

export const size = (value: bigint): bigint => (value < 0n ? -value : value);

export const isSame = (left: unknown, right: unknown): boolean =>
  left === right || (left instanceof Uint8Array && right instanceof Uint8Array && Buffer.compare(left, right) === 0);

const isPlain = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A copy with each scalar changed. They are met in a fixed order, each with the name of the nearest field. */
export function mapScalars<T>(value: T, change: (scalar: unknown, name: string) => unknown, name = ""): T {
  const inner = (part: unknown, own = name): unknown => mapScalars(part, change, own);
  if (Array.isArray(value)) return value.map((item) => inner(item)) as T;
  if (value instanceof Map)
    return new Map([...(value as Map<unknown, unknown>)].map(([key, item]) => [inner(key), inner(item)])) as T;
  if (!isPlain(value) || isParticipant(value)) return change(value, name) as T;
  const isVariant = "tag" in value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      isVariant && key === "tag" ? item : inner(item, isVariant ? name : key),
    ]),
  ) as T;
}

/** Each address as the strkey of whoever holds its tokens, so a muxed address loses its id. */
export const withStrkeys = (args: Args): Args =>
  mapScalars(args, (it) => (isParticipant(it) || typeof it === "string" ? baseAddressOf(it) : it));

export interface Scalar {
  readonly name: string;
  readonly value: unknown;
  /** The arguments with only this changed. */
  readonly changedTo: (value: unknown) => Args;
}

export function scalarsOf(args: Args): Scalar[] {
  const scalars: Scalar[] = [];
  mapScalars(args, (value, name) => {
    const place = scalars.length;
    const changedTo = (next: unknown): Args => {
      let at = 0;
      return mapScalars(args, (it) => (at++ === place ? next : it));
    };
    return scalars.push({ name, value, changedTo });
  });
  return scalars;
}

export const addressesIn = (args: Args): string[] =>
  scalarsOf(args)
    .map(({ value }) => value)
    .filter(isStrkey);

/** A wide integer that its name does not show to be something else. */
export const isAmount = (scalar: Scalar): scalar is Scalar & { readonly value: bigint } =>
  typeof scalar.value === "bigint" && (meaningOf(scalar.name, "number") ?? "amount") === "amount";

export const callText = ({ function: name, args }: Pick<Call, "function" | "args">): string =>
  `${name}(${spell(args).slice(1, -1)})`;
