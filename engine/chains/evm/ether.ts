import * as Value from "ox/Value";
import { Misuse } from "../../core/errors.js";
import { brief } from "../../core/validate.js";

/** So many ether in wei, as in `ether(2)` or `ether("0.05")`. It serves for any token with 18 decimals. */
export function ether(amount: bigint | number | string): bigint {
  if (!/^\d+(\.\d{1,18})?$/.test(String(amount)))
    throw new Misuse(`ether takes an amount with up to 18 decimals, such as 2 or "0.05", and got ${brief(amount)}`);
  return Value.fromEther(String(amount));
}
