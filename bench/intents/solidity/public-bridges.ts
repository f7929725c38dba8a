// Bridges that others wrote, with what each of their functions is. Every label here is model-labelled.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ROOT } from "../../figures.js";
import type { Labels } from "./catalogue.js";

export interface PublicBridge extends Labels {
  readonly name: string;
  /** For `squall intents`. */
  readonly paths: readonly string[];
}

const FOLDER = join(ROOT, "build", "public-bridges");

/** Its files alone, with none of its dependencies. Its licence lets it lie only among what is built. */
function unpacked(name: string, version: string): string {
  const folder = join(FOLDER, "node_modules", name);
  if (existsSync(folder)) return folder;
  const download = join(FOLDER, "download");
  rmSync(download, { recursive: true, force: true });
  for (const made of [download, dirname(folder)]) mkdirSync(made, { recursive: true });
  const packed = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", `${name}@${version}`], {
    cwd: download,
    encoding: "utf8",
  });
  execFileSync("tar", ["-xzf", packed.trim()], { cwd: download });
  renameSync(join(download, "package"), folder);
  return folder;
}

/** The package has the ABI and the code as JavaScript, and no source. */
function portalArtifact(): string {
  const module = join(unpacked("@eco-foundation/routes-ts", "3.2.20"), "dist/abi/contracts/Portal.js");
  const { PortalAbi, PortalBytecode, PortalDeployedBytecode } = createRequire(import.meta.url)(module) as Record<
    string,
    unknown
  >;
  const file = join(FOLDER, "Portal.json");
  writeFileSync(
    file,
    JSON.stringify({ abi: PortalAbi, bytecode: PortalBytecode, deployedBytecode: PortalDeployedBytecode }),
  );
  return file;
}

/** Those that their makers publish on npm. */
export function packagedBridges(): PublicBridge[] {
  const across = join(unpacked("@across-protocol/contracts", "4.1.12"), "artifacts/contracts");
  const pool = join(across, "Ethereum_SpokePool.sol/Ethereum_SpokePool.json");
  return [
    {
      name: "Across SpokePool",
      paths: [pool],
      order: "V3RelayData",
      deposits: [
        "deposit",
        "depositDeprecated_5947912356",
        "depositFor",
        "depositNow",
        "depositV3",
        "depositV3Now",
        "unsafeDeposit",
      ],
      fills: ["fill", "fillRelay", "fillRelayWithUpdatedDeposit", "fillV3Relay", "executeSlowRelayLeaf"],
    },
    {
      name: "Across origin settler",
      paths: [join(across, "erc7683/AcrossOriginSettler.sol/AcrossOriginSettler.json"), pool],
      order: "AcrossOrderData",
      deposits: ["open", "openFor"],
      fills: [],
    },
    {
      name: "eco Portal",
      paths: [portalArtifact()],
      order: "Intent",
      deposits: [
        "fund",
        "fundFor",
        "open",
        "openFor",
        "publishAndFund/2",
        "publishAndFund/4",
        "publishAndFundFor/4",
        "publishAndFundFor/6",
      ],
      fills: ["fill", "fulfill", "fulfillAndProve"],
    },
  ];
}

/** Each path is in a folder of checkouts, which are named as their repositories are and have their dependencies. */
const IN_REPOSITORIES: readonly PublicBridge[] = [
  {
    name: "Aori, 1c70cd2",
    paths: ["aori/contracts/Aori.sol"],
    order: "Order",
    deposits: ["deposit/2", "deposit/3", "depositNative"],
    fills: ["fill/1", "fill/2"],
  },
  {
    name: "deBridge DlnSource, d54e94f",
    paths: ["dln-contracts/contracts/DLN/DlnSource.sol"],
    order: "OrderCreation",
    deposits: ["createOrder", "createSaltedOrder"],
    fills: [],
  },
  {
    name: "deBridge DlnDestination, d54e94f",
    paths: ["dln-contracts/contracts/DLN/DlnDestination.sol"],
    order: "Order",
    deposits: [],
    fills: ["fulfillOrder/5", "fulfillOrder/6"],
  },
  {
    name: "Hyperlane7683, 62a181f",
    paths: ["intents-framework/solidity/src/Hyperlane7683.sol"],
    order: "OrderData",
    deposits: ["open", "openFor"],
    fills: ["fill"],
  },
  {
    name: "M0 OrderBook, 746bed4",
    paths: ["liquidity-delivery/evm/src/OrderBook.sol"],
    order: "OrderData",
    deposits: [
      "openOrder",
      "openOrderFor",
      "openOrderForWithPermit/4",
      "openOrderForWithPermit/6",
      "openOrderWithPermit/3",
      "openOrderWithPermit/5",
    ],
    fills: ["fillOrder/3", "fillOrder/4", "fillOrder/5"],
  },
  {
    name: "Mayan Swift, feecf4d",
    paths: ["swap-bridge/src/MayanSwift.sol"],
    order: "OrderParams",
    deposits: ["createOrderWithEth", "createOrderWithSig", "createOrderWithToken"],
    fills: ["fulfillOrder", "fulfillSimple"],
  },
  {
    name: "OIF input escrow, 5323b1b",
    paths: ["oif-contracts/src/input/escrow/InputSettlerEscrow.sol"],
    order: "StandardOrder",
    deposits: ["open", "openFor"],
    fills: [],
  },
  {
    name: "OIF output settler, 5323b1b",
    paths: ["oif-contracts/src/output/simple/OutputSettlerSimple.sol"],
    order: "MandateOutput",
    deposits: [],
    fills: ["fill", "fillOrderOutputs"],
  },
];

/** Those that the folder has. */
export const checkedOutBridges = (folder: string): PublicBridge[] =>
  IN_REPOSITORIES.map((it) => ({ ...it, paths: it.paths.map((path) => join(folder, path)) })).filter(({ paths }) =>
    paths.every(existsSync),
  );
