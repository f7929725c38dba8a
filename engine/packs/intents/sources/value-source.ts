// Where a field's value comes from. It is worked out at each call, since it may depend on the order and the time.
import { type Now, type Participant, spell } from "../../../core/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { PerformedCall } from "../calls/order-call.js";
import type { ArgumentField } from "../interface/layout.js";
import type { OrderStage } from "../taxonomy.js";

export interface SourceContext {
  /** The order's number. */
  readonly order: number;
  /** How many other orders this function has been called for. */
  readonly earlier: number;
  readonly solver: Participant;
  readonly now: Now;
  /** The call that opened the order, unless this is it. */
  readonly opening: PerformedCall | undefined;
  readonly deadlineOf: (field: ArgumentField) => bigint;
}

export interface ValueSource {
  readonly label: string;
  readonly value: (context: SourceContext) => unknown;
  /** Set if its value is only a placeholder until the rest of the call is known. It says how to get the real one. */
  readonly late?: "compared" | "signed" | ((args: object, context: SourceContext) => unknown);
  /** With "signed", where a contract recovers the signer: whose signature it is to be. */
  readonly signer?: Participant;
  /** Gives its value from those of the call's other fields, before any that is late. */
  readonly follows?: (values: ReadonlyMap<string, unknown>) => unknown;
}

export const fixed = (value: unknown): ValueSource => ({ label: spell(value), value: () => value });

/** It is known by its identity: the rival takes the solver's place wherever this was chosen. */
export const THE_SOLVER: ValueSource = { label: "the solver", value: (context) => context.solver };

export type ChainSide = "own" | "foreign";

/** What a call is being planned for. */
export interface CallPurpose {
  readonly stage: OrderStage;
  readonly origin: ChainSide;
  readonly destination: ChainSide;
  /** An honest opening of the order that the call is for. */
  readonly opening?: PerformedCall;
}

/** What is known of a bridge throughout recovery. */
export interface BridgeFacts {
  readonly bridge: BridgeUnderTest;
  /** A suite's values, by function and then by path. The solver changes no pin, and tries a hint first. */
  readonly pins: ReadonlyMap<string, ReadonlyMap<string, unknown>>;
  readonly hints: ReadonlyMap<string, ReadonlyMap<string, unknown>>;
  /** The values that accepted calls have shown to stand for this chain, and for another. */
  readonly chains: Record<ChainSide, unknown[]>;
}
