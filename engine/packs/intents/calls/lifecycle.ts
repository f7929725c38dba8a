// What recovery learns of a bridge: which functions belong to one kind of order, and how to call each honestly.
import type { ArgumentField } from "../interface/layout.js";
import type { ArgumentPlan } from "../sources/argument-plan.js";
import type { OrderStage } from "../taxonomy.js";
import type { ClockName } from "./clocks.js";
import type { OrderDeadlines } from "./deadlines.js";
import { type Decision, decisionOf } from "./decision.js";
import type { PerformedCall } from "./order-call.js";

/** When a later call is made: so many seconds after the order was opened, or after one of its deadlines. */
export interface Timing {
  readonly from: keyof OrderDeadlines;
  readonly seconds: number;
}

/** One function, as it is called in one lifecycle. */
export interface Transition {
  readonly name: string;
  readonly lifecycle: OrderLifecycle;
  readonly plan: ArgumentPlan;
  readonly timing: Decision<Timing>;
  /** What must be called between the opening call and this. */
  readonly prerequisite: Decision<Transition | undefined>;
  stage: OrderStage;
  /** The call that succeeded in recovery. */
  honest: PerformedCall;
  /** Which of an order's deadlines it must keep. */
  heldTo: keyof OrderDeadlines;
  /** For a fill that moves no tokens: whether another function could be the one that pays. */
  mayOnlyReserve?: boolean;
  /** False if any bytes will do for its payload, whose fields then mean nothing here. */
  readsPayload: boolean;
  /** Whether it is refused with a signature that is nobody's, where the contract recovers signers. */
  needsSignature?: boolean;
}

/** The life of one kind of order. It is opened by a deposit, or by a fill of what was deposited on another chain. */
export interface OrderLifecycle {
  /** The first opens the order, and is called its opener. */
  transitions: Transition[];
  readonly clock: Decision<ClockName>;
  /** An honest order's life, in seconds. */
  readonly term: Decision<number>;
  /** Whether its orders begin and end on this chain, where a fill otherwise needs no deposit. */
  readonly isLocal: boolean;
  /** Whether it is another lifecycle's twin, with orders in the chain's own coin. */
  readonly isNative: boolean;
  /** Why its deadlines cannot be trusted to mean what they are taken to. */
  timeDoubt?: string;
}

export type LifecycleKind = Partial<Pick<OrderLifecycle, "isLocal" | "isNative">>;

export function emptyLifecycle(
  clocks: readonly ClockName[],
  terms: readonly number[],
  { isLocal = false, isNative = false }: LifecycleKind = {},
): OrderLifecycle {
  return {
    transitions: [],
    clock: decisionOf("clock", clocks, { blamedBy: ["blames the time"] }),
    term: decisionOf("term", terms, { blamedBy: ["blames the time"] }),
    isLocal,
    isNative,
  };
}

export const openerOf = (lifecycle: OrderLifecycle): Transition => lifecycle.transitions[0] as Transition;

export const isOpener = (transition: Transition): boolean => openerOf(transition.lifecycle) === transition;

/** The fields whose values the contract reads. */
export const fieldsOf = ({ plan, readsPayload, honest }: Transition): ArgumentField[] =>
  plan.layout.fields.filter(({ path, isEncoded }) => honest.values.has(path) && (readsPayload || !isEncoded));
