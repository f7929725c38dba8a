// The suite that `squall intents` runs on Solidity, and `squall init --intents` writes.
import { basename } from "node:path";
import type { ContractInterface } from "../../contract/interface.js";
import type { GeneratedTarget, Hints } from "../../contract/target.js";
import { ContractAbi } from "./abi/contract-abi.js";
import { isSolidityFile } from "./artifacts/contract-path.js";
import { readText } from "./artifacts/read-text.js";
import { outlineOfSource } from "./artifacts/source-outline.js";
import { contractsAt } from "./artifacts/project-contracts.js";
import { interfaceOfAbi } from "./port/evm-interface.js";

export interface ListedInterface {
  readonly file: string;
  readonly name: string;
  readonly shape: ContractInterface;
}

/** Of a project's folder or a source file. */
export const interfacesAt = (path: string): ListedInterface[] =>
  contractsAt(path).map((it) => ({
    file: it.file,
    name: it.name,
    shape: interfaceOfAbi(new ContractAbi(it.name, it)),
  }));

export const hasSeveralContracts = (path: string): boolean =>
  isSolidityFile(path) &&
  [...outlineOfSource(readText(path)).contracts.values()].filter((it) => it === "contract").length > 1;

const sourcesOf = (target: GeneratedTarget): readonly string[] =>
  target.kind === "contracts" ? [target.file, ...target.others] : target.others;

export const bridgeNameOf = (target: GeneratedTarget): string =>
  target.contract ?? basename(sourcesOf(target)[0] ?? "").replace(/\..*/, "");

/** @param keptPathOf For a suite that the user is to keep: how it is to spell a path. */
export function bridgeSuiteOf(target: GeneratedTarget, hints: Hints, keptPathOf?: (path: string) => string): string {
  const pathOf = keptPathOf ?? ((path: string): string => path);
  const [main = "", ...others] = sourcesOf(target).map(pathOf);
  const isFork = target.kind === "snapshot";
  const terms = Object.entries({
    source: target.contract === undefined ? main : `${main}:${target.contract}`,
    others: others.length > 0 ? others : undefined,
    at: isFork ? target.contracts[0] : undefined,
  }).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${JSON.stringify(value)}`));
  const rpc = keptPathOf ? ", rpc: process.env.RPC_URL" : "";
  const body = [
    "// Some bridges are over Ethereum's limit on code.",
    'context.configure({ cases: 128, overLimit: "reject", limits: { codeBytes: 200_000, gas: 60_000_000 } });',
    ...(isFork ? [`context.world.fork({ cache: ${JSON.stringify(pathOf(target.file))}${rpc} });`] : []),
    "",
    "intents(context, {",
    `  ...setUpBridge(context, { ${terms.join(", ")} }),`,
    ...(Object.keys(hints).length > 0 ? [`  hints: ${JSON.stringify(hints)},`] : []),
    '  // functions: { settle: "settlement", sweep: "ignore" },',
    '  // fields: { "order.tag": "uniqueness" },',
    '  // accept: ["deposit.deposit_expired"],',
    "});",
  ];
  return [
    'import { suite } from "squall-fuzz/evm";',
    'import { intents, setUpBridge } from "squall-fuzz/packs";',
    "",
    `suite(${JSON.stringify(bridgeNameOf(target))}, (context) => {`,
    ...body.map((line) => line && `  ${line}`),
    "});",
    "",
  ].join("\n");
}
