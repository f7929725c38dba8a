// The contract type of the crate that builds a Wasm, and how a test's file can come to name it.
import { dirname } from "node:path";
import * as z from "zod";
import { textOf, tomlOf } from "../../../../io/optional-reads.js";
import type { LibraryCrate } from "../../cargo/contract-crates.js";
import { defaultFeaturesOf, outlineCrate } from "../../cargo/source/crate-outline.js";
import type { ContractStruct } from "../../cargo/source/outline.js";
import { slashed } from "./test-module.js";

export interface DeclaredStruct extends ContractStruct {
  readonly file: string;
}

/** As the test's code has them. */
export interface ContractPaths {
  readonly value: string;
  readonly client: string;
}

const kinds = z.array(z.string()).optional();
const manifestSchema = z.object({ lib: z.object({ "crate-type": kinds, crate_type: kinds }) });

/** Undefined unless the crate has just one, and a module beside it could name it. */
export function contractStructOf({ entry, manifest }: LibraryCrate): DeclaredStruct | undefined {
  const outlines = [...outlineCrate(entry, defaultFeaturesOf(manifest))];
  const [only, ...others] = outlines.flatMap(
    ([file, outline]) => outline?.structs.map((it) => ({ ...it, file })) ?? [],
  );
  const isVisible = only && (only.within.length === 0 || (only.within.length === 1 && only.isPublic));
  return isVisible && others.length === 0 ? only : undefined;
}

/** The module in which another crate finds the struct and its client, if there is one. */
function publicModuleOf({ entry, manifest, library }: LibraryCrate, struct: DeclaredStruct): string | undefined {
  const { lib } = manifestSchema.safeParse(tomlOf(manifest)).data ?? {};
  const isLibrary = (lib?.["crate-type"] ?? lib?.crate_type ?? ["lib"]).some((kind) => /^r?lib$/.test(kind));
  if (!isLibrary || !struct.isPublic || struct.within.length > 0) return undefined;
  if (struct.file === entry) return library;
  const module = /^(\w+)(?:\/mod)?\.rs$/.exec(slashed(dirname(entry), struct.file))?.[1];
  if (module === undefined) return undefined;
  const root = textOf(entry) ?? "";
  if (new RegExp(`^pub mod ${module};`, "m").test(root)) return `${library}::${module}`;
  const uses = root.matchAll(new RegExp(`^pub use (?:crate::|self::)?${module}::([^;]*);`, "gm"));
  const names = [...uses].flatMap(([, list = ""]) => list.split(/[{},]/).map((it) => it.trim()));
  return names.includes("*") || [struct.name, `${struct.name}Client`].every((it) => names.includes(it))
    ? library
    : undefined;
}

/**
 * Undefined if the test cannot name the struct.
 * @param isModule Whether it is a module of the file that declares the struct, and no crate of its own.
 */
export function contractPathsOf(
  crate: LibraryCrate,
  struct: DeclaredStruct,
  isModule: boolean,
): ContractPaths | undefined {
  const module = isModule ? ["super", ...struct.within].join("::") : publicModuleOf(crate, struct);
  const { name, hasBraces } = struct;
  return module === undefined
    ? undefined
    : { value: `${module}::${name}${hasBraces ? " {}" : ""}`, client: `${module}::${name}Client` };
}
