// What the user is told of a Rust test: how to run it, and what it needs.
import { basename, extname, relative } from "node:path";
import { displayPath } from "../../../../core/location.js";
import { commandLine } from "../../../../wording/command-line.js";
import type { ContractCode } from "./contract-code.js";
import { hasTestutils } from "./sdk.js";
import type { TestSite } from "./site.js";

export function runningNotes({ folder, sdk, crate, module }: TestSite, out: string): string[] {
  if (!crate) {
    const where = relative(".", folder) || "this folder";
    return [
      `Run it with cargo test, from a crate in ${where} that has soroban-sdk ${sdk} with the feature "testutils".`,
    ];
  }
  const only = module ? [module.name] : ["--test", basename(out, extname(out))];
  const where = relative(".", crate.root).replace(/^(\.\.[\\/]?)+$/, "");
  const notes = [
    `Run it${where && ` in ${where}`} with: ${commandLine(["cargo", "test", "-p", crate.package, ...only])}`,
  ];
  if (hasTestutils(crate.manifest)) return notes;
  const command = `cargo add -p ${crate.package} --dev soroban-sdk@${sdk} --features testutils`;
  return [
    ...notes,
    `${displayPath(crate.manifest)} must turn on soroban-sdk's feature "testutils" for tests: ${command}`,
  ];
}

/** On the code whose changes `cargo test` would not see by itself. */
export function wasmNote({ usedFiles }: ContractCode, { own, likelier, whyWasm }: TestSite): string | undefined {
  const names = usedFiles.map(({ file }) => basename(file)).join(", ");
  if (usedFiles.length === 0) return undefined;
  if (!own)
    return `It runs ${names}, so build ${usedFiles.length > 1 ? "them" : "that"} again after the fix${whyWasm ? `: ${whyWasm}` : ""}.`;
  if (likelier !== undefined)
    return `The bug shows in ${likelier}, which it loads as Wasm, so build that again after the fix. Leave out --out to put the test in that crate.`;
  const isMadeByFactory = usedFiles.some(({ hash }) => hash === own.hash);
  const made = isMadeByFactory ? " What another contract deploys runs the crate's code from the next call on." : "";
  return `It also loads ${names}. After a fix there, build the Wasm again.${made}`;
}
