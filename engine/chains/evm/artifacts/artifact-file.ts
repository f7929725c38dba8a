// The JSON that Foundry and Hardhat write for one contract.
import { basename, extname } from "node:path";
import * as z from "zod";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { validate } from "../../../core/validate.js";
import type { Abi, AbiParameter, StorageLayout, StorageVariable } from "./artifact.js";
import { ADDRESS_BYTES, countPlaceholders, type LinkReferences } from "./bytecode.js";

/** Real types are a few levels deep, and the schema and the codecs recurse. */
const DEEPEST_JSON = 500;

const parameters: z.ZodType<AbiParameter[]> = z.array(
  z.looseObject({ type: z.string(), name: z.string().optional(), components: z.lazy(() => parameters).optional() }),
);
export const abiSchema = z.array(
  z.discriminatedUnion("type", [
    z.looseObject({ type: z.literal("function"), name: z.string(), inputs: parameters, outputs: parameters }),
    z.looseObject({ type: z.enum(["event", "error"]), name: z.string(), inputs: parameters }),
    z.looseObject({ type: z.literal("constructor"), inputs: parameters }),
    z.looseObject({ type: z.enum(["fallback", "receive"]) }),
  ]),
);

const variables: z.ZodType<StorageVariable[]> = z.array(
  z.object({ label: z.string(), slot: z.string().regex(/^\d{1,78}$/), offset: z.int().min(0), type: z.string() }),
);
const storageType = z.object({
  encoding: z.string(),
  label: z.string(),
  numberOfBytes: z.string().regex(/^\d{1,80}$/),
  key: z.string().optional(),
  value: z.string().optional(),
  base: z.string().optional(),
  members: variables.optional(),
});
export const layoutSchema = z.object({ storage: variables, types: z.record(z.string(), storageType).nullable() });

/** What solc records of a contract's making. */
const metadataSchema = z.object({
  sources: z.record(z.string(), z.object({ keccak256: z.string() })),
  settings: z.object({
    compilationTarget: z.record(z.string(), z.string()),
    remappings: z.array(z.string()).optional(),
  }),
});
export type Metadata = z.output<typeof metadataSchema>;

const references = z.record(z.string(), z.record(z.string(), z.array(z.object({ start: z.int().min(0) }))));
/** Hardhat has the text, and Foundry an object around it. */
const codeSchema = z.union([
  z.string().transform((object) => ({ object, linkReferences: undefined })),
  z.object({ object: z.string(), linkReferences: references.optional() }),
]);

const fileSchema = z.object({
  abi: abiSchema,
  bytecode: codeSchema.prefault(""),
  deployedBytecode: codeSchema.optional(),
  linkReferences: references.optional(),
  storageLayout: layoutSchema.optional(),
  metadata: z
    .union([
      metadataSchema,
      z
        .string()
        .transform((text): unknown => tryJson(text))
        .pipe(metadataSchema),
    ])
    .optional(),
  contractName: z.string().optional(),
  sourceName: z.string().optional(),
  inputSourceName: z.string().optional(),
  buildInfoId: z.string().optional(),
});

export interface ArtifactFile {
  readonly name: string;
  readonly abi: Abi;
  /** These two have their placeholders. */
  readonly creationCode: string;
  readonly deployedCode: string;
  readonly linkReferences: LinkReferences;
  readonly storageLayout: StorageLayout | undefined;
  /** Foundry's has it. */
  readonly metadata: Metadata | undefined;
  /** Hardhat's has it. The id is Hardhat 3's. */
  readonly origin: { readonly source: string; readonly unit: string; readonly buildId: string | undefined } | undefined;
}

export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > DEEPEST_JSON || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SuiteError(`${file} is not JSON: ${messageOf(error).replace(/^SyntaxError: /, "")}`);
  }
}

function checkCode(code: string, what: string): void {
  const digits = code.replace(/^0x/, "").replace(/__.{36}__/g, "");
  if (digits.length % 2 !== 0 || /[^\da-f]/i.test(digits)) throw new SuiteError(`${what} is not hex`);
}

/** A placeholder that was left as zeros would make each call to its library fail. */
function checkReferences(code: string, linkReferences: LinkReferences, file: string): void {
  const digits = code.replace(/^0x/, "");
  const places = Object.values(linkReferences).flatMap((libraries) => Object.values(libraries).flat());
  const starts = new Set(places.map(({ start }) => start));
  const isPlaceholder = (start: number): boolean =>
    countPlaceholders(digits.slice(2 * start, 2 * (start + ADDRESS_BYTES))) === 1;
  if (starts.size !== countPlaceholders(digits) || ![...starts].every(isPlaceholder))
    throw new SuiteError(`${file} needs libraries, and its linkReferences do not say which goes where`);
}

export function parseArtifactFile(text: string, path: string): ArtifactFile {
  const file = displayPath(path);
  const parsed = parseJson(text, file);
  // An ABI alone will do for a contract that exists.
  const json = Array.isArray(parsed) ? { abi: parsed } : parsed;
  if (typeof json !== "object" || json === null || !("abi" in json))
    throw new SuiteError(`${file} is no ABI, and no Foundry or Hardhat artifact: it lacks "abi"`);
  if (isTooDeep(json.abi)) throw new SuiteError(`${file}: abi: it is nested more than ${DEEPEST_JSON} deep`);
  const read = validate(fileSchema, json, file);
  const { metadata, sourceName } = read;
  const creationCode = read.bytecode.object;
  const deployedCode = read.deployedBytecode?.object ?? "";
  const linkReferences = read.bytecode.linkReferences ?? read.linkReferences ?? {};
  checkCode(creationCode, `${file}: bytecode`);
  checkCode(deployedCode, `${file}: deployedBytecode`);
  checkReferences(creationCode, linkReferences, file);
  const [compiledName] = Object.values(metadata?.settings.compilationTarget ?? {});
  return {
    name: read.contractName ?? compiledName ?? basename(path, extname(path)),
    abi: read.abi,
    creationCode,
    deployedCode,
    linkReferences,
    storageLayout: read.storageLayout,
    metadata,
    origin:
      sourceName === undefined
        ? undefined
        : { source: sourceName, unit: read.inputSourceName ?? sourceName, buildId: read.buildInfoId },
  };
}
