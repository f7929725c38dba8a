// The variables with which stellar-cli runs Cargo.
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { jsonOf, modifiedAt, pathsIn } from "../../../../io/optional-reads.js";
import { type BuildOutput, folderOf } from "./output.js";

const REMAP = "--remap-path-prefix";

const fingerprint = z.object({ rustflags: z.array(z.string()) });

/**
 * Whether the SDK was last compiled there with its paths as they are, as by a plain `cargo build`.
 * With other flags than those Cargo would compile every dependency again, now and in the user's next build.
 */
function wasBuiltPlainly(output: BuildOutput): boolean {
  const [last] = pathsIn(join(folderOf(output), ".fingerprint"))
    .filter((unit) => basename(unit).startsWith("soroban-sdk-"))
    .map((unit) => join(unit, "lib-soroban_sdk.json"))
    .filter((file) => modifiedAt(file) > 0)
    .sort((left, right) => modifiedAt(right) - modifiedAt(left));
  const flags = last === undefined ? undefined : fingerprint.safeParse(jsonOf(last)).data?.rustflags;
  return flags !== undefined && !flags.some((flag) => flag.startsWith(REMAP));
}

/** stellar-cli takes the registry's folder out of paths, so that a build gives the same bytes on any machine. */
function flagsWithRemap(): string | undefined {
  const registry = resolve(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  // Cargo splits the variable at spaces.
  if (/\s/.test(registry)) return process.env.CARGO_BUILD_RUSTFLAGS;
  const given = process.env.CARGO_BUILD_RUSTFLAGS?.split(/\s+/).filter(Boolean) ?? [];
  return [...given, `${REMAP}=${registry.replaceAll("\\", "/")}=`].join(" ");
}

export const environmentFor = (output: BuildOutput): NodeJS.ProcessEnv => ({
  SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2: "1",
  CARGO_BUILD_RUSTFLAGS: wasBuiltPlainly(output) ? process.env.CARGO_BUILD_RUSTFLAGS : flagsWithRemap(),
});
