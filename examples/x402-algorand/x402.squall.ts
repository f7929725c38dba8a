import { suite } from "squall-fuzz";
import { x402 } from "squall-fuzz/packs";

// Neither does anything after it has replied, so L2 watches for less than its usual 30 s.
const options = { chain: "algorand", otherAssets: "accepted", lateWait: "10s" } as const;

suite("reference", (context) => {
  x402(context, { ...options, command: "node --import tsx reference.ts" });
});

suite("home-made", (context) => {
  x402(context, { ...options, command: "node --import tsx start-home-made.ts" });
});
