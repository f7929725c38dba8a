// A Wasm's functions, instruction by instruction, as sandbox/src/listing.rs gives them.
import { addon } from "../sandbox/addon.js";

export type ValueType = "i32" | "i64";

export interface Signature {
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
}

export interface Instruction {
  /** Where it begins and ends in the file. */
  readonly start: number;
  readonly end: number;
  /** As wasmparser has it, such as `I64Add`. */
  readonly name: string;
  readonly immediates: readonly string[];
}

export interface Body {
  /** Where it lies in the file, after its length. */
  readonly start: number;
  readonly end: number;
  /** How many locals it has besides its parameters. */
  readonly locals: number;
  readonly code: readonly Instruction[];
}

/** A branch of which one arm can only refuse the call. */
export interface ListedGuard {
  /** The branch's offset in the file. */
  readonly site: number;
  readonly refusesAtZero: boolean;
  /** The code of the contract's error, if it always refuses with the same one. */
  readonly error: number | null;
}

export interface Listing {
  readonly wasm: Buffer;
  /** The imported functions, each as `module.name`. They have the first indices. */
  readonly imports: readonly string[];
  /** By function. */
  readonly signatures: readonly Signature[];
  readonly bodies: readonly Body[];
  readonly exports: readonly { readonly name: string; readonly function: number }[];
  readonly globals: number;
  /** Each segment's address in memory, and its place in the file. */
  readonly data: readonly { readonly address: number; readonly start: number; readonly end: number }[];
  /** Where each block begins, by the ids that a trace has. */
  readonly blocks: readonly number[];
  readonly guards: readonly ListedGuard[];
}

type RawInstruction = [start: number, name: string, immediates: string[]];
type RawListing = Omit<Listing, "wasm" | "bodies"> & { bodies: (Omit<Body, "code"> & { code: RawInstruction[] })[] };

/** For code that the host has validated. Finding its guards takes most of the time. */
export function listingOf(wasm: Buffer, { findsGuards }: { readonly findsGuards: boolean }): Listing {
  const raw = JSON.parse(addon().wasmListing(wasm, findsGuards)) as RawListing;
  const bodies = raw.bodies.map(({ code, ...body }) => ({
    ...body,
    code: code.map(([start, name, immediates], at) => ({
      start,
      end: code[at + 1]?.[0] ?? body.end,
      name,
      immediates,
    })),
  }));
  return { ...raw, wasm, bodies };
}

/** What memory holds there at the start. */
export function dataAt({ wasm, data }: Listing, address: number, length: number): Buffer | undefined {
  const segment = data.find((it) => address >= it.address && address + length <= it.address + it.end - it.start);
  const start = segment && segment.start + address - segment.address;
  return start === undefined ? undefined : wasm.subarray(start, start + length);
}
