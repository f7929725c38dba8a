// One call for one order: as a step asks for it, and as it went.
import type { CallRequest } from "../../../contract/index.js";
import type { Now, Participant } from "../../../core/index.js";
import type { ArgumentField } from "../interface/layout.js";
import type { SourceContext } from "../sources/value-source.js";
import type { OrderDeadlines } from "./deadlines.js";
import { isOpener, type Transition } from "./lifecycle.js";
import type { CallOutcome } from "./outcome.js";

/** A change to an honest call. */
export interface CallTampering {
  readonly name: string;
  /** What it should be refused for. With none it is only explored, and its order is judged no further. */
  readonly breaks?: "chain" | "deadline" | "preimage" | "waiting";
  /** Who makes the call, in place of the honest caller. */
  readonly caller?: Participant;
  /** By the path of each field that it changes. */
  readonly edits: ReadonlyMap<string, (honest: ReadonlyMap<string, unknown>, context: EditContext) => unknown>;
  /** "sent": the call is made for this chain, and sent to the other. "made": it is made for that one too. */
  readonly far?: "sent" | "made";
  /** Whether the contract puts a value of its own, or the envelope's, in place of the one that is changed. */
  readonly isOverwritten?: boolean;
  /** Set if it changes one copy of a field that has two. */
  readonly copy?: {
    /** What the two copies have in common: their role, or else their name. */
    readonly fieldName: string;
    readonly field: ArgumentField;
    /** Whether the contract refuses the change. */
    readonly isChecked?: boolean;
    /** One that is outside the payload, and changes no entry's key, may be only a hint for routing. */
    readonly isHint?: boolean;
  };
}

export type EditContext = Pick<SourceContext, "order" | "now">;

export interface PlannedCall {
  readonly transition: Transition;
  /** The order's number. */
  readonly order: number;
  /** For a new order: its deadline, in its clock's units from now. */
  readonly due?: number;
  readonly tampering?: CallTampering;
  readonly byRival?: boolean;
  /** Sends meaningless bytes for the payload, to learn whether the contract reads it. */
  readonly garblesPayload?: boolean;
}

export interface PerformedCall extends PlannedCall {
  readonly now: Now;
  /** Undefined if no value could be made up for some field, so that no call was made. */
  readonly request: CallRequest | undefined;
  /** By the field's path. */
  readonly values: ReadonlyMap<string, unknown>;
  readonly deadlines: OrderDeadlines | undefined;
  readonly outcome: CallOutcome;
}

/** The calls that were accepted, in order. */
export type CallHistory = readonly PerformedCall[];

/** Those of one order, since it was last opened. */
export function historyOf(history: CallHistory, order: number): PerformedCall[] {
  const own = history.filter((call) => call.order === order);
  const lastOpening = own.findLastIndex(({ transition }) => isOpener(transition));
  return own.slice(Math.max(0, lastOpening));
}
