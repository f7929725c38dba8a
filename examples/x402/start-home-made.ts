// Takes the name of a fault, or none.
import { Keypair } from "@stellar/stellar-sdk";
import { type Fault, FAULTS } from "./faults.js";
import { HomeMade } from "./home-made.js";
import { listen } from "./http.js";

const { PORT, SQUALL_RPC_URL: url, SQUALL_FACILITATOR_SECRET: secret } = process.env;
const fault = process.argv[2];
if (!PORT || !url || !secret) throw new Error("Squall starts this, and gives it a port, an RPC and a key.");
if (fault !== undefined && !(fault in FAULTS)) throw new Error(`The faults are ${Object.keys(FAULTS).join(", ")}.`);

await listen(new HomeMade(url, Keypair.fromSecret(secret), fault as Fault | undefined), Number(PORT));
