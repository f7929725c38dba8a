// @x402/stellar's facilitator as it is published, with its default settings.
import { createRequire } from "node:module";
import type * as Core from "@x402/core/facilitator";
import type { SchemeNetworkFacilitator } from "@x402/core/types";
import { serveFacilitator } from "./http.js";

const { PORT, SQUALL_RPC_URL: url, SQUALL_FACILITATOR_SECRET: secret } = process.env;
if (!PORT || !url || !secret) throw new Error("Squall starts this, and gives it a port, an RPC and a key.");

// It has its own copy of the SDK, and must be loaded in the same way as that for the change below to reach it.
const load = createRequire(createRequire(import.meta.url).resolve("@x402/stellar"));
const { Horizon } = load("@stellar/stellar-sdk") as { Horizon: { Server: { prototype: { ledgers: unknown } } } };
// It asks a fixed public Horizon how long a ledger takes. Without an answer it takes five seconds.
Horizon.Server.prototype.ledgers = (): never => {
  throw new Error("Horizon is not to be called");
};

const { x402Facilitator } = load("@x402/core/facilitator") as typeof Core;
const { createEd25519Signer } = load("@x402/stellar") as {
  createEd25519Signer: (secret: string, network: string) => object;
};
const { ExactStellarScheme } = load("@x402/stellar/exact/facilitator") as {
  ExactStellarScheme: new (signers: object[], options: object) => SchemeNetworkFacilitator;
};

const scheme = new ExactStellarScheme([createEd25519Signer(secret, "stellar:testnet")], { rpcConfig: { url } });
const facilitator = new x402Facilitator().register("stellar:testnet", scheme);

await serveFacilitator(facilitator, Number(PORT));
