// The Wasm of a stand-in. Each function returns one item of the list that its constructor stored.
// It is assembled here since only at run time is it known what functions it must have.

export interface Answering {
  readonly name: string;
  readonly arity: number;
  /** Where in the list its answer is, or "now" for the ledger's time. */
  readonly answer: number | "now";
  /** Where the keys are of those of the answer's fields that hold the ledger's time. */
  readonly clocks: readonly number[];
}

const I64 = 0x7e;
const FUNCTION_TYPE = 0x60;
const CALL = 0x10;
const LOCAL_GET = 0x20;
const I64_CONST = 0x42;
const END = 0x0b;
const SECTIONS = { custom: 0, type: 1, import: 2, function: 3, export: 7, code: 10 };
/** The host's functions, by module, name and arity. Their order gives their indices. */
const IMPORTS = [
  ["l", "_", 3],
  ["l", "1", 2],
  ["v", "1", 2],
  ["m", "0", 3],
  ["x", "4", 0],
] as const;
const PUT_DATA = 0;
const GET_DATA = 1;
const VEC_GET = 2;
const MAP_PUT = 3;
const TIMESTAMP = 4;
const INSTANCE_STORAGE = 2n;
const U32_TAG = 4n;
const VOID = 2n;
/** The first that has constructors. */
const PROTOCOL = 22;

/** LEB128. A signed reader takes it too, given room for a sign bit. */
export function leb(value: bigint | number, signBits = 0n): number[] {
  const rest = BigInt(value) >> 7n;
  const low = Number(BigInt(value) & 0x7fn);
  return BigInt(value) >> (7n - signBits) === 0n ? [low] : [low | 0x80, ...leb(rest, signBits)];
}

const sized = (bytes: readonly number[]): number[] => [...leb(bytes.length), ...bytes];
const listed = (items: readonly (readonly number[])[]): number[] => [...leb(items.length), ...items.flat()];
export const text = (name: string): number[] => sized([...Buffer.from(name)]);
const section = (kind: keyof typeof SECTIONS, bytes: readonly number[]): number[] => [SECTIONS[kind], ...sized(bytes)];

export const customSection = (name: string, bytes: Uint8Array): Buffer =>
  Buffer.from(section("custom", [...text(name), ...bytes]));

const i64 = (value: bigint): number[] => [I64_CONST, ...leb(value, 1n)];
const u32Val = (value: number): number[] => i64((BigInt(value) << 32n) | U32_TAG);
const item = (at: number): number[] => [
  ...u32Val(0),
  ...i64(INSTANCE_STORAGE),
  CALL,
  GET_DATA,
  ...u32Val(at),
  CALL,
  VEC_GET,
];

function bodyOf({ answer, clocks }: Answering): number[] {
  if (answer === "now") return [CALL, TIMESTAMP];
  return [...item(answer), ...clocks.flatMap((key) => [...item(key), CALL, TIMESTAMP, CALL, MAP_PUT])];
}

export const standInModule = (functions: readonly Answering[]): Buffer =>
  moduleOf([
    { name: "__constructor", arity: 1, body: [...u32Val(0), LOCAL_GET, 0, ...i64(INSTANCE_STORAGE), CALL, PUT_DATA] },
    ...functions.map((it) => ({ ...it, body: bodyOf(it) })),
  ]);

export const blankModule = (arities: Readonly<Record<string, number>>): Buffer =>
  moduleOf(Object.entries(arities).map(([name, arity]) => ({ name, arity, body: i64(VOID) })));

function moduleOf(all: readonly { readonly name: string; readonly arity: number; readonly body: number[] }[]): Buffer {
  // A type's index is its arity.
  const arities = Array.from({ length: Math.max(3, ...all.map(({ arity }) => arity)) + 1 }, (_, arity) => arity);
  return Buffer.from([
    ...Buffer.from("\0asm\x01\0\0\0", "latin1"),
    ...section(
      "type",
      listed(arities.map((arity) => [FUNCTION_TYPE, ...sized(Array<number>(arity).fill(I64)), 1, I64])),
    ),
    ...section("import", listed(IMPORTS.map(([module, name, arity]) => [...text(module), ...text(name), 0, arity]))),
    ...section("function", listed(all.map(({ arity }) => leb(arity)))),
    ...section("export", listed(all.map(({ name }, at) => [...text(name), 0, ...leb(IMPORTS.length + at)]))),
    ...section("code", listed(all.map(({ body }) => sized([0, ...body, END])))),
    ...customSection("contractenvmetav0", Uint8Array.of(0, 0, 0, 0, 0, 0, 0, PROTOCOL, 0, 0, 0, 0)),
  ]);
}
