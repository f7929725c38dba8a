// A copy of a Wasm that behaves as the original does, with a block of its own wherever a mutant is reached or would matter.
import { BLOCK, constant, DROP, END, NOP, sequence } from "./instructions.js";
import { type Listing, listingOf } from "./listing.js";
import type { Mutation } from "./mutation.js";
import { Patch } from "./patch.js";

export interface Mark {
  readonly mutant: string;
  readonly infects: boolean;
}

export interface WatchedCopy {
  readonly wasm: Buffer;
  /** By the ids of its blocks. */
  readonly marks: ReadonlyMap<number, readonly Mark[]>;
}

/** No compiler writes this, so the marks can be found again in the copy. */
const MARK_INSTRUCTIONS = "I32Const,Drop,Nop,Nop";

export function watchedCopyOf(listing: Listing, mutations: ReadonlyMap<string, Mutation>): WatchedCopy {
  const patch = new Patch(listing);
  const all: Mark[] = [];
  const markOf = (mark: Mark): readonly number[] => sequence(constant("i32", all.push(mark) - 1), DROP, NOP, NOP);
  for (const [mutant, mutation] of mutations) {
    patch.before(mutation.site, BLOCK, END, markOf({ mutant, infects: !mutation.watch }));
    mutation.watch?.(patch, markOf({ mutant, infects: true }));
  }
  const wasm = patch.assemble();
  const { bodies, blocks } = listingOf(wasm, { findsGuards: false });
  const code = bodies.flatMap((body) => body.code);
  const marks = new Map<number, Mark[]>();
  let block = 0;
  for (const [at, { start, name, immediates }] of code.entries()) {
    while ((blocks[block + 1] ?? Infinity) <= start) block++;
    if (
      name !== "I32Const" ||
      code
        .slice(at, at + 4)
        .map((it) => it.name)
        .join() !== MARK_INSTRUCTIONS
    )
      continue;
    const mark = all[Number(immediates[0])];
    if (mark) marks.set(block, [...(marks.get(block) ?? []), mark]);
  }
  return { wasm, marks };
}
