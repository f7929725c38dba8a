// What set-up does to the tokens, so that a refusal comes from the bridge's guards and not from a token.
import { addressOf, type Participant } from "../../../core/index.js";
import { Token, tokenRoleOf } from "../../../infer/tokens/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { AMOUNT } from "../sources/made-up.js";
import type { Recovery } from "./recover.js";

const SPARE_FUNDS = 10n * AMOUNT;
const ALLOWANCE = 1_000_000n * AMOUNT;

function approveBridge(token: Participant, { port, contract, parties }: BridgeUnderTest): void {
  const lastLedger = port.now.ledger + (port.lifetimes?.longest ?? 1) - 1;
  for (const owner of Object.values(parties))
    new Token(port, token).approve(addressOf(owner), addressOf(contract), ALLOWANCE, lastLedger);
}

/** Only a token's admin can mint it. */
function makeBridgeAdmin(token: Participant, { port, contract, admins }: BridgeUnderTest): void {
  const setter = port.interfaceOf(token).functions.find(({ name }) => says(name, "sets") && says(name, "admin"));
  const [input] = setter?.inputs ?? [];
  if (!setter || !input) return;
  const sender = admins[0] && addressOf(admins[0]);
  const request = { contract: token, function: setter.name, args: { [input.name]: contract }, sender };
  if (port.fits(request)) port.read(request);
}

/** What the tokens need whatever the bridge does. */
export function prepareTokens(bridge: BridgeUnderTest): void {
  const { port, contract, tokens, parties } = bridge;
  for (const token of tokens) {
    // These stand for other people's deposits. An empty contract would refuse a second payout for want of funds.
    new Token(port, token).transfer(addressOf(parties.depositor), addressOf(contract), SPARE_FUNDS);
    // Where a call has one sender, a contract can take tokens only through an allowance. If only an admin had given
    // one, the solver would have the admin send every call, and the bridge would seem to be gated.
    if (port.hasSender) approveBridge(token, bridge);
  }
}

/** Readies the tokens for a bridge that pulls or mints them, and says whether its refusals showed the need. */
export function readyTokens({ stuck }: Recovery, bridge: BridgeUnderTest): boolean {
  const errors = stuck.flatMap(({ call }) => call?.outcome.error ?? []);
  const pulls = errors.some(({ name }) => says(name, "allowance"));
  const mints = errors.some((error) => tokenRoleOf(error.function) === "mint");
  for (const token of bridge.tokens) {
    if (pulls) approveBridge(token, bridge);
    if (mints) makeBridgeAdmin(token, bridge);
  }
  return pulls || mints;
}
