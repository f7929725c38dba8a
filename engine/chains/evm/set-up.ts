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
import type { Origin, Report, SourceLocation } from "../../protocol/report.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import type { Artifact } from "./artifacts/artifact.js";
import { splitContractPath } from "./artifacts/contract-path.js";
import { readArtifact } from "./artifacts/read-artifact.js";
import type { ChainSlot } from "./calls/call-target.js";
import type { EvmChain } from "./evm-chain.js";
import { type MockName, mockOf } from "./install/mocks.js";
import { readSource, type ReadSource } from "./source/read-source.js";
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

export type StateChange =
  { readonly balance: bigint } | { readonly mock: MockName } | { readonly slot: bigint; readonly value: bigint };

/** A change that no transaction made. */
export interface StateWrite {
  readonly chain: ChainSlot;
  readonly address: string;
  readonly change: StateChange;
  /** How many calls set-up had made. */
  readonly afterCalls: number;
}

const sourceSchema = z.union([z.string().min(1), z.instanceof(URL)], "expected the path of a .sol file or an artifact");

export class EvmSetUp {
  readonly calls: ChainCall[] = [];
  readonly scope: Scope = { access: "set-up", signers: undefined, calls: this.calls };
  readonly files: Report["wasm"] = [];
  readonly clients: SetUpClient[] = [];
  readonly writes: StateWrite[] = [];
  /** Set once the first chain is a fork. */
  fork: { readonly origin: Origin; readonly doubt: string | undefined } | undefined;
  private readonly loaded = new Map<string, LoadedArtifact>();
  private readonly sources = new Map<ContractAbi, ReadSource | undefined>();
  private isOver = false;

  constructor(
    readonly chain: EvmChain,
    readonly site: SuiteSite,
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

  /** In a probe it is undone with the rest, and so is not recorded. */
  write(chain: ChainSlot, address: string, change: StateChange): void {
    const { sandbox } = this.chain;
    if ("balance" in change) sandbox.setBalance(chain.index, address, change.balance);
    else if ("mock" in change) sandbox.setCode(chain.index, address, mockOf(change.mock).deployedCode.slice(2));
    else sandbox.setStorage(chain.index, address, change.slot, change.value);
    if (this.chain.scope?.access !== "write")
      this.writes.push({ chain, address, change, afterCalls: this.calls.length });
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

  /** Undefined unless set-up has read the contract, and its source is at hand. */
  sourceOf(abi: ContractAbi): ReadSource | undefined {
    const artifact = this.artifacts.find((it) => it.abi === abi)?.artifact;
    if (artifact && !this.sources.has(abi))
      this.sources.set(
        abi,
        this.site.excusing(() => readSource(artifact, abi)),
      );
    return this.sources.get(abi);
  }

  noteClient(name: string, abi: ContractAbi): void {
    this.clients.push({ location: callerLocation(), name, abi });
  }
}
