// The contracts that a project or a file can deploy, each with its ABI. No code is made.
import { statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import type { CompiledContract } from "./artifact.js";
import { chooseCompiler } from "./choose-compiler.js";
import { compile } from "./compile.js";
import { throwCompilerErrors } from "./compiler-errors.js";
import { analysisSettings } from "./compiler-settings.js";
import { readFoundryConfig } from "./foundry-config.js";
import { readArtifactFile } from "./json-artifact.js";
import { projectOf } from "./project.js";
import { readText } from "./read-text.js";
import { outlineOfSource } from "./source-outline.js";
import { collectSources } from "./sources.js";

export interface ListedContract extends CompiledContract {
  readonly file: string;
}

const NOT_THE_PRODUCT = [
  "**/{node_modules,lib,test,tests,mock,mocks,script,scripts,out,cache}/**",
  "**/*.{t,s}.sol",
  "**/*.dbg.json",
];

const filesIn = (folder: string, pattern: string): string[] =>
  globSync(pattern, { cwd: folder, absolute: true, ignore: NOT_THE_PRODUCT }).sort();

const isDeployable = (file: string): boolean =>
  [...outlineOfSource(readText(file)).contracts.values()].includes("contract");

function fromSources(files: readonly string[]): ListedContract[] {
  const entries = files.filter(isDeployable);
  const [first] = entries;
  if (first === undefined) return [];
  const project = projectOf(first);
  const sources = collectSources(project, entries);
  const compiler = chooseCompiler(project, sources);
  const output = compile(compiler, sources, analysisSettings(compiler.version, project.foundry));
  throwCompilerErrors(output, sources);
  return sources
    .filter(({ path }) => entries.includes(path))
    .flatMap(({ path: file, unit, contracts }) =>
      Object.entries(output.contracts?.[unit] ?? {})
        .filter(([name]) => contracts.get(name) === "contract")
        .map(([name, { abi }]) => ({ file, name, abi, deployedCode: "0x" as const, storageLayout: undefined })),
    );
}

/** Hardhat's settings are code, which Squall does not run, so what Hardhat has built comes before its sources. */
export function contractsAt(path: string): ListedContract[] {
  if (!statSync(path).isDirectory()) return fromSources([path]);
  const foundry = readFoundryConfig(path)?.config;
  const built = foundry ? [] : filesIn(join(path, "artifacts", "contracts"), "**/*.sol/*.json");
  if (built.length === 0) return fromSources(filesIn(join(path, foundry?.src ?? ""), "**/*.sol"));
  return built.flatMap((file) => {
    const { name, abi, creationCode } = readArtifactFile(file);
    return creationCode.length > 2 ? { file, name, abi, deployedCode: "0x" as const, storageLayout: undefined } : [];
  });
}
