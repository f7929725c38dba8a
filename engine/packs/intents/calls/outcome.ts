// What the templates keep of a call's effects. It is read at once, as a chain can work out some parts only until the
// probe in which the call was made is undone.
import type { Effects } from "../../../contract/index.js";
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
}

export function outcomeOf(effects: Effects, { port, tokens }: BridgeUnderTest): CallOutcome {
  const { contract, error, progress, changedState, authorizers, transfers } = effects;
  const writes = effects.writes.filter((write) => write.contract === contract);
  return {
    error,
    progress,
    changedState,
    authorizers,
    transfers,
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
  };
}
