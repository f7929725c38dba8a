// The code that a test runs: the crate's own contract, files of Wasm, and the mocks that it carries.
import { basename, resolve } from "node:path";
import type { CallReport, Report } from "../../../../protocol/report.js";
import { CONSTRUCTOR, type ContractSpec } from "../../spec/contract-spec.js";
import { STELLAR_ASSET_SPEC } from "../../spec/stellar-asset.js";
import { type Code, standInOf } from "../operations.js";
import { declarationOf, isImportable } from "./imports.js";
import { INDENT, wrapped } from "./layout.js";
import { forProtocol } from "./mock-code.js";
import type { RustScript } from "./script.js";
import type { TestSite } from "./site.js";
import { slashed } from "./test-module.js";
import { isIdentifier, rustString, type Typing } from "./values.js";

interface WasmModule extends Code {
  readonly name: string;
  isUsed: boolean;
  /** Whether the test imports its client or types, and not just its bytes. */
  isImported: boolean;
  /** The functions that it calls, if the spec is not imported. */
  readonly declarations: Set<string>;
}

/** What an asset has beyond SEP-41. The client that has these has had the others only since SDK 23. */
const ASSET_ADMIN_FUNCTIONS = /^(admin|set_admin|authorized|set_authorized|mint|clawback|trust)$/;

export class ContractCode {
  private readonly modules = new Map<string, WasmModule>();
  /** A crate must still compile its other tests where no Wasm has been built. */
  private readonly readsAtRunTime: boolean;

  /** @param code By hash. */
  constructor(
    private readonly report: Report,
    code: ReadonlyMap<string, Code>,
    private readonly site: TestSite,
    private readonly script: RustScript,
  ) {
    this.readsAtRunTime = site.module !== undefined || site.own !== undefined;
    for (const [hash, it] of code) {
      const name = script.identifiers.claim(`${basename(it.file, ".wasm")} wasm`);
      this.modules.set(hash, { ...it, name, isUsed: false, isImported: false, declarations: new Set() });
      // A factory is given the hash of what it deploys, and that changes with each build.
      script.substitutes.set(hash, () => `&hash_of(&env, ${this.wasm(hash)})`);
    }
  }

  /** The files that the test reads. */
  get usedFiles(): { readonly hash: string; readonly file: string }[] {
    return [...this.modules].flatMap(([hash, { file, isUsed }]) => (isUsed ? { hash, file } : []));
  }

  get sources(): string[] {
    return [...this.modules.values()].filter(({ isUsed }) => isUsed).map((module) => this.sourceOf(module));
  }

  hasFile(hash: string): boolean {
    return this.modules.has(hash);
  }

  specOf(hash: string): ContractSpec | undefined {
    return this.modules.get(hash)?.spec;
  }

  /** As a slice of bytes. */
  wasm(hash: string): string {
    const carried = standInOf(this.report, hash);
    if (carried) {
      const digits = wrapped(forProtocol(carried, this.site.sdk).toString("hex"));
      return `&hex(${this.script.constant("MOCK", "&str", `"\\\n     ${digits}"`)})`;
    }
    const module = this.modules.get(hash);
    if (module) module.isUsed = true;
    return this.readsAtRunTime ? `&built(${module?.name ?? ""}::FILE)` : `${module?.name ?? ""}::WASM`;
  }

  /** Undefined if the call has no typed client. */
  typingOf({ wasm, function: name }: Pick<CallReport, "wasm" | "function">): Typing | undefined {
    if (wasm === undefined) {
      const client = ASSET_ADMIN_FUNCTIONS.test(name) ? "StellarAssetClient" : "TokenClient";
      return { spec: STELLAR_ASSET_SPEC, client: `soroban_sdk::token::${client}`, module: "" };
    }
    const module = this.modules.get(wasm);
    if (!module) return undefined;
    const { spec } = module;
    const { own } = this.site;
    if (wasm === own?.hash) return isIdentifier(name) ? { spec, client: own.client, module: undefined } : undefined;
    if (!this.readsAtRunTime && isImportable(spec)) module.isImported = true;
    else {
      const entry = name === CONSTRUCTOR ? undefined : spec.functions.get(name);
      const declaration = entry && declarationOf(entry, this.site.sdk);
      if (declaration === undefined) return undefined;
      module.declarations.add(declaration);
    }
    module.isUsed = true;
    return { spec, client: `${module.name}::Client`, module: module.name };
  }

  private sourceOf({ name, file, isImported, declarations }: WasmModule): string {
    const path = slashed(this.site.folder, resolve(file));
    let item = `pub const WASM: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), ${rustString(`/${path}`)}));`;
    if (this.readsAtRunTime) item = `pub const FILE: &str = ${rustString(path)};`;
    else if (isImported) item = `soroban_sdk::contractimport!(file = ${rustString(path)});`;
    const client = [
      "",
      ...(this.readsAtRunTime
        ? []
        : ["// Its spec defines a name twice or not at all, which contractimport! cannot take."]),
      "use soroban_sdk::*;",
      '#[contractclient(name = "Client")]',
      "pub trait Methods {",
      ...[...declarations].map((declaration) => INDENT + declaration),
      "}",
    ];
    const items = [item, ...(declarations.size > 0 ? client : [])];
    return ["#[allow(dead_code)]", `mod ${name} {`, ...items.map((line) => line && INDENT + line), "}"].join("\n");
  }
}
