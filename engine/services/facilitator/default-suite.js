// What `squall x402` runs where there is no configuration. Its flags are the pack's options.
import { suite } from "squall-fuzz";
import { x402 } from "squall-fuzz/packs";

suite("facilitator", (context) => x402(context));
