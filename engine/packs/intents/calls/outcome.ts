// What the templates keep of a call's effects. It is read at once, as a chain can work out some parts only until the
// probe in which the call was made is undone.
import type { Effects, StandInCall, Transfer } from "../../../contract/index.js";
import { addressOf } from "../../../core/index.js";
import { type NamedValue, outputsOf } from "../../../infer/state/index.js";
import type { BridgeUnderTest } from "../bridge.js";

export interface CallOutcome extends Pick<
  Effects,
  "error" | "progress" | "changedState" | "authorizers" | "transfers"
> {
  /** What it returned, then what it emitted, then what it stored. */
  readonly outputs: readonly NamedValue[];
  /** The ids of the contract's own entries that it wrote, apart from one that holds many items. */
  readonly writtenEntries: readonly string[];
  /** The last ledger of each temporary entry that it wrote. */
  readonly lapses: readonly number[];
  /** Whether it called a contract that is no token, as when it sends a message. */
  readonly calledOut: boolean;
  readonly standInCalls: readonly StandInCall[];
  /** Whether the order was paid in the chain's own coin, whose transfers are then among the rest. */
  readonly isInCoin: boolean;
  readonly tokenTransfers: readonly Transfer[];
}

/** Coin also pays for messages, and comes back as change. Beside tokens, only what is near an order's amount is the order's. */
function ordersCoin(
  { contract, transfers, coinTransfers = [] }: Effects,
  amounts: readonly bigint[],
  { parties }: BridgeUnderTest,
): Transfer[] {
  const isNearAmount = ({ amount }: Transfer): boolean => amounts.some((it) => amount * 2n >= it && amount <= it * 2n);
  const near = coinTransfers.filter(isNearAmount);
  if (near.length > 0 || transfers.some(({ amount }) => amount > 0n)) return near;
  const holders = [contract, ...Object.values(parties).map(addressOf)];
  return coinTransfers.filter(({ to = "" }) => holders.includes(to));
}

/** @param amounts Those that the order names. */
export function outcomeOf(effects: Effects, amounts: readonly bigint[], bridge: BridgeUnderTest): CallOutcome {
  const { port, tokens } = bridge;
  const { contract, error, progress, changedState, authorizers, transfers, standInCalls = [] } = effects;
  const coin = ordersCoin(effects, amounts, bridge);
  const writes = effects.writes.filter((write) => write.contract === contract);
  return {
    error,
    progress,
    changedState,
    authorizers,
    transfers: [...transfers, ...coin],
    tokenTransfers: transfers,
    isInCoin: coin.length > 0,
    standInCalls,
    outputs: outputsOf(effects, port.addresses.isAddress),
    writtenEntries: writes.filter(({ isBundle }) => !isBundle).map(({ id }) => id),
    lapses: writes.flatMap(({ lastLedger }) => lastLedger ?? []),
    calledOut: effects.reached.some((it) => it !== contract && !tokens.some((token) => addressOf(token) === it)),
  };
}

/** For a call that could not be made. */
export function noOutcome(name: string, message: string): CallOutcome {
  return {
    error: { kind: "contract_error", contract: "", function: name, code: undefined, name: "no call", message },
    progress: 0,
    changedState: false,
    authorizers: [],
    transfers: [],
    outputs: [],
    writtenEntries: [],
    lapses: [],
    calledOut: false,
    standInCalls: [],
    isInCoin: false,
    tokenTransfers: [],
  };
}
