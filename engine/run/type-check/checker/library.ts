// The declarations that a suite is checked against: JavaScript's, fast-check's and Squall's. The user's own are never read.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type ts from "typescript";
import { parse } from "./syntax.js";

/** Files that are on no disk have paths under this. */
export const VIRTUAL = "/<squall>/";
const JAVASCRIPT = `${VIRTUAL}javascript/`;

export const PACKAGES: ReadonlyMap<string, string> = new Map([
  ["squall-fuzz", `${VIRTUAL}engine/index.d.ts`],
  ["squall-fuzz/core", `${VIRTUAL}engine/core/index.d.ts`],
  ["squall-fuzz/packs", `${VIRTUAL}engine/packs/index.d.ts`],
  ["squall-fuzz/evm", `${VIRTUAL}engine/chains/evm/index.d.ts`],
  ["fast-check", `${VIRTUAL}fast-check.d.ts`],
]);

/** Where the check knows more than the published types say: a declaration, a member of it, and that member's type. */
const REFINEMENTS = [
  ["core/suite/log", "interface LoggedStep", "handler", '$Text<"handler">'],
  ["core/suite/log", "interface LoggedStep", "args", "$StepArgs"],
  ["core/suite/log", "type Outcome", "value", "$StepValue"],
  ["core/chain/call", "interface ContractEvent", "name", '$Text<"event">'],
  ["core/chain/call", "interface ContractEvent", "contract", '$Text<"address">'],
  ["core/chain/call", "interface ContractEvent", "fields", "$AnyEventFields"],
  ["core/chain/call", "interface Authorization", "signer", '$Text<"address">'],
  ["core/chain/call", "interface Call", "contract", '$Text<"address">'],
  ["core/chain/call", "interface Call", "function", '$Text<"function">'],
  ["core/errors", "interface CallError", "name", '$Text<"error">'],
  ["core/errors", "interface CallError", "function", '$Text<"function">'],
  ["chains/soroban/auth/actor", "interface Account", "name", '$Text<"actor">'],
  ["chains/soroban/auth/actor", "interface Account", "address", '$Text<"address">'],
  ["chains/evm/actor", "interface Account", "name", '$Text<"actor">'],
  ["chains/evm/actor", "interface Account", "address", '$Text<"address">'],
] as const;

/** A result may be a Buffer, and that is all that the check needs of Node's types, which are slow to read. */
function nodeDeclarations(): string {
  const methods = Object.keys(Buffer.prototype as object).filter((name) => !(name in Uint8Array.prototype));
  return `interface Buffer extends Uint8Array { ${methods.map((name) => `${name}: any;`).join(" ")} toString(...args: any[]): string }
declare var Buffer: Record<"from" | "alloc" | "concat", (...args: any[]) => Buffer> & { isBuffer(it: any): it is Buffer } & Record<string, any>;`;
}

export class Library {
  private readonly texts: Map<string, string>;
  /** Suites that are checked in one process share these. */
  private readonly parsed = new Map<string, ts.SourceFile>();

  /** @param folder Where the build wrote declarations.json. */
  constructor(folder: string) {
    const files = JSON.parse(readFileSync(join(folder, "declarations.json"), "utf8")) as Record<string, string>;
    this.texts = new Map(Object.entries(files).map(([name, text]) => [VIRTUAL + name, text]));
    this.texts.set(`${JAVASCRIPT}node.d.ts`, nodeDeclarations());
    for (const [module, owner, member, type] of REFINEMENTS)
      this.refine(module, new RegExp(`(\\b${owner}\\b[^]*?readonly ${member}: )[^;]+`), type);
    this.refine("core/chain/participant", /(function addressOf\(.*\): )string/, '$Text<"address">');
    for (const chain of ["soroban", "evm"])
      this.refine(`chains/${chain}/client`, /(type UntypedMethods = )/, "$KnownMethods & ");
  }

  /** The files that declare what needs no import. */
  get globals(): string[] {
    return [...this.texts.keys()].filter((path) => path.startsWith(JAVASCRIPT));
  }

  has(path: string): boolean {
    return this.texts.has(path);
  }

  file(path: string): ts.SourceFile | undefined {
    const text = this.texts.get(path);
    if (text !== undefined && !this.parsed.has(path)) this.parsed.set(path, parse(path, text));
    return this.parsed.get(path);
  }

  /** Keeps the pattern's group, and puts `type` in place of the rest. */
  private refine(module: string, pattern: RegExp, type: string): void {
    const path = `${VIRTUAL}engine/${module}.d.ts`;
    const text = this.texts.get(path) ?? "";
    if (!pattern.test(text)) throw new Error(`Squall's declarations have no ${pattern.source}`);
    this.texts.set(
      path,
      text.replace(pattern, (_, kept: string) => kept + type),
    );
  }
}

export const isUsers = (node: ts.Node): boolean => !node.getSourceFile().fileName.startsWith(VIRTUAL);
export const isSqualls = (node: ts.Node): boolean => node.getSourceFile().fileName.startsWith(`${VIRTUAL}engine/`);
export const isJavaScripts = (node: ts.Node): boolean => node.getSourceFile().fileName.startsWith(JAVASCRIPT);
