// The ledger's state in the shapes of algod's REST interface.
import { type Encodable, modelsv2 } from "algosdk";
import type { Evaluated, Ledger } from "../ledger/ledger.js";
import { Rejection } from "../ledger/refusals.js";
import { type Asset, minBalanceOf } from "../ledger/state.js";
import { MIN_FEE } from "../protocol.js";

const CONSENSUS = "squall";

export const status = ({ lastRound }: Ledger): Encodable =>
  new modelsv2.NodeStatusResponse({
    catchupTime: 0,
    lastRound,
    lastVersion: CONSENSUS,
    nextVersion: CONSENSUS,
    nextVersionRound: lastRound + 1n,
    nextVersionSupported: true,
    stoppedAtUnsupportedRound: false,
    timeSinceLastRound: 0,
  });

export const parameters = ({ genesis, lastRound }: Ledger): Encodable =>
  new modelsv2.TransactionParametersResponse({
    consensusVersion: CONSENSUS,
    fee: 0,
    genesisHash: genesis.hash,
    genesisId: genesis.id,
    lastRound,
    minFee: MIN_FEE,
  });

export const versions = ({ genesis }: Ledger): Encodable =>
  new modelsv2.Version({
    build: new modelsv2.BuildVersion({
      branch: "",
      buildNumber: 0,
      channel: CONSENSUS,
      commitHash: "",
      major: 0,
      minor: 0,
    }),
    genesisHashB64: genesis.hash,
    genesisId: genesis.id,
    versions: ["v2"],
  });

export const asset = (index: bigint, parameters: Asset): modelsv2.Asset =>
  new modelsv2.Asset({ index, params: new modelsv2.AssetParams(parameters) });

const holding = (assetId: bigint, amount: bigint): modelsv2.AssetHolding =>
  new modelsv2.AssetHolding({ assetId, amount, isFrozen: false });

export function account({ state, lastRound }: Ledger, address: string): Encodable {
  const held = state.account(address);
  const createdAssets = [...held.holdings.keys()].flatMap((id) => {
    const parameters = state.asset(id);
    return parameters?.creator === address ? [asset(id, parameters)] : [];
  });
  return new modelsv2.Account({
    address,
    amount: held.microAlgos,
    amountWithoutPendingRewards: held.microAlgos,
    minBalance: minBalanceOf(held),
    pendingRewards: 0,
    rewards: 0,
    round: lastRound,
    status: "Offline",
    authAddr: held.signer,
    assets: [...held.holdings].map(([id, amount]) => holding(id, amount)),
    createdAssets,
    totalAppsOptedIn: 0,
    totalAssetsOptedIn: held.holdings.size,
    totalCreatedApps: 0,
    totalCreatedAssets: createdAssets.length,
  });
}

export const accountAsset = ({ lastRound }: Ledger, id: bigint, amount: bigint): Encodable =>
  new modelsv2.AccountAssetResponse({ round: lastRound, assetHolding: holding(id, amount) });

export const transaction = ({ signed, ...effects }: Evaluated, round?: bigint): modelsv2.PendingTransactionResponse =>
  new modelsv2.PendingTransactionResponse({ ...effects, txn: signed, poolError: "", confirmedRound: round });

/** A fault of one transaction is the simulation's result, and one of the whole group is the request's error. */
export function simulation(ledger: Ledger, request: modelsv2.SimulateRequest): Encodable {
  const { txnGroups, allowEmptySignatures, fixSigners } = request;
  const [group] = txnGroups;
  if (!group || txnGroups.length > 1) throw new Rejection(`expected 1 transaction group, got ${txnGroups.length}`);
  let evaluated: Evaluated[] = group.txns.map((signed) => ({ signed }));
  let failure = {};
  try {
    evaluated = ledger.simulate(group.txns, { allowEmptySignatures, fixSigners });
  } catch (thrown) {
    if (!(thrown instanceof Rejection) || thrown.index === undefined) throw thrown;
    const id = group.txns[thrown.index]?.txn.txID() ?? "";
    failure = { failedAt: [thrown.index], failureMessage: `transaction ${id}: ${thrown.message}` };
  }
  const txnResults = evaluated.map(
    (it) => new modelsv2.SimulateTransactionResult({ txnResult: transaction(it), fixedSigner: it.fixedSigner }),
  );
  return new modelsv2.SimulateResponse({
    version: 2,
    lastRound: ledger.lastRound,
    txnGroups: [new modelsv2.SimulateTransactionGroupResult({ txnResults, ...failure })],
  });
}
