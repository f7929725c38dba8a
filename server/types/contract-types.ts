// Writes the declarations that stand for Squall's packages in a folder, in which a client has its methods' types.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { ContractFile, SuiteOutline } from "../discovery/outline.js";
import { isSuiteFile } from "../paths.js";
import { Abis } from "../solidity/abis.js";
import type { Workspace } from "../workspace.js";
import { evmModuleText } from "./evm-module.js";
import { EVM_PACKAGE, folderModule, PACKAGE } from "./folder-module.js";
import { sorobanModuleText } from "./soroban-module.js";

export class ContractTypes {
  private readonly abis: Abis;

  constructor(
    private readonly typesFolder: string,
    private readonly workspace: Workspace,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.abis = new Abis(workspace.inspections);
  }

  /** For the folders that have an open file. */
  update(changed: readonly string[]): void {
    for (const folder of new Set(changed.filter(isSuiteFile).map(dirname))) {
      if (!this.isOpen(folder)) continue;
      const wasm = this.filesOf(folder, "soroban").map(({ name, path }) => [name, path] as const);
      this.write(folder, PACKAGE, sorobanModuleText(new Map(wasm)));
      this.updateEvm(folder);
    }
  }

  private isOpen(folder: string): boolean {
    return [...this.workspace.sources.open.keys()].some((path) => dirname(path) === folder);
  }

  private updateEvm(folder: string): void {
    const files = this.filesOf(folder, "evm");
    if (files.length === 0 && !existsSync(folderModule(this.typesFolder, folder, EVM_PACKAGE))) return;
    const abis = files.flatMap((file) => {
      const abi = this.abis.of(file, () => this.updateEvmFolders());
      return abi ? [[file.name, abi] as const] : [];
    });
    this.write(folder, EVM_PACKAGE, evmModuleText(new Map(abis)));
  }

  /** Suites in several folders may deploy the contract whose ABI has come. */
  private updateEvmFolders(): void {
    try {
      for (const folder of new Set([...this.workspace.sources.open.keys()].map(dirname))) this.updateEvm(folder);
    } catch (error) {
      this.onFault(error);
    }
  }

  private filesOf(folder: string, chain: SuiteOutline["chain"]): ContractFile[] {
    return this.workspace.allOutlines
      .filter(({ file }) => dirname(file) === folder)
      .flatMap(({ suites }) => suites.filter((suite) => suite.chain === chain))
      .flatMap(({ contractFiles }) => contractFiles);
  }

  private write(folder: string, packageName: string, text: string): void {
    const file = folderModule(this.typesFolder, folder, packageName);
    mkdirSync(this.typesFolder, { recursive: true });
    if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileAtomic.sync(file, text, { fsync: false });
  }
}
