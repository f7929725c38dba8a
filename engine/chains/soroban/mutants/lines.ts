// The lines of source behind a Wasm's instructions, by its own debug information or by that of another build.
import type { SourceLocation } from "../../../protocol/report.js";
import type { SourceFrame } from "../explain/explanation.js";
import { isWrittenByHand } from "../explain/own-lines.js";
import { shownSource } from "../explain/source-paths.js";
import { addon } from "../sandbox/addon.js";
import { type Body, type Listing, listingOf } from "./listing.js";

export interface SourcePlace {
  /** The innermost line that the contract's author wrote. */
  readonly location: SourceLocation | undefined;
  /** Whether the instruction is known to come from the SDK's source. */
  readonly isSdk: boolean;
}

const SDK_SOURCE = /[/\\]soroban-(sdk|env-common|env-guest)(-[\d.]+[^/\\]*)?[/\\]/;
const STANDARD_SOURCE = /(^|[/\\])library[/\\](core|alloc)[/\\]/;

function placeOf(frames: readonly SourceFrame[]): SourcePlace {
  const own = frames.find(isWrittenByHand);
  return {
    location: own && own.line > 0 ? { file: shownSource(own.file), line: own.line } : undefined,
    isSdk: SDK_SOURCE.test(frames.find(({ file }) => !STANDARD_SOURCE.test(file))?.file ?? ""),
  };
}

const placesIn = (wasm: Uint8Array, offsets: readonly number[]): SourcePlace[] =>
  (JSON.parse(addon().wasmFrames(wasm, offsets)) as SourceFrame[][]).map(placeOf);

/** Another build may order its functions and its data otherwise, so indices and addresses are left out. */
const shapeOf = ({ code }: Body): string =>
  code.map(({ name, immediates }) => (name === "Call" || name === "I32Const" ? name : name + immediates.join())).join();

/** Gives for each offset that of the same instruction in another build, if just one function there is the same. */
function offsetsIn(other: Listing, { bodies }: Listing, offsets: readonly number[]): (number | undefined)[] {
  const shapes = new Map<string, Body[]>();
  for (const body of other.bodies) shapes.set(shapeOf(body), [...(shapes.get(shapeOf(body)) ?? []), body]);
  const same = new Map<number, number | undefined>();
  for (const body of bodies) {
    const alike = shapes.get(shapeOf(body)) ?? [];
    if (alike.length === 1) body.code.forEach(({ start }, at) => same.set(start, alike[0]?.code[at]?.start));
  }
  return offsets.map((offset) => same.get(offset));
}

/** @param withLines The same code, built with debug information. */
export function placesOf(listing: Listing, offsets: readonly number[], withLines?: Uint8Array): SourcePlace[] {
  if (!withLines) return placesIn(listing.wasm, offsets);
  const others = offsetsIn(listingOf(Buffer.from(withLines), { findsGuards: false }), listing, offsets);
  const places = placesIn(
    withLines,
    others.map((offset) => offset ?? 0),
  );
  return places.map((place, at) => (others[at] === undefined ? placeOf([]) : place));
}
