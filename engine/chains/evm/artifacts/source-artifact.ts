// The artifact of a .sol file.
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { Artifact, CompiledContract } from "./artifact.js";
import { hashOfCode, linksOf, withoutPlaceholders } from "./bytecode.js";
import { chooseCompiler } from "./choose-compiler.js";
import { chooseContract } from "./choose-contract.js";
import { compile, type CompilerOutput, type ContractOutput } from "./compile.js";
import { isStackTooDeep, throwCompilerErrors } from "./compiler-errors.js";
import { compilerSettings } from "./compiler-settings.js";
import type { ContractChoice } from "./contract-path.js";
import { projectOf } from "./project.js";
import { collectSources, type Source } from "./sources.js";

function compiledContract(name: string, { abi, storageLayout, evm }: ContractOutput): CompiledContract {
  return { name, abi, storageLayout, deployedCode: withoutPlaceholders(evm.deployedBytecode.object) };
}

export function sourceArtifact(path: string, choice: ContractChoice): Artifact {
  const project = projectOf(path);
  const sources = collectSources(project, [path]);
  const compiler = chooseCompiler(project, sources);
  const build = (viaIR?: boolean): CompilerOutput =>
    compile(compiler, sources, compilerSettings(compiler.version, project.foundry, viaIR));
  const first = build();
  // Only a foundry.toml can say that a project compiles through IR, and a Hardhat project may too.
  const output = !project.foundry && isStackTooDeep(first) ? build(true) : first;
  throwCompilerErrors(output, sources);

  const all = Object.entries(output.contracts ?? {}).flatMap(([unit, contracts]) =>
    Object.entries(contracts).map(([name, built]) => ({ unit, built, contract: compiledContract(name, built) })),
  );
  const files = [...sources.map((source) => source.path), ...project.files];
  const artifactOf = (unit: string, name: string, users: readonly string[]): Artifact => {
    const found = all.find((it) => it.unit === unit && it.contract.name === name);
    // Before 0.6 a contract was abstract without saying so.
    if (!found || (found.built.evm.bytecode.object === "" && !choice.forCalls))
      throw new SuiteError(`${name} in ${displayPath(path)} is an abstract contract, which cannot be deployed`);
    const id = `${unit}:${name}`;
    if (users.includes(id)) throw new SuiteError(`the library ${name} cannot be linked, as it needs its own address`);
    const { object, linkReferences = {} } = found.built.evm.bytecode;
    const creationCode = withoutPlaceholders(object);
    const links = linksOf(linkReferences, (source, library) => artifactOf(source, library, [...users, id]));
    const related = all.filter((other) => other !== found).map(({ contract }) => contract);
    return { ...found.contract, creationCode, links, files, hash: hashOfCode(creationCode, links), related };
  };
  const entry = sources[0] as Source;
  return artifactOf(entry.unit, chooseContract(entry, choice), []);
}
