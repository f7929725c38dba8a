// The node that a run uses: Squall's embedded one, or the user's.
import { Algod, Key, Ledger, MAINNET, serveAlgod, TESTNET } from "../../../chains/algorand/index.js";
import { type CheckContext, Inconclusive } from "../../../core/index.js";
import type { X402Settings } from "../options.js";
import { onSandboxPort } from "../sandbox-port.js";
import { ASSET_DECIMALS, ASSET_SUPPLY, Funder } from "./funder.js";

/** Circle's on TestNet, which a facilitator is likeliest to take. */
const TESTNET_USDC = 10_458_941n;
/** Past the ids of the assets that a facilitator is likely to know. */
const FIRST_COUNT = 10n ** 10n;
/** Late enough that a payment can have expired. */
const FIRST_ROUND = 2000n;
const ALGO = 1_000_000n;
/** AlgoKit's LocalNet takes this token, and so may a facilitator that insists on one. */
const ANY_TOKEN = "a".repeat(64);

const EXPLORERS: Readonly<Record<string, string>> = {
  [TESTNET.genesis.id]: "https://lora.algokit.io/testnet/transaction/",
  "dockernet-v1": "https://lora.algokit.io/localnet/transaction/",
};

export interface AlgorandNode {
  readonly url: string;
  readonly token: string;
  readonly funder: Funder;
  readonly usualAsset: bigint;
  /** What each of the facilitator's accounts is given for ordinary fees, in microAlgos. */
  readonly feeFunds: bigint;
  readonly explorer?: string;
  readonly gaps?: readonly string[];
}

/** It has TestNet's genesis, since a facilitator may know no other network but MainNet. */
export async function embeddedNode(context: CheckContext, settings: X402Settings): Promise<AlgorandNode> {
  const key = new Key();
  const usualAsset = BigInt(settings.asset ?? TESTNET_USDC);
  const ledger = new Ledger(TESTNET.genesis, FIRST_ROUND);
  const { state } = ledger;
  state.transactionCount = FIRST_COUNT;
  state.assets.set(usualAsset, {
    creator: key.address,
    total: ASSET_SUPPLY,
    decimals: ASSET_DECIMALS,
    unitName: "USDC",
  });
  state.accounts.set(key.address, { microAlgos: 10n ** 9n * ALGO, holdings: new Map([[usualAsset, ASSET_SUPPLY]]) });
  const server = await onSandboxPort(settings, (port) => serveAlgod(ledger, port));
  context.defer(() => server.close());
  const { url, gaps } = server;
  const funder = new Funder(new Algod(url, ANY_TOKEN, "1m"), TESTNET, key, ledger);
  return { url, token: ANY_TOKEN, funder, usualAsset, feeFunds: 100_000n * ALGO, gaps };
}

export async function realNode(context: CheckContext, settings: X402Settings, url: string): Promise<AlgorandNode> {
  const { SQUALL_ALGOD_KEY: secret = "", SQUALL_ALGOD_TOKEN: givenToken = "" } = process.env;
  const token = givenToken.trim();
  for (const it of [secret, token, new URL(url)]) context.secret(it);
  const key = Key.read(secret);
  if (!key) throw new Inconclusive("SQUALL_ALGOD_KEY is neither an account's 25 words nor its 64 bytes in base64");
  for (const it of [key.secret, key.mnemonic]) context.secret(it);
  const algod = new Algod(url, token, settings.timeout ?? "10s");
  const network = await algod.network();
  if (network === MAINNET)
    throw new Inconclusive(
      `${algod.title} is on MainNet, where the checks would spend real funds. Use LocalNet or TestNet.`,
    );
  const { amount, assets = [] } = await algod.account(key.address);
  if (amount === 0n)
    throw new Inconclusive(
      `${key.address}, whose key is in SQUALL_ALGOD_KEY, has no funds on ${network.genesis.id}, which ${algod.title} is on`,
    );
  if (settings.asset !== undefined && !assets.some(({ assetId }) => String(assetId) === settings.asset))
    throw new Inconclusive(`the funded account ${key.address} does not hold the asset ${settings.asset}`);
  const funder = new Funder(algod, network, key);
  context.defer(() => funder.closeAll());
  const usualAsset = settings.asset === undefined ? await funder.createAsset("SQUALL") : BigInt(settings.asset);
  return { url, token, funder, usualAsset, feeFunds: 3n * ALGO, explorer: EXPLORERS[network.genesis.id] };
}
