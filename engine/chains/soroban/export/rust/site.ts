// Where a test will be compiled: in which crate, with which soroban-sdk, and whether on that crate's own contract.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { displayPath } from "../../../../core/location.js";
import { foldersAbove } from "../../../../io/optional-reads.js";
import type { Finding, Report } from "../../../../protocol/report.js";
import { crateOfWasm, type LibraryCrate } from "../../cargo/contract-crates.js";
import { crateAt } from "../../cargo/crates.js";
import { Identifiers } from "../operations.js";
import { type ContractPaths, contractPathsOf, contractStructOf } from "./own-contract.js";
import { sdkVersionIn } from "./sdk.js";
import { type TestModule, testModuleOf } from "./test-module.js";

export interface OwnContract extends ContractPaths {
  /** That of its Wasm in the finding. */
  readonly hash: string;
}

export interface TestSite {
  /** The crate's folder, from which Cargo reads a Wasm file's path. */
  readonly folder: string;
  /** The major version of its soroban-sdk. */
  readonly sdk: number;
  /** The crate, if it builds one of the finding's contracts. */
  readonly crate?: LibraryCrate;
  /** Undefined for a file that Cargo compiles as a crate of its own. */
  readonly module?: TestModule;
  /** Its contract, if the test can name it. */
  readonly own?: OwnContract;
  /** The package in which the bug shows, if that is another. */
  readonly likelier?: string;
  /** If the test cannot name the contract, why not. */
  readonly whyWasm?: string;
}

interface BuiltCode {
  readonly hash: string;
  readonly crate: LibraryCrate;
}

/** The finding's files that crates build, the likeliest to have the bug first. */
function suspectsOf({ wasm, setup, addresses, contracts = [] }: Report, { log, reads }: Finding): BuiltCode[] {
  const calls = [
    ...log.steps.flatMap((step) => step.calls).toReversed(),
    ...reads.flatMap(({ call }) => call ?? []),
    ...setup.actions.flatMap((action) => (action.kind === "call" ? action.call : [])),
  ];
  const { kind, error } = log.steps.at(-1)?.outcome ?? {};
  const trapped = kind === "panic" ? error?.contract : undefined;
  const hashes = [
    calls.find(({ contract }) => trapped !== undefined && addresses[contract] === trapped)?.wasm,
    wasm.find(({ file }) => file === contracts.find(({ name }) => name === trapped)?.file)?.hash,
    ...calls.map((call) => call.wasm),
    ...wasm.map(({ hash }) => hash),
  ];
  return [...new Set(hashes)].flatMap((wanted) => {
    const code = wasm.find(({ hash }) => hash === wanted);
    const crate = code && crateOfWasm(resolve(code.file));
    return crate ? [{ hash: code.hash, crate }] : [];
  });
}

/** Beside the source of the contract that is likeliest to have the bug. Undefined if no crate builds any. */
export function usualRustFile(report: Report, finding: Finding): string | undefined {
  const [suspect] = suspectsOf(report, finding);
  if (!suspect) return undefined;
  const { subject, source } = finding.violation;
  const name = new Identifiers("").claim(`test ${subject?.split(".").at(-1) ?? ""} ${source}`);
  const folder = dirname(contractStructOf(suspect.crate)?.file ?? suspect.crate.entry);
  return displayPath(join(folder, `${name}.rs`));
}

function crateFolderOf(out: string): string {
  const folder = dirname(out);
  if (/^(tests|src)$/.test(basename(folder)) && !existsSync(join(folder, "Cargo.toml"))) return dirname(folder);
  return foldersAbove(folder).find((it) => existsSync(join(it, "Cargo.toml"))) ?? folder;
}

/** @param needsWasm Why the finding shows only on a contract's Wasm, if it does. */
export function siteOf(
  report: Report,
  finding: Finding,
  file: string,
  needsWasm: (hash: string) => string | undefined,
): TestSite {
  const out = resolve(file);
  const nearest = crateFolderOf(out);
  const isPackage = crateAt(join(nearest, "Cargo.toml")) !== undefined;
  // A file that lies in a workspace and in none of its packages can be a module of any.
  const suspects = suspectsOf(report, finding);
  const suspect = suspects.find(({ crate }) => nearest === (isPackage ? dirname(crate.manifest) : crate.root));
  if (!suspect) return { folder: nearest, sdk: sdkVersionIn(nearest) };

  const { hash, crate } = suspect;
  const folder = dirname(crate.manifest);
  const likelier = suspect === suspects[0] ? undefined : suspects[0]?.crate.package;
  const struct = contractStructOf(crate);
  // A module of the file that declares the struct can name it, however private it is.
  const module = testModuleOf(crate, struct?.file ?? crate.entry, out);
  const site = { folder, sdk: sdkVersionIn(folder), crate, module, likelier };
  const paths = struct && contractPathsOf(crate, struct, module !== undefined);
  const whyWasm =
    needsWasm(hash) ??
    (struct ? undefined : "the crate has no one #[contract] type that a test could name") ??
    (paths ? undefined : "a file there cannot import the crate's contract type. Leave out --out, and the test can");
  return { ...site, own: paths && !whyWasm ? { ...paths, hash } : undefined, whyWasm };
}
