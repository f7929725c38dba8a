// The settings of a foundry.toml that bear on what is compiled, and how.
import { dirname, join, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { validate } from "../../../core/validate.js";
import { isFile, readText } from "./read-text.js";

const profileSchema = z
  .object({
    extends: z.union([z.string(), z.object({ path: z.string() }).transform(({ path }) => path)]),
    src: z.string(),
    out: z.string(),
    libs: z.array(z.string()),
    remappings: z.array(z.string()),
    auto_detect_remappings: z.boolean(),
    solc: z.string(),
    solc_version: z.string(),
    optimizer: z.boolean(),
    optimizer_runs: z.number().int().nonnegative(),
    via_ir: z.boolean(),
    evm_version: z.string(),
  })
  .partial();

export type FoundryConfig = z.output<typeof profileSchema>;

const fileSchema = z.object({ profile: z.record(z.string(), z.record(z.string(), z.unknown())).default({}) });

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const file = displayPath(path);
    throw new SuiteError(`${file} cannot be read: ${error.message.split("\n")[0]}`, { file, line: error.line });
  }
}

/** The profile that FOUNDRY_PROFILE names lies over the default one, as it does for forge. */
export function parseFoundryConfig(text: string, path: string): FoundryConfig {
  const { profile } = validate(fileSchema, parseToml(text, path), displayPath(path));
  const settings = { ...profile.default, ...profile[process.env.FOUNDRY_PROFILE ?? "default"] };
  // Forge also takes `via-ir`.
  const entries = Object.entries(settings).map(([key, value]) => [key.replaceAll("-", "_"), value]);
  return validate(profileSchema, Object.fromEntries(entries), displayPath(path));
}

export interface FoundryFiles {
  readonly config: FoundryConfig;
  readonly files: readonly string[];
}

/** Undefined if the folder has no foundry.toml. */
export function readFoundryConfig(folder: string): FoundryFiles | undefined {
  const path = join(folder, "foundry.toml");
  if (!isFile(path)) return undefined;
  const own = parseFoundryConfig(readText(path), path);
  if (own.extends === undefined) return { config: own, files: [path] };
  const basePath = resolve(dirname(path), own.extends);
  const base = parseFoundryConfig(readText(basePath), basePath);
  const remappings = [...(base.remappings ?? []), ...(own.remappings ?? [])];
  return { config: { ...base, ...own, remappings }, files: [path, basePath] };
}
