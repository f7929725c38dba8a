// Makes a node ready for a facilitator, and then learns from /supported how to pay it.
import { isValidAddress } from "algosdk";
import { Key, MOST_IN_GROUP, TESTNET } from "../../../chains/algorand/index.js";
import { type CheckContext, Inconclusive } from "../../../core/index.js";
import type { X402Settings } from "../options.js";
import type { PaymentLedger } from "../universal/adapter.js";
import type { Supported } from "../universal/facilitator.js";
import { AlgorandAdapter } from "./adapter.js";
import type { Funder } from "./funder.js";
import { embeddedNode, realNode } from "./node.js";
import { Sponsors } from "./sponsors.js";

/** One Algo, which is 500 times the fee of a payment. */
const INFLATED_FEE = 1_000_000n;
const ANY_NETWORK = "algorand:*";

/** A private network may go by TestNet's name, as some facilitators know no other. So may one by its whole hash. */
function kindOf({ kinds }: Supported, { network, algod }: Funder): Supported["kinds"][number] {
  const { name, title, genesis } = network;
  const names = [name, `algorand:${genesis.hash}`, ANY_NETWORK];
  if (title === undefined) names.push(TESTNET.name, `algorand:${TESTNET.genesis.hash}`);
  const exact = kinds.filter(({ scheme }) => scheme === "exact");
  const [kind] = names.flatMap((wanted) => exact.filter((it) => it.network === wanted));
  if (kind) return kind.network === ANY_NETWORK ? { ...kind, network: name } : kind;
  const listed = exact.map((it) => it.network).join(", ") || "no network";
  throw new Inconclusive(
    `${algod.title} is on ${title ?? genesis.id} (${name}), and /supported lists the exact scheme on ${listed}`,
  );
}

function accountsOf({ signers }: Supported, { network, extra }: Supported["kinds"][number]): string[] {
  const listed = [extra.feePayer, ...(signers[network] ?? []), ...(signers[ANY_NETWORK] ?? [])];
  return listed.filter((it): it is string => typeof it === "string" && isValidAddress(it));
}

export async function openLedger(
  context: CheckContext,
  settings: X402Settings,
): Promise<PaymentLedger<AlgorandAdapter>> {
  const mistyped = settings.accounts.find((it) => !isValidAddress(it));
  if (mistyped !== undefined) throw new Inconclusive(`the account ${mistyped} has a wrong checksum`);
  const node = await (settings.algod === undefined
    ? embeddedNode(context, settings)
    : realNode(context, settings, settings.algod));
  const { funder, usualAsset, explorer, gaps } = node;
  const assets = [usualAsset, await funder.createAsset("OTHER"), await funder.createAsset("THIRD")] as const;
  const [stranger = ""] = await funder.open([{ holdings: assets.map((id) => [id, 0n]) }]);
  const maxFee = BigInt(settings.maxFee ?? 0);
  const feeFunds = node.feeFunds + maxFee * BigInt(MOST_IN_GROUP);
  const key = new Key();
  for (const secret of [key.secret, key.mnemonic]) context.secret(secret);
  if (settings.command !== undefined) await funder.open([{ microAlgos: feeFunds }], [key]);
  return {
    env: {
      SQUALL_ALGOD_URL: node.url,
      SQUALL_ALGOD_TOKEN: node.token,
      // The command has the run's own variables too, and must not have this one.
      SQUALL_ALGOD_KEY: "",
      SQUALL_FACILITATOR_SECRET: key.secret,
      SQUALL_FACILITATOR_MNEMONIC: key.mnemonic,
      SQUALL_ASSET: String(usualAsset),
    },
    async connect(supported) {
      const kind = kindOf(supported, funder);
      const accounts = new Set([...accountsOf(supported, kind), ...settings.accounts]);
      if (accounts.has(funder.address))
        throw new Inconclusive(
          "SQUALL_ALGOD_KEY is the facilitator's own key. The checks need another account to pay from.",
        );
      const sponsors = new Sponsors(funder);
      for (const address of accounts) await sponsors.add(address, feeFunds);
      const { network, extra } = kind;
      const feePayer = [...accounts].find((it) => it === extra.feePayer);
      if (extra.feePayer && feePayer === undefined)
        throw new Inconclusive(`/supported gives a feePayer that is no address: ${JSON.stringify(extra.feePayer)}`);
      const inflatedFee = maxFee < INFLATED_FEE ? INFLATED_FEE : maxFee + 1n;
      const terms = { network, assets, stranger, feePayer, inflatedFee, explorer, gaps };
      const adapter = new AlgorandAdapter(funder, sponsors, terms);
      if (settings.algod !== undefined) context.defer(() => adapter.restoreAll());
      const advice = `It must use ${funder.algod.title} for ${network}, and take the asset ${usualAsset}.`;
      return { adapter, advice };
    },
  };
}
