import { suite } from "squall-fuzz";
import { x402 } from "squall-fuzz/packs";

suite("reference", (context) => {
  // The fee is the cap that the package has by default.
  x402(context, { command: "node --import tsx reference.ts", otherAssets: "accepted", maxFee: 50_000 });
});

suite("home-made", (context) => {
  x402(context, { command: "node --import tsx start-home-made.ts", otherAssets: "accepted" });
});
