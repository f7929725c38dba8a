// The embedded ledger as a node of its own. Its arguments are a port, a genesis id and hash, and an account to fund.
import { Ledger, serveAlgod } from "../../engine/chains/algorand/index.js";

const [port, id, hash, address, microAlgos] = process.argv.slice(2);
const ledger = new Ledger({ id, hash }, 0n);
ledger.state.transactionCount = 1000n;
ledger.state.accounts.set(address, { microAlgos: BigInt(microAlgos), holdings: new Map() });
console.log((await serveAlgod(ledger, Number(port))).url);
process.stdin.on("end", () => process.exit()).resume();
