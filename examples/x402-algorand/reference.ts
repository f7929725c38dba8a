// @x402/avm's facilitator as it is published.
import { createRequire } from "node:module";
import { ALGORAND_TESTNET_CAIP2, toFacilitatorAvmSigner } from "@x402/avm";
import { ExactAvmScheme } from "@x402/avm/exact/facilitator";
import type * as Core from "@x402/core/facilitator";
import type { SchemeNetworkFacilitator } from "@x402/core/types";
import { serveFacilitator } from "../x402/http.js";

const { PORT, SQUALL_ALGOD_URL: url, SQUALL_ALGOD_TOKEN: algodToken, SQUALL_FACILITATOR_SECRET: secret } = process.env;
if (!PORT || !url || !secret) throw new Error("Squall starts this, and gives it a port, a node and a key.");

// It brings a newer @x402/core than the one that the Stellar example uses.
const load = createRequire(createRequire(import.meta.url).resolve("@x402/avm"));
const { x402Facilitator } = load("@x402/core/facilitator") as typeof Core;

// For a network that is given no URL, it would call a public node.
const signer = toFacilitatorAvmSigner(secret, { testnetUrl: url, mainnetUrl: url, algodToken });
const scheme = new ExactAvmScheme(signer) as SchemeNetworkFacilitator;

await serveFacilitator(new x402Facilitator().register(ALGORAND_TESTNET_CAIP2, scheme), Number(PORT));
