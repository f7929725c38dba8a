import type { SourceLocation } from "../../../protocol/report.js";
import { builtinsOf } from "./code/builtins.js";
import { partsOf, testOf } from "./code/conditions.js";
import { offsetOf, Program } from "./code/program.js";
import { placesOf } from "./lines.js";
import { listingOf } from "./listing.js";

/**
 * The line of each of these branches. One that only checks for an overflow or unwraps a value gets none.
 * @param withLines The same code, built with debug information. Without it, the code's own is used.
 */
export function guardLinesOf(
  wasm: Buffer,
  offsets: readonly number[],
  withLines?: Uint8Array,
): (SourceLocation | undefined)[] {
  const program = new Program(listingOf(wasm, { findsGuards: false }));
  const code = { program, builtins: builtinsOf(program) };
  const own = new Set(
    program.functions.flatMap((within) =>
      within.values
        .filter(({ name }) => name === "BrIf" || name === "If" || name === "BrTable")
        .filter(
          ({ name, operands }) =>
            name === "BrTable" || operands.flatMap(partsOf).some((it) => testOf(it, within, code) !== "foreign"),
        )
        .map((value) => offsetOf({ within, value })),
    ),
  );
  return placesOf(program.listing, offsets, withLines).map(({ location }, at) =>
    own.has(offsets[at] as number) ? location : undefined,
  );
}
