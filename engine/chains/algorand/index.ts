// Algorand as a pack may use it: a node's client, keys, and a small ledger to stand in for a node. It runs no contracts.
export { Algod, type Receipt, RefusedByNode } from "./algod.js";
export { Key } from "./key.js";
export { MAINNET, type Network, networkOf, TESTNET } from "./networks.js";
export { LONGEST_LIFE, MIN_BALANCE, MIN_FEE, MOST_IN_GROUP } from "./protocol.js";
export { Ledger } from "./ledger/ledger.js";
export { type AlgodServer, serveAlgod } from "./server/serve.js";
