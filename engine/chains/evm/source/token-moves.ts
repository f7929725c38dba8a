// Which way a call in the source moves tokens, going by the names that ERC-20 and its usual helpers have.
import type { TokenMove } from "../../../contract/index.js";
import type { Provenance } from "./provenance.js";

const PULLS = /^(safe)?transfer\w*From2?$/i;
const PULLS_BY_SIGNATURE = /^(permit(Witness)?TransferFrom|receiveWithAuthorization|burn(From)?)$/;
const PUSHES = /^((safe|forceSafe)?transfer(ETH|Ether|Native|Tokens?|ERC20|Exact|Out)?|send(Value)?|mint)$/i;

/** Undefined for a call that moves none. A helper takes the token first, so the arguments are read from the end. */
export function moveOf(name: string, args: readonly Provenance[]): TokenMove | undefined {
  const bare = name.replace(/^_+/, "");
  if (PULLS_BY_SIGNATURE.test(bare)) return "takes";
  if (PULLS.test(bare) && args.length >= 3) {
    if (args.at(-3)?.origin === "self") return "releases";
    return args.at(-2)?.origin === "self" || args.at(-2)?.origin === "stored" ? "takes" : "delivers";
  }
  // A messenger's `send` takes more.
  return PUSHES.test(bare) && args.length <= (bare === "send" ? 1 : 3) ? "releases" : undefined;
}
