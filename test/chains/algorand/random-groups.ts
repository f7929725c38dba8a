// Seeded groups among a few accounts. Most of a group is made to fit the ledger, so that many are accepted.
import { createHash } from "node:crypto";
import {
  Address,
  computeGroupID,
  decodeSignedTransaction,
  multisigAddress,
  SignedTransaction,
  Transaction,
  TransactionType,
} from "algosdk";
import { Key, Ledger } from "../../../engine/chains/algorand/index.js";
import { minBalanceOf, type State } from "../../../engine/chains/algorand/ledger/state.js";
import { randomFrom } from "../../../engine/core/values/random.js";

/** algojig's are fixed, and so is its round. */
export const GENESIS = { id: "algojig", hash: "mwEI4/JRLTYf2QF6nAeKYOONUsVE6TxX69g5qbnfd0A=" };
const ROUND = 2;
const ASSETS = [10n, 11n];
const SUPPLY = 1000n;

const keys = [1, 2, 3, 4, 5].map((it) => new Key(createHash("sha256").update(String(it)).digest()));
const MULTISIG = { version: 1, threshold: 2, addrs: keys.slice(0, 3).map(({ address }) => address) };
const shared = multisigAddress(MULTISIG).toString();
export const ADDRESSES = [...keys.map(({ address }) => address), shared];

export class Dice {
  private readonly random;

  constructor(seed: number) {
    this.random = randomFrom(seed);
  }

  upTo = (most: number) => this.random.nextInt(0, most);
  oneIn = (count: number) => this.upTo(count - 1) === 0;
  pick = <T>(items: readonly T[]) => items[this.upTo(items.length - 1)];
  /** The usual value, or now and then one of the others. */
  mostly = <T>(usual: T, odds: number, ...others: T[]) => (this.oneIn(odds) ? this.pick(others) : usual);
}

/** The first account made both assets, and the fifth has never been funded. */
export function randomLedger(dice: Dice) {
  const ledger = new Ledger(GENESIS, BigInt(ROUND - 1));
  const { state } = ledger;
  const [creator] = ADDRESSES;
  // algojig counts from one past the highest asset.
  state.transactionCount = 12n;
  for (const id of ASSETS) {
    let left = SUPPLY;
    for (const address of [...ADDRESSES.slice(1, 4), shared].filter(() => !dice.oneIn(3))) {
      const amount = id === 11n && !dice.oneIn(4) ? 0n : BigInt(dice.pick([0, 5, 100]));
      state.setHolding(address, id, amount);
      left -= amount;
    }
    state.setHolding(creator, id, left);
    state.assets.set(id, { creator, manager: creator, total: SUPPLY, decimals: 0 });
  }
  for (const address of [...ADDRESSES.slice(0, 4), shared]) {
    const spare = dice.pick([0, 1000, 101_000, 5_000_000, 5_000_000, 5_000_000, 500_000_000, 500_000_000]);
    const signer = dice.oneIn(5) ? dice.pick(ADDRESSES.filter((it) => it !== address)) : undefined;
    state.update(address, { microAlgos: minBalanceOf(state.account(address)) + BigInt(spare), signer });
  }
  return ledger;
}

function randomFields(dice: Dice, state: State, sender: string, fee: bigint) {
  const account = state.account(sender);
  const receiver = dice.pick(ADDRESSES);
  const closeRemainderTo = dice.oneIn(account.holdings.size === 0 ? 3 : 8) ? dice.pick(ADDRESSES) : undefined;
  const assetIndex = dice.mostly(dice.pick([...ASSETS, ...account.holdings.keys()]), 15, 99n, 13n);
  const kind = dice.pick(["pay", "pay", "pay", "transfer", "transfer", "transfer", "opt in", "configure", "offline"]);
  if (kind === "pay") {
    const spare = account.microAlgos - minBalanceOf(account) - fee;
    const amount = dice.mostly(
      dice.pick([0n, 100_000n, 1n]),
      4,
      spare,
      spare + 1n,
      account.microAlgos - fee,
      account.microAlgos + 1n,
    );
    return {
      type: TransactionType.pay,
      paymentParams: { receiver, amount: amount < 0n ? 0n : amount, closeRemainderTo },
    };
  }
  if (kind === "offline") return { type: TransactionType.keyreg, keyregParams: {} };
  if (kind === "configure") {
    const made = { total: 50, decimals: dice.mostly(2, 6, 19, 20), unitName: dice.mostly("12345678", 8, "123456789") };
    return {
      type: TransactionType.acfg,
      assetConfigParams: dice.oneIn(2) ? { assetIndex } : { ...made, manager: receiver },
    };
  }
  const held = account.holdings.get(assetIndex) ?? 0n;
  const holders = ADDRESSES.filter((it) => state.account(it).holdings.has(assetIndex));
  const moved = {
    receiver: dice.mostly(dice.pick([...holders, sender]), 3, receiver),
    amount: dice.mostly(held / 2n, 3, 0n, held, held + 1n),
  };
  const assetTransferParams = {
    ...(kind === "opt in" ? { receiver: sender, amount: 0n } : moved),
    assetIndex,
    closeRemainderTo,
  };
  return { type: TransactionType.axfer, assetTransferParams };
}

function signedBy(dice: Dice, signer: string, txn: Transaction) {
  if (signer === shared) {
    const signing = dice.oneIn(8) ? [0] : [0, 2];
    const subsig = keys.slice(0, 3).map((key, at) => ({
      pk: Address.fromString(key.address).publicKey,
      s: signing.includes(at) ? key.signatureOf(txn) : undefined,
    }));
    const sgnr = txn.sender.toString() === shared ? undefined : Address.fromString(shared);
    return new SignedTransaction({ txn, sgnr, msig: { v: MULTISIG.version, thr: MULTISIG.threshold, subsig } });
  }
  if (dice.oneIn(80)) return new SignedTransaction({ txn });
  const key = dice.oneIn(80) ? dice.pick(keys) : keys[ADDRESSES.indexOf(signer)];
  return decodeSignedTransaction(txn.attachSignature(signer, key.signatureOf(txn)));
}

export function randomGroup(dice: Dice, { state }: Ledger) {
  const size = dice.pick([1, 1, 1, 2, 2, 3]);
  const isPooled = dice.oneIn(2);
  const signers = new Map<string, string>();
  const drafts = Array.from({ length: size }, (_, index) => {
    const sender = dice.mostly(
      dice.pick(ADDRESSES.filter((it) => state.account(it).microAlgos > 0n)),
      25,
      ...ADDRESSES,
    );
    const due = isPooled ? (index === 0 ? 1000n * BigInt(size) : 0n) : 1000n;
    const fee = dice.mostly(due, 15, due > 0n ? due - 1n : 1n, due + 5000n);
    const [firstValid, lastValid] = dice.mostly([1, 1001], 15, [ROUND, ROUND], [3, 10], [1, 1], [1, 1002], [2, 1]);
    const genesisHash = dice.oneIn(80)
      ? new Uint8Array(32).fill(1)
      : new Uint8Array(Buffer.from(GENESIS.hash, "base64"));
    const genesisID = dice.mostly(GENESIS.id, 20, "", "", "other");
    const rekeyTo = dice.oneIn(6) ? dice.pick(ADDRESSES) : undefined;
    const txn = new Transaction({
      ...randomFields(dice, state, sender, fee),
      sender,
      rekeyTo,
      lease: dice.oneIn(3) ? new Uint8Array(32).fill(1) : undefined,
      suggestedParams: { fee, minFee: 0, flatFee: true, firstValid, lastValid, genesisHash, genesisID },
    });
    const signer = dice.mostly(signers.get(sender) ?? state.account(sender).signer ?? sender, 20, sender, ...ADDRESSES);
    if (rekeyTo) signers.set(sender, rekeyTo);
    return { txn, signer };
  });
  const transactions = drafts.map(({ txn }) => txn);
  const group = computeGroupID(dice.oneIn(30) ? [...transactions, transactions[0]] : transactions);
  // algojig tells a block's groups apart by their ids, so each has one.
  for (const txn of transactions) txn.group = group;
  return drafts.map(({ txn, signer }) => signedBy(dice, signer, txn));
}
