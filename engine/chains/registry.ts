// What the runner may know of the chains before a suite has chosen one. It is the only way from run/ to a chain.
import { createRequire } from "node:module";
import type { BuildControls, CodeBuilder } from "../contract/code-builder.js";
import type { ChainOptions } from "../contract/overrides.js";
import type { Scaffolder } from "../contract/scaffolder.js";
import { CargoBuilder } from "./soroban/cargo/workspace/builder.js";
import { networkOptionFields, type NetworkOptions } from "./soroban/network.js";
import type { ChainTools, Exporter, RemoteState } from "../contract/chain-tools.js";
import { packagePath } from "../package/info.js";
import type { ForkSource } from "../protocol/fork.js";
import { sorobanTools } from "./soroban/tools.js";

/** A report that names no chain is Soroban's. */
const DEFAULT_CHAIN = "soroban";

/** Only a command that exports pays for the EVM's code. */
const foundryExporter: Exporter = (...args) => {
  const loaded = createRequire(import.meta.url)(packagePath("dist/lib/evm-export.js")) as { foundryTest: Exporter };
  return loaded.foundryTest(...args);
};

const TOOLS = new Map<string, ChainTools>([
  ["soroban", sorobanTools],
  // A stale artifact is refused when it is read, and a key looks like any hash.
  ["evm", { title: "the EVM", exporters: new Map([[".sol", foundryExporter]]) }],
]);

export const toolsOf = (chain = DEFAULT_CHAIN): ChainTools => TOOLS.get(chain) ?? { title: chain };

export const allChainTools = (): ChainTools[] => [...TOOLS.values()];

export const openFork = async (source: ForkSource, closing: AbortSignal): Promise<RemoteState> =>
  source.chain === "evm"
    ? new (await import("./evm/fork/fork.js")).EvmFork(source, closing)
    : new (await import("./soroban/fork/fork.js")).Fork(source, closing);

/** On the EVM only a bridge can be run with no suite. Its suite works out its own set-up, and so it has no plan. */
export const loadEvmBridges = (): Promise<typeof import("./evm/bridge-suite.js")> => import("./evm/bridge-suite.js");

/** For Soroban's contracts, whose set-up is learned as a plan. */
export const loadScaffolder = async (): Promise<Scaffolder> =>
  (await import("./soroban/scaffold/scaffolder.js")).sorobanScaffolder;

/** Only Soroban's contracts are built from source. The EVM compiles its own as a suite reads them. */
export const openBuilder = (controls: BuildControls): CodeBuilder => new CargoBuilder(controls);

export { isSourceFile, sourceIn, sourceRootOf } from "./soroban/cargo/workspace/source-paths.js";

export { rpcHeaders, rpcUrl } from "../io/server-options.js";

/** The address of a contract in a snapshot or on a fork. */
export {
  contractOption as snapshotContract,
  NO_CONTRACT as NO_SNAPSHOT_CONTRACT,
  shortNameOf,
} from "./soroban/address.js";

/** The chains' own options that a run, or a repro's `with` line, may override. */
export type ChainFlags = Pick<NetworkOptions, "auth" | "credentials" | "ttl">;

export const chainFlagFields = {
  auth: networkOptionFields.auth,
  credentials: networkOptionFields.credentials,
  ttl: networkOptionFields.ttl,
};

/** Gathers the chains' options under `chain`, which only a driver looks into. */
export function withChainApart<Flags extends ChainFlags>(
  flags: Flags,
): Omit<Flags, keyof ChainFlags> & { chain: ChainOptions } {
  const { auth, credentials, ttl, ...rest } = flags;
  return { ...rest, chain: { auth, credentials, ttl } };
}
