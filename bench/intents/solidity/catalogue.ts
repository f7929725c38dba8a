// The bridges of examples/intents/solidity, and the truth about each. Every label here is model-labelled.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../figures.js";
import type { Gated, Mutant, Violation } from "../catalogue.js";

export const EXAMPLES = join(ROOT, "examples/intents/solidity");

export interface Labels {
  /** The order's struct. There is none where an order is flat arguments. */
  readonly order: string | undefined;
  readonly deposits: readonly string[];
  readonly fills: readonly string[];
}

export interface SolidityMutant extends Pick<Mutant, "function" | "violation" | "also"> {
  /** A part of the one line that it lacks. */
  readonly dropped: string;
}

export interface SolidityBridge extends Labels {
  readonly name: string;
  readonly mutants: readonly SolidityMutant[];
}

const mutant = (dropped: string, name: string, violation: Violation, ...also: Violation[]): SolidityMutant => ({
  dropped,
  function: name,
  violation,
  also,
});

export const SOLIDITY_BRIDGES: readonly SolidityBridge[] = [
  {
    name: "Settler",
    order: "Swap",
    deposits: ["open", "openFor"],
    fills: ["fill"],
    // Both deposits share the first three guards.
    mutants: [
      mutant("revert NonceUsed", "open", "deposit_replay", "deposit_replay"),
      mutant("swap.originDomain !=", "open", "deposit_wrong_chain", "deposit_wrong_chain"),
      mutant("timestamp > fillDeadline", "open", "deposit_expired", "deposit_expired"),
      mutant("> order.openDeadline", "openFor", "deposit_expired"),
      mutant("revert AlreadyFilled", "fill", "fill_replay"),
      mutant("revert WrongDestination", "fill", "fill_wrong_chain"),
      mutant("> swap.fillDeadline", "fill", "fill_expired"),
    ],
  },
  {
    name: "Ferry",
    order: undefined,
    deposits: ["send"],
    fills: ["deliver"],
    mutants: [
      mutant("sent before", "send", "deposit_replay"),
      mutant("not from here", "send", "deposit_wrong_chain"),
      mutant("too late to send", "send", "deposit_expired"),
      mutant("delivered before", "deliver", "fill_replay"),
      mutant("not for here", "deliver", "fill_wrong_chain"),
      mutant("too late to deliver", "deliver", "fill_expired"),
      mutant("settled before", "handle", "fill_replay"),
    ],
  },
  {
    name: "Depot",
    order: "Order",
    deposits: ["createOrder"],
    fills: ["fulfillOrder"],
    mutants: [
      mutant("token == address(0) && statusOf", "createOrder", "deposit_replay"),
      mutant("token != address(0) && statusOf", "createOrder", "deposit_replay"),
      mutant("revert ForeignSource", "createOrder", "deposit_wrong_chain"),
      mutant("order.expiry < block", "createOrder", "deposit_expired"),
      mutant("revert Done", "fulfillOrder", "fill_replay"),
      mutant("revert ForeignTarget", "fulfillOrder", "fill_wrong_chain"),
      mutant("timestamp > order.expiry", "fulfillOrder", "fill_expired", "fill_and_refund"),
      mutant("revert NotOpen", "cancelOrder", "refund_replay"),
      mutant("revert TooLateToCancel", "cancelOrder", "fill_and_refund"),
      mutant("revert StillLive", "cancelOrder", "early_refund", "fill_and_refund"),
    ],
  },
  {
    name: "Timelock",
    order: undefined,
    deposits: ["lock"],
    fills: ["claim"],
    mutants: [
      mutant("lock exists", "lock", "deposit_replay"),
      mutant("timelock has passed", "lock", "deposit_expired"),
      mutant("wrong preimage", "claim", "wrong_preimage"),
      mutant("too late to claim", "claim", "fill_expired"),
      mutant("claimed before", "claim", "fill_replay"),
      mutant("too early to refund", "refund", "early_refund"),
      mutant("refund of a claimed", "refund", "fill_and_refund"),
      mutant("refunded before", "refund", "refund_replay"),
    ],
  },
];

/** The contracts of Gated.sol. */
export const GATED: Readonly<Record<string, Gated["gate"] | undefined>> = {
  ByAddress: "address",
  BySignature: "signature",
  ByRole: "role",
  ByOpenList: undefined,
};

export const sourceOf = (name: string): string => readFileSync(join(EXAMPLES, `${name}.sol`), "utf8");

/** @throws Unless exactly one line has that part. */
export function without(source: string, dropped: string): string {
  const lines = source.split("\n");
  const kept = lines.filter((line) => !line.includes(dropped));
  if (kept.length !== lines.length - 1) throw new Error(`${lines.length - kept.length} lines have "${dropped}"`);
  return kept.join("\n");
}
