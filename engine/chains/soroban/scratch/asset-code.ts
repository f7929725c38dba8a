import { sha256 } from "../network.js";

/** The code of the asset that a plan makes under this name. A name may have characters that a code may not. */
export const assetCodeFor = (name: string): string =>
  /^[A-Za-z0-9]{1,12}$/.test(name) ? name : sha256(name).toString("hex").slice(0, 12);
