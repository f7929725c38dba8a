// Solidity bridges with no suite: which they are, and the suite that runs them.
import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { loadEvmBridges } from "../../chains/registry.js";
import { EMPTY_PLAN } from "../../contract/set-up-plan.js";
import type { ContractsTarget, GeneratedTarget, SnapshotTarget, Target } from "../../contract/target.js";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { isEvmCode } from "../../protocol/file-names.js";
import { walk } from "../walk.js";
import { wasmFilesIn } from "../wasm-folder.js";
import { readHints } from "./hints-file.js";
import { orderFunctionsOf } from "./order-functions.js";

/** More are mostly one bridge's variants for many chains, and each takes seconds. */
const MOST_BRIDGES = 6;

export const isEvmAddress = (text: string): boolean => /^0x[\da-f]{40}$/i.test(text);

export const isEvmBridge = (target: Target): boolean =>
  target.kind !== "suite" && target.pack !== undefined && (target.kind === "snapshot" || isEvmCode(target.file));

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Whether a path stands for Solidity. Wasm that lies in a folder comes first. */
export const isEvmInput = (path: string): boolean =>
  isFolder(path)
    ? wasmFilesIn(path).length === 0 && walk([path], (name) => /\.sol$/i.test(name)).files.length > 0
    : isEvmCode(path);

/** Reads `Bridge.sol:Name`. */
function split(path: string): { readonly file: string; readonly contract: string | undefined } {
  const [, file = path, contract] = /^(.+):([\w$]+)$/s.exec(path) ?? [];
  if (!existsSync(file)) throw new SuiteError(`${file} does not exist`, null);
  if (!isFolder(file) && !isEvmCode(file))
    throw new SuiteError(
      `${file} is no Solidity file, artifact or ABI, and a bridge's files must all be of one chain`,
      null,
    );
  return { file: resolve(file), contract };
}

const spelled = ({ file, contract }: Pick<ContractsTarget, "file" | "contract">): string =>
  contract === undefined ? file : `${file}:${contract}`;

/** Those that take an order. With none, the first contract stands for the rest, and its run says what came nearest. */
async function bridgesAt(path: string): Promise<Pick<ContractsTarget, "file" | "contract">[]> {
  const all = (await loadEvmBridges()).interfacesAt(path);
  const isNamesake = ({ file, name }: (typeof all)[number]): boolean => basename(file).replace(/\..*/, "") === name;
  const bridges = all.filter(({ shape }) => orderFunctionsOf(shape).length > 0);
  const chosen = (bridges.length > 0 ? bridges : all.slice(0, 1)).map((it) => ({
    file: it.file,
    contract: isNamesake(it) ? undefined : it.name,
  }));
  const place = displayPath(path) || "this folder";
  if (chosen.length === 0) throw new SuiteError(`${place} has no contract to deploy`, null);
  if (chosen.length <= MOST_BRIDGES) return chosen;
  const list = chosen.map((it) => `\n  ${displayPath(spelled(it))}`).join("");
  throw new SuiteError(`${place} has ${chosen.length} contracts that take an order. Name one:${list}`, null);
}

/** @param paths The bridge or its project, and then the contracts that it needs. */
export async function evmBridgeTargets(
  paths: readonly string[],
  hints?: ContractsTarget["hints"],
): Promise<ContractsTarget[]> {
  const [main, ...rest] = paths.map(split);
  if (!main) return [];
  const isToChoose =
    isFolder(main.file) || (main.contract === undefined && (await loadEvmBridges()).hasSeveralContracts(main.file));
  const chosen = isToChoose ? await bridgesAt(main.file) : [main];
  return chosen.map((it) => ({
    kind: "contracts",
    ...it,
    others: rest.map(spelled),
    pack: "intents",
    hints,
    plan: EMPTY_PLAN,
  }));
}

/** @param cache One that was named in place of a URL. */
export function evmForkTarget(
  cache: string | undefined,
  [address = "", ...more]: readonly string[],
  paths: readonly string[],
): SnapshotTarget {
  const [source, ...others] = paths.map(split);
  if (more.length > 0 || others.length > 0)
    throw new SuiteError("on the EVM, --fork takes one --contract and one file. All else is the network's.", null);
  if (!source || isFolder(source.file))
    throw new SuiteError(
      `give the contract's source or ABI too: squall intents Bridge.sol --fork URL --contract ${address}`,
      null,
    );
  const contract = address.toLowerCase();
  const file = resolve(cache ?? `${basename(source.file).replace(/\..*/, "")}.${contract.slice(2, 10)}.fork.json`);
  const named = { others: [source.file], contract: source.contract };
  return { kind: "snapshot", file, isFork: true, contracts: [contract], ...named, pack: "intents", plan: EMPTY_PLAN };
}

/** @param keptPathOf For a suite that the user is to keep: how it is to spell a path. */
export async function evmBridgeSource(target: GeneratedTarget, keptPathOf?: (path: string) => string): Promise<string> {
  return (await loadEvmBridges()).bridgeSuiteOf(target, target.hints ?? readHints(target.file), keptPathOf);
}
