// Takes the name of a fault, or none.
import { Algodv2, mnemonicToSecretKey } from "algosdk";
import { listen } from "../x402/http.js";
import { type Fault, FAULTS } from "./faults.js";
import { HomeMade } from "./home-made.js";

const { PORT, SQUALL_ALGOD_URL: url, SQUALL_ALGOD_TOKEN: token = "", SQUALL_FACILITATOR_MNEMONIC: words } = process.env;
const fault = process.argv[2];
if (!PORT || !url || !words) throw new Error("Squall starts this, and gives it a port, a node and a key.");
if (fault !== undefined && !(fault in FAULTS)) throw new Error(`The faults are ${Object.keys(FAULTS).join(", ")}.`);

await listen(
  new HomeMade(new Algodv2(token, url), mnemonicToSecretKey(words), fault as Fault | undefined),
  Number(PORT),
);
