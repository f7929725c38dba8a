import { SorobanChain } from "../chain.js";
import { GENESIS } from "../network.js";
import { imageOf, type LedgerImage } from "../origins/image.js";
import { SetUp } from "../set-up.js";
import { wallClock } from "./local-network.js";

/** Its time is the clock's. */
export function emptyLedger(): LedgerImage {
  const { chain } = new SetUp(new SorobanChain());
  chain.setTime({ ...GENESIS, timestamp: wallClock() });
  return imageOf(chain);
}
