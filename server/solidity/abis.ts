// The ABIs from which clients get their types. A .sol file's takes seconds, so it is compiled in the background.
import { execFile } from "node:child_process";
import type { Abi } from "../../engine/chains/evm/artifacts/artifact.js";
import { carriedCompiler } from "../../engine/chains/evm/artifacts/choose-compiler.js";
import { chooseContract } from "../../engine/chains/evm/artifacts/choose-contract.js";
import {
  compilerArguments,
  compilerInput,
  type CompilerOutput,
  LARGEST_OUTPUT,
} from "../../engine/chains/evm/artifacts/compile.js";
import { isSolidityFile } from "../../engine/chains/evm/artifacts/contract-path.js";
import type { Inspection } from "../../engine/chains/evm/artifacts/inspect-artifact.js";
import { readArtifactFile } from "../../engine/chains/evm/artifacts/json-artifact.js";
import { projectOf } from "../../engine/chains/evm/artifacts/project.js";
import { collectSources, type Source } from "../../engine/chains/evm/artifacts/sources.js";
import type { ContractFile } from "../discovery/outline.js";
import { type Inspections, keyOf } from "./inspections.js";

const LONGEST_COMPILE_MILLISECONDS = 120_000;

/** Always by the compiler that Squall carries, whatever the pragmas say: the project's own is code from the workspace. */
async function compileAbi(file: ContractFile): Promise<Abi | undefined> {
  const sources = collectSources(projectOf(file.path), [file.path]).map((source) => ({
    ...source,
    text: source.text.replace(/^[ \t]*pragma\s+solidity\b[^;\n]*;/gm, ""),
  }));
  const entry = sources[0] as Source;
  const name = chooseContract(entry, file);
  const options = {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    maxBuffer: LARGEST_OUTPUT,
    timeout: LONGEST_COMPILE_MILLISECONDS,
    windowsHide: true,
  };
  const output = await new Promise<string>((resolve, reject) => {
    const child = execFile(process.execPath, compilerArguments(carriedCompiler()), options, (error, stdout) =>
      error ? reject(new Error(error.message)) : resolve(stdout),
    );
    child.stdin
      ?.on("error", reject)
      .end(compilerInput(sources, { outputSelection: { [entry.unit]: { [name]: ["abi"] } } }));
  });
  return (JSON.parse(output) as CompilerOutput).contracts?.[entry.unit]?.[name]?.abi;
}

async function readAbi(file: ContractFile): Promise<Abi | undefined> {
  try {
    return isSolidityFile(file.path) ? await compileAbi(file) : readArtifactFile(file.path).abi;
  } catch {
    // A diagnostic or a run says what is wrong with it.
    return undefined;
  }
}

export class Abis {
  private readonly latest = new Map<string, Abi>();
  private readonly asked = new WeakSet<Inspection>();
  /** One compiler runs at a time. */
  private queue = Promise.resolve();

  constructor(private readonly inspections: Inspections) {}

  /** The last that could be read, so that types outlast a half-made edit. `onNewer` is called when there is a newer one. */
  of(file: ContractFile, onNewer: () => void): Abi | undefined {
    const key = keyOf(file);
    const inspection = this.inspections.of(file);
    if (!this.asked.has(inspection)) {
      this.asked.add(inspection);
      this.queue = this.queue.then(async () => {
        const abi = await readAbi(file);
        if (!abi) return;
        this.latest.set(key, abi);
        onNewer();
      });
    }
    return this.latest.get(key);
  }
}
