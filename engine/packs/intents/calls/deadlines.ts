// An order's deadlines: the numbers that its opening call is given, and the times that they stand for.
import type { Now } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import type { ArgumentField } from "../interface/layout.js";
import { CLOCKS, type Deadline, inUnits, overdue, readDeadline, writeDeadline } from "./clocks.js";
import { isOpener, type OrderLifecycle, type Transition } from "./lifecycle.js";
import type { CallHistory, PlannedCall } from "./order-call.js";
import type { CallOutcome } from "./outcome.js";

export interface OrderDeadlines {
  /** The one that the opening call must keep. */
  readonly opening: Deadline;
  readonly fill: Deadline;
  readonly last: Deadline;
}

/** A smaller number is taken for a ledger's. */
const EARLIEST_TIMESTAMP = 10 ** 9;

export const deadlineFields = ({ plan }: Transition): ArgumentField[] =>
  plan.layout.fields.filter(({ role }) => role === "deadline");

/** An honest order's deadline, in its clock's units from its opening. */
export const usualDue = ({ clock, term }: OrderLifecycle): number => inUnits(term.chosen, CLOCKS[clock.chosen].unit);

/** Where an order has several deadlines: 0 for its deposit, 1 for its fill, and more for its refund. */
function rankOf({ name }: ArgumentField, all: readonly ArgumentField[]): number {
  if (says(name, "opening")) return 0;
  if (says(name, "fill")) return 1;
  const isLater = says(name, "taking back") || (says(name, "expiry") && all.some((it) => says(it.name, "fill")));
  return (isLater ? 2 : 1) + Number(says(name, "public"));
}

function ranksOf(transition: Transition): Record<keyof OrderDeadlines, number> {
  const fields = deadlineFields(transition);
  const all = fields.map((field) => rankOf(field, fields)).sort((left, right) => left - right);
  const fill = all.find((rank) => rank > 0) ?? 0;
  return { opening: transition.stage === "deposit" ? (all[0] ?? 0) : fill, fill, last: all.at(-1) ?? 0 };
}

/** Each deadline after the opening's is a whole term later than the one before, and each earlier one a single unit. */
function numberAtRank(rank: number, { transition, due }: PlannedCall, now: Now): bigint {
  const { lifecycle } = transition;
  const term = usualDue(lifecycle);
  const ranksLater = rank - ranksOf(transition).opening;
  const offset = ranksLater < 0 ? ranksLater : ranksLater * term;
  return writeDeadline(CLOCKS[lifecycle.clock.chosen], (due ?? term) + offset, now);
}

/** The number that a call is given for one of its deadlines. */
export const deadlineNumber = (field: ArgumentField, planned: PlannedCall, now: Now): bigint =>
  numberAtRank(rankOf(field, deadlineFields(planned.transition)), planned, now);

/** For a contract that sets the deadline itself, and stores or emits it. */
export function announcedDeadlines({ outputs }: CallOutcome, now: Now): OrderDeadlines | undefined {
  for (const { name, value } of outputs) {
    if (!isWhole(value) || !says(name, "deadline")) continue;
    const deadline: Deadline = { unit: value >= EARLIEST_TIMESTAMP ? "seconds" : "ledgers", at: BigInt(value) };
    if (overdue(deadline, now) < 0) return { opening: deadline, fill: deadline, last: deadline };
  }
  return undefined;
}

/** Those of the order that the call is for, as far as they are known before it is made. */
export function deadlinesOf(planned: PlannedCall, [first]: CallHistory, now: Now): OrderDeadlines | undefined {
  const { transition } = planned;
  const clock = CLOCKS[transition.lifecycle.clock.chosen];
  if (!isOpener(transition)) return first?.deadlines;
  if (deadlineFields(transition).length === 0) return undefined;
  // A repeat sends the first call's numbers, which mean a new time only if they count from the call.
  if (first && !clock.isRelative) return first.deadlines;
  const opening = first ?? planned;
  const ranks = ranksOf(opening.transition);
  const atRank = (rank: number): Deadline => readDeadline(clock, numberAtRank(rank, opening, now), now);
  return { opening: atRank(ranks.opening), fill: atRank(ranks.fill), last: atRank(ranks.last) };
}
