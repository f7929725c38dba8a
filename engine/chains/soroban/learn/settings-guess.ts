// Arguments for a constructor or an initialiser. Each choice is a dial, whose first position is the likeliest.
import { isRecord } from "../../../core/values/plain-data.js";
import { Val } from "../spec/encode.js";
import { type Meaning, meaningOf } from "../../../infer/words/meaning.js";
import { GENESIS } from "../network.js";
import { type Field, INTEGERS, type IntegerType, isInteger, rangeOf, type Type } from "../spec/entries.js";
import { type Given, Named } from "./blueprint.js";
import { ADMIN, type Casting, likeliest } from "./casting.js";
import { says } from "../../../infer/words/says.js";

const DAY = 86_400;
const DEEPEST = 8;
const ANY = [1, 10, 100, 1000, 10_000, 1e6, 1e7, 1e9, 1e12, 0, 2, 3, 5, 50, 5000, DAY];
const LIKELY: Partial<Record<Meaning, readonly number[]>> = {
  decimals: [7, 6, 18, 0, 3],
  rate: [30, 5, 1, 100, 1000, 5000, 30_000, 1e6, 7.5e6, 0],
  floor: [1, 100, 0],
  ceiling: [1e15, 1e9, 10_000, 100, 10, 4],
  id: [1, 0, 2],
  price: [1e7, 100, 1e14],
  amount: [1e9, 1e7, 1000, 1e12],
};
/** What weights may have to add up to. */
const WHOLES = [1e7, 10_000, 100, 1e18];
const VOID = new Val(Uint8Array.of(0, 0, 0, 1));

export type Dials = ReadonlyMap<string, number>;

export class Guess {
  /** How many positions each dial that was met has. */
  readonly sizes = new Map<string, number>();
  /** Each value that was made, parts too, by its path. */
  readonly parts = new Map<string, { readonly type: Type; readonly value: unknown }>();
  /** Times and spans come in the order in which they happen. */
  private moments = 0;

  constructor(
    private readonly given: Given,
    private readonly others: readonly Given[],
    private readonly casting: Casting,
    private readonly dials: Dials,
  ) {}

  fields(fields: readonly Field[], path = "", nth?: number, length = 1): Record<string, unknown> {
    return Object.fromEntries(
      fields.map(({ name, type }) => [name, this.value(type, name, `${path}.${name}`, nth, length)]),
    );
  }

  private turn<T>(dial: string, positions: readonly T[]): T {
    this.sizes.set(dial, positions.length);
    return positions[(this.dials.get(dial) ?? 0) % positions.length] as T;
  }

  /** @param nth Its place in the nearest list, of `length` items. */
  private value(type: Type, name: string, path: string, nth: number | undefined, length: number): unknown {
    const value = this.make(type, name, path, nth, length);
    this.parts.set(path, { type, value });
    return value;
  }

  private make(type: Type, name: string, path: string, nth: number | undefined, length: number): unknown {
    const shape = this.given.wasm.spec.shapeOf(type);
    const isTooDeep = path.split(".").length > DEEPEST;
    const inner = (part: Type, at: number | string = ""): unknown =>
      this.value(part, name, `${path}.${at}`, nth, length);
    const list = (parts: readonly Type[]): unknown[][] => {
      const count = isTooDeep ? 0 : this.turn(`${path}[]`, [this.turn("lengths", [2, 1, 3, 0]), 0, 1, 2]);
      return Array.from({ length: count }, (_, at) =>
        parts.map((part, index) => this.value(part, name, `${path}.${index}`, at, count)),
      );
    };
    if (isInteger(shape.kind)) return this.integer(shape.kind, name, path, nth ?? 0, length);
    switch (shape.kind) {
      case "address":
      case "muxed_address": {
        const part = this.casting.partFor(name, nth, this.given);
        return part.kind === "token"
          ? this.turn("tokens", [part, this.casting.mirrored(part)])
          : this.turn(path, [part, ADMIN]);
      }
      case "bool":
        return this.turn(path, says(name, "flag that blocks") ? [false, true] : [true, false]);
      case "string":
      case "symbol":
        return this.turn(path, says(name, "symbol") ? ["TKN", "example"] : ["example", "a"]) + (nth ? String(nth) : "");
      case "bytes":
      case "bytes_n": {
        const size = shape.kind === "bytes_n" ? shape.length : 32;
        const plain = new Uint8Array(size).fill(1 + (nth ?? 0));
        if (size === 32 && says(name, "hash of code")) {
          const others = new Set([likeliest(name, this.others) ?? [], this.others].flat());
          const [code, ...rest] = [...[...others].map((it) => new Named("hash", it.name)), new Named("blank", name)];
          return this.turn<unknown>(path, [code, plain, ...rest]);
        }
        // With a key that an actor holds, a call can be signed.
        const key = size === 32 && !nth && says(name, "signing key") ? [new Named("key", ADMIN.name)] : [];
        return this.turn<unknown>(path, [...key, plain, new Uint8Array(size)]);
      }
      case "option":
        return isTooDeep || this.turn(`${path}?`, [false, true]) ? undefined : inner(shape.item);
      case "result":
        return inner(shape.ok);
      case "vec":
        return list([shape.item]).map(([item]) => item);
      case "map":
        return distinctKeys(list([shape.key, shape.item]));
      case "tuple":
        return shape.items.map(inner);
      case "struct":
        return path.length > 400 ? undefined : this.fields(shape.fields, path, nth, length);
      case "union": {
        const cases = [...shape.cases].sort(([, left], [, right]) => (isTooDeep ? left.length - right.length : 0));
        const [tag, types] = this.turn(`${path}|`, cases);
        return types.length > 0 && path.length <= 400 ? { tag, values: types.map(inner) } : { tag };
      }
      case "enum":
        return this.turn(path, shape.cases).value;
      case "error_enum":
        return this.turn(path, shape.cases).name;
      case "error":
        return { type: "Contract", code: 1 };
      default:
        return shape.kind === "val" ? VOID : undefined;
    }
  }

  private integer(type: IntegerType, name: string, path: string, nth: number, length: number): bigint | number {
    const isNarrow = INTEGERS[type].bits === 32;
    const [min, max] = rangeOf(type);
    const meaning = type === "timepoint" ? "time" : type === "duration" ? "duration" : meaningOf(name, "number");
    const unit = isNarrow ? 5 : 1;
    let likely = (meaning && LIKELY[meaning]) ?? (isNarrow ? [2, 100] : type === "u64" ? [100] : [1e7, 1000]);
    if (meaning === "weight")
      likely = WHOLES.map((whole) => Math.floor(whole / length) + (nth === 0 ? whole % length : 0));
    else if (meaning === "duration")
      likely = says(name, "in days")
        ? [7]
        : [DAY, 3600, 7 * DAY, 30 * DAY].map((span) => (span * ++this.moments) / unit);
    else if (meaning === "time" || meaning === "ledger") {
      const now = isNarrow || meaning === "ledger" ? GENESIS.ledger : Number(GENESIS.timestamp);
      const spans = says(name, "start") ? [0, 3600] : [7 * DAY * ++this.moments, DAY];
      likely = spans.map((span) => now + span / (now === GENESIS.ledger ? 5 : 1));
    }
    const positions = [...new Set([...likely, ...ANY])].map(BigInt).filter((value) => value >= min && value <= max);
    const chosen = this.turn(path, positions);
    return isNarrow ? Number(chosen) : chosen;
  }
}

const keyText = (key: unknown): string =>
  JSON.stringify(key, (_, part: unknown) =>
    typeof part === "bigint" ? String(part) : isRecord(part) ? { ...part } : part,
  );

const distinctKeys = (pairs: readonly unknown[][]): unknown[][] => [
  ...new Map(pairs.map((pair) => [keyText(pair[0]), pair])).values(),
];
