// A handler that never did its part may be the one that would have broken an invariant.
import type { Doubt, HandlerReport } from "../../protocol/report.js";
import type { Outline } from "../suite/outline.js";

const MOST_REASONS = 5;

export function didItsPart(handler: HandlerReport): boolean {
  const { expect, calls, outcomes, changes_state, state_changes, indirect_calls = 0 } = handler;
  const isMeantToFail = expect !== undefined && expect !== "success";
  if (isMeantToFail) return calls > 0;
  if (indirect_calls > 0) return true;
  return changes_state ? state_changes > 0 : outcomes.success > 0;
}

function whyIdle(handler: HandlerReport): string | undefined {
  const { calls, outcomes, refusals, skipped } = handler;
  if (didItsPart(handler)) return undefined;
  const named = refusals.slice(0, MOST_REASONS).map(({ reason, count }) => `${reason} ×${count}`);
  const reasons = [
    ...named,
    ...(refusals.length > MOST_REASONS ? [`and ${refusals.length - MOST_REASONS} more`] : []),
  ].join(", ");
  if (outcomes.success > 0)
    return `never changed the state, though it succeeded in ${outcomes.success} of ${calls} calls${reasons && `. The rest: ${reasons}`}`;
  if (calls > 0) return `never succeeded in ${calls} calls: ${reasons}`;
  const causes = [skipped.when > 0 && "its `when` was false", skipped.empty_range > 0 && "an amount's range was empty"];
  return `never ran: ${causes.filter(Boolean).join(", or ") || "no case chose it"}`;
}

export function idleDoubt(handler: HandlerReport): Doubt | undefined {
  const { name: source, location, only_caller, shut } = handler;
  const why = whyIdle(handler);
  if (why === undefined) return undefined;
  const barred = only_caller !== undefined && `Only ${only_caller} may call it, and no step was seen to have it do so`;
  const message = [`handler "${source}" ${why}`, barred, shut && `It is shut: ${shut}`].filter(Boolean).join(". ");
  return { kind: "handler_never_succeeded", source, location, message };
}

/** The handlers that a run must exercise in order to hold. */
export const isRequired = ({ optional, spent, expect }: HandlerReport): boolean =>
  !optional && !spent && expect === undefined;

/** Sums up a suite that has a handler for each function, as one that Squall writes does. */
export function unexercisedDoubt(handlers: readonly HandlerReport[]): Doubt | undefined {
  const required = handlers.filter(isRequired);
  const idle = required.filter((handler) => !didItsPart(handler)).map(({ name }) => name);
  if (idle.length === 0 || !handlers.some(({ changes_state }) => changes_state)) return undefined;
  const share = `${required.length - idle.length} of ${required.length}`;
  const advice = "Search for longer, or give them what they need in a suite: `squall init` writes one.";
  const message = `only ${share} functions were exercised, so the run says nothing of ${idle.join(", ")}. ${advice}`;
  return { kind: "functions_unexercised", message };
}

/** Optional handlers alone show nothing unless one of them, that is not auxiliary, changes the state. */
export function idleDoubts({ handlers: declared }: Outline, handlers: readonly HandlerReport[]): Doubt[] {
  const isExcusable = ({ optional, spent }: HandlerReport): boolean => optional === true || spent === true;
  const counts = (handler: HandlerReport, at: number): boolean =>
    !declared[at]?.auxiliary &&
    didItsPart(handler) &&
    (!isExcusable(handler) || handler.expect !== undefined || handler.state_changes > 0);
  const isExercised = handlers.some(counts);
  const isAllExcusable = handlers.length > 0 && handlers.every(isExcusable);
  const isDoubted = ({ optional, spent }: HandlerReport): boolean => !spent && (!optional || !isExercised);
  const doubts = handlers.filter(isDoubted).flatMap((handler) => idleDoubt(handler) ?? []);
  return isAllExcusable && !isExercised
    ? [...doubts, { kind: "nothing_to_check", message: "no call changed the state" }]
    : doubts;
}

/** A suite of `expect`s alone, or of contracts that have only views, can show something with no change. */
export function noChangeDoubt(outline: Outline, handlers: readonly HandlerReport[]): Doubt | undefined {
  const judgesState = outline.hasState && outline.invariants.some(({ selected }) => selected);
  if (!judgesState || handlers.length === 0 || handlers.some(({ state_changes }) => state_changes > 0))
    return undefined;
  const advice = "Add a handler whose call changes something, or mend the one that should.";
  const message = `no step changed the state, so the invariants saw only what set-up left. ${advice}`;
  return { kind: "nothing_to_check", location: handlers[0]?.location, message };
}
