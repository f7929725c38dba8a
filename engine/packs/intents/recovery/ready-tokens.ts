// What set-up does to the tokens, so that a refusal comes from the bridge's guards and not from a token.
import { addressOf, type Participant } from "../../../core/index.js";
import { Token, tokenRoleOf } from "../../../infer/tokens/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { Transition } from "../calls/lifecycle.js";
import { AMOUNT, WHOLE_COIN } from "../sources/made-up.js";
import type { Recovery } from "./recover.js";

const SPARE_FUNDS = 10n * AMOUNT;
const ALLOWANCE = 1_000_000n * AMOUNT;
/** Where there is a coin, an order may be of a whole one, and a token may have as many decimals. */
const COIN_FACTOR = WHOLE_COIN / AMOUNT;

function approveBridge(token: Participant, { port, contract, parties, admins }: BridgeUnderTest): void {
  const allowance = port.coin ? ALLOWANCE * COIN_FACTOR : ALLOWANCE;
  const lastLedger = port.now.ledger + (port.lifetimes?.longest ?? 1) - 1;
  // Where a fill is gated, it is an admin who pays.
  for (const owner of [...Object.values(parties), ...(port.hasSender ? admins : [])])
    new Token(port, token).approve(addressOf(owner), addressOf(contract), allowance, lastLedger);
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
    const give = (amount: bigint): boolean =>
      new Token(port, token).transfer(addressOf(parties.depositor), addressOf(contract), amount);
    const isRich = new Token(port, token).balanceOf(addressOf(parties.depositor)) >= ALLOWANCE * COIN_FACTOR;
    give(port.coin && isRich ? SPARE_FUNDS * COIN_FACTOR : SPARE_FUNDS);
    // Where a call has one sender, a contract can take tokens only through an allowance.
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

/** As for tokens, but only where deposits leave coin. A contract that is meant to hold none gives any to the next caller. */
export function grantSpareCoin({ lifecycles }: Recovery, { port, contract }: BridgeUnderTest): void {
  const keepsCoin = ({ honest: { outcome } }: Transition): boolean =>
    outcome.isInCoin && outcome.transfers.some(({ to }) => to === addressOf(contract));
  if (lifecycles.some(({ transitions }) => transitions.some(keepsCoin)))
    port.coin?.grant(contract, SPARE_FUNDS * COIN_FACTOR);
}
