import type { TestContext } from "node:test";
import { Keypair } from "@stellar/stellar-sdk";
import type { Fault } from "../../examples/x402/faults.js";
import { HomeMade } from "../../examples/x402/home-made.js";
import { listen } from "../../examples/x402/http.js";
import { urlOf } from "./servers.js";

export const homeMade = async (t: TestContext, rpcPort: number, fault?: Fault, key = Keypair.random()) =>
  urlOf(t, await listen(new HomeMade(`http://127.0.0.1:${rpcPort}`, key, fault), 0));

export const SUPPORTED = { kinds: [{ x402Version: 2, scheme: "exact", network: "stellar:testnet" }], signers: {} };
