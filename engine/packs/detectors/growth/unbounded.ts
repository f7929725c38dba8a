// A short flood shows whether something grows with each call, and a long one whether anything stops it.
import type { EntryWrite } from "../../../contract/index.js";
import { scalarSlots, type SlotChange } from "../../../infer/state/index.js";
import { callText, isAmount } from "../../arguments.js";
import { flooding } from "../exploits/floods.js";
import { takeStep } from "../exploits/parts.js";
import type { Suspicion } from "../exploits/script.js";
import { type Diagnosis, finding, type StepRule } from "../framework/detector.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Flood, type FloodedStep, type FloodPlan } from "./flood.js";
import { isByOneOfSeveral } from "./peers.js";
import { renewalChoices } from "./renewals.js";

/** Enough to see a trend. */
const SHORT_FLOOD = 8;
/** Past any cap that is likely to be meant, such as 1,000 or 1,024. */
const LONG_FLOOD = 1100;
/** Past the entries that one call may read. */
const FLOOD_OF_ENTRIES = 420;
const MOST_CALLS_A_ROUND = 2;

/** How each long flood ended. One takes seconds, and search and shrinking ask again and again. */
const outcomes = new WeakMap<CheckedContract, Map<string, unknown>>();

function planText({ calls, isSybil, renewals }: FloodPlan): string {
  const kinds = new Set(renewals.map(({ kind }) => kind));
  const ways = [...(isSybil ? ["from a new address"] : []), ...[...kinds].map((kind) => `with a new ${kind}`)];
  const names = calls.map((call) => call.function).join(" and ");
  return ways.length > 0 ? `${names}, each time ${ways.join(" and ")},` : names;
}

/** A cap is either in the code or set by an admin, so only an admin's calls can change the answer. */
function remembered<T>({ checked, history }: FloodedStep, plan: FloodPlan, target: string, flood: () => T): T {
  const known = outcomes.get(checked) ?? new Map<string, unknown>();
  const adminCalls = history.calls.filter(
    ({ signers, changes }) => changes.every(checked.records.isGlobal) && signers.some(checked.people.isAdmin),
  );
  const key = [planText(plan), plan.usesUnitAmounts, target, ...adminCalls.map(callText)].join();
  if (!known.has(key)) outcomes.set(checked, known.set(key, flood()));
  return known.get(key) as T;
}

/** An entry that is filed under the caller is only their own affair. */
const isShared = ({ write, slot }: SlotChange, { signers }: ExecutedCall): boolean =>
  write.isBundle || !signers.some((signer) => slot.root.filedUnder.includes(signer));

/** The last write to each shared entry. */
function sharedEntries(calls: readonly ExecutedCall[]): EntryWrite[] {
  const changes = calls.flatMap((call) => call.changes.filter((change) => isShared(change, call)));
  return [...new Map(changes.map(({ write }) => [write.id, write])).values()];
}

/** The step alone, and with the caller's step before it, in each way that could go on for long. */
function plansFor({ checked, call, history }: FloodedStep): FloodPlan[] {
  const own = [...history.calls.filter(({ signers }) => signers.join() === call.signers.join()), call];
  const plans: FloodPlan[] = [];
  const addPlans = (calls: readonly ExecutedCall[], renewals: FloodPlan["renewals"]): void => {
    const sybilChoices = call.signers.length > 0 ? [false, true] : [false];
    const amountChoices = calls.some(({ scalars }) => scalars.some(isAmount)) ? [true, false] : [false];
    for (const isSybil of sybilChoices) {
      for (const usesUnitAmounts of amountChoices) plans.push({ calls, isSybil, usesUnitAmounts, renewals });
    }
  };
  for (let length = 1; length <= Math.min(MOST_CALLS_A_ROUND, own.length); length++) addPlans(own.slice(-length), []);
  for (const renewals of renewalChoices(call, checked)) addPlans([call], renewals);
  return plans;
}

function placeText({ write, slot: { root } }: SlotChange, call: ExecutedCall): string {
  if (write.isBundle && root.keyData.length > 0 && root.label !== undefined)
    return `the one entry that holds every ${root.label}`;
  const key = call.placeOf({ write, slot: root });
  // Some contracts number their keys, and a bare number would not read as a place.
  return /^\d/.test(key) ? `the value under key ${key}` : key;
}

/** Within a probe: one entry gets longer with each round. */
export function growsAnEntry(step: FloodedStep, plan: FloodPlan): Diagnosis | undefined {
  const sizeOf = ({ after = [] }: EntryWrite): number =>
    scalarSlots(after, step.checked.port.addresses.isAddress).length;
  const flood = new Flood(step, plan);
  flood.runTo(1);
  const firstSizes = new Map(sharedEntries(flood.lastRound).map((write) => [write.id, sizeOf(write)]));
  const grownEntry = (): EntryWrite | undefined =>
    sharedEntries(flood.lastRound).find(
      (write) => sizeOf(write) >= (firstSizes.get(write.id) ?? Infinity) + flood.rounds - 1,
    );
  flood.runTo(SHORT_FLOOD);
  const write = flood.isOver ? undefined : grownEntry();
  if (!write) return undefined;

  const added = flood.lastRound
    .flatMap(({ changes }) => changes)
    .find((change) => change.write.id === write.id && change.before === undefined);
  const place = added ? placeText(added, step.call) : "an entry";
  const isUnbounded = remembered(step, plan, write.id, () => {
    flood.runTo(LONG_FLOOD);
    return flood.isOver ? flood.error?.kind === "over_limit" : grownEntry() !== undefined;
  });
  if (!isUnbounded) return undefined;
  return finding(
    `${step.isByMember ? "Any one member" : "Anyone"} can repeat ${planText(plan)} and each time ${place} grows. Nothing stops it short of the network's limits, at which every call that adds to that entry fails.`,
    flooding(step, plan, { rounds: LONG_FLOOD, grows: "entry", isReached: true }),
  );
}

/** Within a probe, and changing nothing. It is zero for a call that is refused, and infinite for one past a limit. */
function entriesUsedBy(name: string, { checked, call }: FloodedStep): number {
  let entries = 0;
  const { effects } = checked.try({ function: name, args: {}, sender: call.signers[0] }, (made) => {
    entries = made.effects.entriesUsed;
    return false;
  });
  return effects?.error?.kind === "over_limit" ? Infinity : entries;
}

/** Within a probe: each new record has an entry of its own, and some function goes through them all. */
function growsALoop(step: FloodedStep, plan: FloodPlan): Diagnosis | undefined {
  const { checked, call } = step;
  const flood = new Flood(step, plan);
  const usedByFlood = (): number => flood.lastRound.at(-1)?.effects.entriesUsed ?? 0;
  const hasGrown = (first: number, last: number): boolean => last >= first + SHORT_FLOOD - 1;
  flood.runTo(1);
  const suspects = checked.functions
    .filter(({ inputs }) => inputs.length === 0)
    .map(({ name, isView }) => ({ name, isView, first: entriesUsedBy(name, step) }));
  const firstUsedByFlood = usedByFlood();
  flood.runTo(SHORT_FLOOD);
  if (flood.isOver) return undefined;
  const loop = suspects.find(({ name, first }) => first > 0 && hasGrown(first, entriesUsedBy(name, step)));
  if (!loop && !hasGrown(firstUsedByFlood, usedByFlood())) return undefined;

  const failing = remembered(step, plan, loop?.name ?? "", () => {
    flood.runTo(FLOOD_OF_ENTRIES);
    if (flood.error?.kind === "over_limit") return call.function;
    return loop && entriesUsedBy(loop.name, step) === Infinity ? loop.name : undefined;
  });
  if (!failing) return undefined;
  const message = `Anyone can repeat ${planText(plan)} and each time ${failing} has one more entry to read. In the end it goes over the network's limits.`;
  const reader = failing === call.function ? undefined : failing;
  const plans = [flooding(step, plan, { rounds: FLOOD_OF_ENTRIES, grows: "reads", reader, isReached: true })];
  return { message, isCertain: reader === undefined || !loop?.isView, plans };
}

/** Whether it put something new in a shared list, map or bundle. */
export const addsToCollection = (call: ExecutedCall): boolean =>
  call.changes.some((change) => {
    const { slot, write, before } = change;
    if (before !== undefined || !isShared(change, call)) return false;
    const isInCollection = write.isBundle || slot.parent !== undefined;
    return isInCollection && (slot.isNumbered || slot.about.length > 0 || write.before !== undefined);
  });

/** Whether it raised a counter by one and made a new entry. */
const addsCountedEntry = ({ changes, writes }: ExecutedCall): boolean =>
  changes.some(({ slot, delta }) => delta === 1n && !slot.isNumbered && slot.about.length === 0) &&
  writes.some(({ before }) => before === undefined);

const flooded = (step: JudgedStep): FloodedStep => ({ ...step, lead: takeStep(step) });

export function floodSuspicions(step: JudgedStep): Suspicion[] {
  if (step.isPrivileged || step.call.signers.length > 1) return [];
  return plansFor(flooded(step)).map((plan) => ({
    claim: `Anyone can repeat ${planText(plan)} and an entry grows without end.`,
    plan: flooding(flooded(step), plan, { rounds: LONG_FLOOD, grows: "entry", isReached: false }),
  }));
}

/** The call is repeated as it is. To add new addresses is what trusted people are for. */
function growsByAMember(step: JudgedStep): Diagnosis | undefined {
  const { call, afterwards } = step;
  if (!addsToCollection(call) || !isByOneOfSeveral(step)) return undefined;
  const plan = { calls: [call], isSybil: false, usesUnitAmounts: true, renewals: [] };
  return afterwards(() => growsAnEntry({ ...flooded(step), isByMember: true }, plan));
}

export const growthIsBounded: StepRule = (judged) => {
  const { call, history, isPrivileged, afterwards } = judged;
  if (call.signers.length > 1) return undefined;
  if (isPrivileged) return growsByAMember(judged);
  // The third of a kind in a row has no plan that the second had not.
  const lastTwo = history.calls.slice(-2).filter((earlier) => earlier.function === call.function);
  if (lastTwo.length === 2) return true;

  const step = flooded(judged);
  const isCounted = addsCountedEntry(call);
  for (const plan of plansFor(step)) {
    let diagnosis = plan.calls.some(addsToCollection) ? afterwards(() => growsAnEntry(step, plan)) : undefined;
    if (isCounted && plan.calls.length === 1) diagnosis ??= afterwards(() => growsALoop(step, plan));
    if (!diagnosis) continue;
    // The earlier call is judged by itself, and this one may only have come along.
    const earlierAlone = { ...plan, calls: plan.calls.slice(0, -1) };
    if (earlierAlone.calls.length === 0 || !afterwards(() => growsAnEntry(step, earlierAlone))) return diagnosis;
  }
  return true;
};
