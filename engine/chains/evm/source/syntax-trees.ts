// The syntax trees of a contract's sources, from the compiler or from the record of a build.
import type { SourceUnit } from "solidity-ast";
import { SuiteError } from "../../../core/errors.js";
import type { Abi, Artifact, CompiledContract } from "../artifacts/artifact.js";
import { builtSourcesOf } from "../artifacts/build-record.js";
import { chooseCompiler } from "../artifacts/choose-compiler.js";
import { compile } from "../artifacts/compile.js";
import { throwCompilerErrors } from "../artifacts/compiler-errors.js";
import { analysisSettings } from "../artifacts/compiler-settings.js";
import { isSolidityFile } from "../artifacts/contract-path.js";
import { readArtifactFile } from "../artifacts/json-artifact.js";
import { projectOf } from "../artifacts/project.js";
import { collectSources } from "../artifacts/sources.js";

export interface SyntaxTrees {
  /** The contract's own is among the first that declare one of its name. */
  readonly units: readonly SourceUnit[];
  /** Every contract and interface in them, with no code. */
  readonly declared: readonly CompiledContract[];
}

interface BuiltUnit {
  readonly ast: unknown;
  readonly contracts: Readonly<Record<string, { readonly abi: Abi }>>;
}

const treesOf = (units: readonly BuiltUnit[]): SyntaxTrees => ({
  units: units.map(({ ast }) => ast as SourceUnit),
  declared: units.flatMap(({ contracts }) =>
    Object.entries(contracts).map(([name, { abi }]) => ({ name, abi, deployedCode: "0x", storageLayout: undefined })),
  ),
});

function compiledTrees(path: string): SyntaxTrees {
  const project = projectOf(path);
  const sources = collectSources(project, [path]);
  const compiler = chooseCompiler(project, sources);
  const output = compile(compiler, sources, analysisSettings(compiler.version, project.foundry));
  throwCompilerErrors(output, sources);
  return treesOf(
    sources.map(({ unit }) => ({ ast: output.sources?.[unit]?.ast, contracts: output.contracts?.[unit] ?? {} })),
  );
}

/** Undefined for an artifact that has no build-info, and whose source is not here or cannot be compiled here. */
export function syntaxTreesOf({ files }: Artifact): SyntaxTrees | undefined {
  const [file = "", ...sources] = files;
  if (isSolidityFile(file)) return compiledTrees(file);
  const artifact = readArtifactFile(file);
  const built = builtSourcesOf(file, artifact);
  if (built) return treesOf(built);
  const [unit = ""] = Object.keys(artifact.metadata?.settings.compilationTarget ?? {});
  const own = sources.find((path) => unit !== "" && path.replaceAll("\\", "/").endsWith(unit));
  try {
    return own === undefined ? undefined : compiledTrees(own);
  } catch (error) {
    // An artifact is often given because Squall lacks the project's compiler.
    if (error instanceof SuiteError) return undefined;
    throw error;
  }
}
