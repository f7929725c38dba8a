// What a suite's body has read and done, for the report and the type check.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { SuiteSite } from "../../contract/driver.js";
import type { ChainCall } from "../../core/chain/call.js";
import type { Scope } from "../../core/chain/chain.js";
import { SuiteError } from "../../core/errors.js";
import { callerLocation, displayPath } from "../../core/location.js";
import { validate } from "../../core/validate.js";
import type { Report, SourceLocation } from "../../protocol/report.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import type { Artifact } from "./artifacts/artifact.js";
import { splitContractPath } from "./artifacts/contract-path.js";
import { readArtifact } from "./artifacts/read-artifact.js";
import type { EvmChain } from "./evm-chain.js";
import type { ContractSource } from "./world.js";
import { requireSetUpScope } from "../../contract/set-up-only.js";

export interface LoadedArtifact {
  readonly artifact: Artifact;
  readonly abi: ContractAbi;
}

/** A line on which set-up got a client. */
interface SetUpClient {
  readonly location: SourceLocation | undefined;
  readonly name: string;
  readonly abi: ContractAbi;
}

const sourceSchema = z.union([z.string().min(1), z.instanceof(URL)], "expected the path of a .sol file or an artifact");

export class EvmSetUp {
  readonly calls: ChainCall[] = [];
  readonly scope: Scope = { access: "set-up", signers: undefined, calls: this.calls };
  readonly files: Report["wasm"] = [];
  readonly clients: SetUpClient[] = [];
  private readonly loaded = new Map<string, LoadedArtifact>();
  private isOver = false;

  constructor(
    readonly chain: EvmChain,
    private readonly site: SuiteSite,
  ) {}

  get artifacts(): LoadedArtifact[] {
    return [...this.loaded.values()];
  }

  /** False within a probe, even one that set-up makes. */
  get isRunning(): boolean {
    return this.chain.scope === this.scope;
  }

  require(what: string, advice?: string): void {
    requireSetUpScope(this.chain, this.scope, what, advice);
  }

  finish(): void {
    this.isOver = true;
  }

  /** @param forCalls Whether an interface will do, as nothing is to be deployed. */
  load(source: ContractSource, what: string, forCalls = false): LoadedArtifact {
    const given = validate(sourceSchema, source, what);
    const { path, contractName } = splitContractPath(typeof given === "string" ? given : fileURLToPath(given));
    const file = resolve(this.site.folder, path);
    const key = JSON.stringify([file, contractName]);
    const known = this.loaded.get(key);
    if (known) return known;
    if (this.isOver) {
      const spelled = JSON.stringify(String(given));
      throw new SuiteError(
        `${what}: set-up has not read ${spelled}. Add world.artifact(${spelled}) to the suite's body.`,
      );
    }
    const artifact = readArtifact(file, contractName, { excusing: this.site.excusing, forCalls });
    const loaded = { artifact, abi: this.chain.codeBook.add(artifact) };
    for (const related of artifact.related) this.chain.codeBook.add(related);
    this.loaded.set(key, loaded);
    if (!this.files.some(({ hash }) => hash === artifact.hash))
      this.files.push({ file: displayPath(artifact.files[0] ?? file), hash: artifact.hash });
    return loaded;
  }

  noteClient(name: string, abi: ContractAbi): void {
    this.clients.push({ location: callerLocation(), name, abi });
  }
}
