// Runs solc, or finds its answer in the cache. The key is all that the compiler is given, so no answer can be stale.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { CacheFolder } from "../../../io/cache-folder.js";
import { readUpTo } from "../../../io/read-up-to.js";
import { packagePath } from "../../../package/info.js";
import type { Abi, StorageLayout } from "./artifact.js";
import type { LinkReferences } from "./bytecode.js";
import type { Compiler } from "./choose-compiler.js";
import type { Source } from "./sources.js";

export interface CompilerMessage {
  readonly severity: string;
  readonly type: string;
  readonly message: string;
  /** `start` is in bytes. */
  readonly sourceLocation?: { readonly file: string; readonly start: number };
}

export interface ContractOutput {
  readonly abi: Abi;
  readonly storageLayout?: StorageLayout;
  readonly evm: {
    readonly bytecode: { readonly object: string; readonly linkReferences?: LinkReferences };
    readonly deployedBytecode: { readonly object: string };
  };
}

export interface CompilerOutput {
  readonly errors?: readonly CompilerMessage[];
  readonly sources?: Readonly<Record<string, { readonly ast?: unknown }>>;
  /** By unit, and then by name. */
  readonly contracts?: Readonly<Record<string, Readonly<Record<string, ContractOutput>>>>;
}

const LONGEST_COMPILE_MINUTES = 20;
const LARGEST_COMPILER = 64 << 20;
export const LARGEST_OUTPUT = 256 << 20;

const cache = new CacheFolder("solc", { mostEntries: 500 });
const compilerHashes = new Map<string, string>();

/** A project's compiler goes by its bytes, so that one which lies about its version cannot answer for another. */
function identityOf({ path, version }: Compiler): string {
  if (path === packagePath("dist/solc/soljson.js")) return version;
  const hash =
    compilerHashes.get(path) ??
    createHash("sha256")
      .update(readUpTo(LARGEST_COMPILER, path, displayPath(path)))
      .digest("hex");
  compilerHashes.set(path, hash);
  return hash;
}

/** For Node. The process reads `compilerInput`, and writes a `CompilerOutput`. */
export const compilerArguments = ({ path }: Compiler): string[] => [packagePath("dist/lib/solc.js"), path];

export function compilerInput(sources: readonly Source[], settings: object): string {
  const units = Object.fromEntries(sources.map(({ unit, text }) => [unit, { content: text }]));
  return JSON.stringify({ language: "Solidity", sources: units, settings });
}

function runCompiler(compiler: Compiler, input: string, file: string): Buffer {
  const { status, signal, error, stdout, stderr } = spawnSync(process.execPath, compilerArguments(compiler), {
    input,
    maxBuffer: LARGEST_OUTPUT,
    timeout: LONGEST_COMPILE_MINUTES * 60_000,
    windowsHide: true,
  });
  if (status === 0 && stdout.subarray(0, 1).toString() === "{") return stdout;
  const isTooSlow = error !== undefined && "code" in error && error.code === "ETIMEDOUT";
  const thrown = /^\w*Error\b.{0,200}/m.exec(String(stderr))?.[0];
  const cause = isTooSlow
    ? `it had not finished after ${LONGEST_COMPILE_MINUTES} minutes`
    : (thrown ?? error?.message ?? `it ended with ${signal ?? `status ${status}`}`);
  throw new SuiteError(`solc ${compiler.version} failed on ${displayPath(file)}: ${cause}`);
}

export function compile(compiler: Compiler, sources: readonly Source[], settings: object): CompilerOutput {
  const input = compilerInput(sources, settings);
  const key = createHash("sha256").update(identityOf(compiler)).update(input).digest("hex");
  const output = cache.readOrMake(key, () => runCompiler(compiler, input, (sources[0] as Source).path));
  return JSON.parse(output.toString()) as CompilerOutput;
}
