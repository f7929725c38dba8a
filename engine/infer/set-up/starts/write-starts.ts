// The moves that were kept, as a plan's actions and starts.
import {
  type FunctionUsage,
  isReference,
  type PlanAction,
  type PlannedStart,
  type PlannedStep,
} from "../../../contract/set-up-plan.js";
import { USERS } from "../defaults.js";
import type { Attempt } from "../moves/attempt.js";
import type { KeptMove } from "../moves/trail.js";
import type { Tour } from "./tours.js";

export function actionsOf({ attempt: { move, args }, adoptions }: KeptMove): PlanAction[] {
  const waits: PlanAction[] = move.gap ? [{ kind: "wait", gap: move.gap }] : [];
  return [...waits, { kind: "call", contract: move.contract, function: move.form.name, args }, ...adoptions];
}

/** Its actor is one that the function's handler has, and whose signature the call needs. */
function stepOf(
  { move, args, signers }: Attempt,
  usage: readonly FunctionUsage[],
  actors: readonly string[],
): PlannedStep {
  const own = usage.find((it) => it.contract === move.contract && it.function === move.form.name);
  const [parameter] = own?.signingParameters ?? [];
  const passed = args[parameter ?? ""];
  const named = isReference(passed) ? passed.name : undefined;
  const candidates = [parameter === undefined ? own?.signingAdmins[0] : named, ...signers];
  const actor = candidates.find((it) => it !== undefined && actors.includes(it)) ?? USERS[0];
  return { contract: move.contract, function: move.form.name, actor, args, ...(move.gap && { gap: move.gap }) };
}

/** @param kept The trail after set-up. Each tour is named after the last function that it reaches. */
export function startsOf(
  kept: readonly KeptMove[],
  setUpLength: number,
  tours: readonly Tour[],
  usage: readonly FunctionUsage[],
  actors: readonly string[],
): PlannedStart[] {
  const starts: PlannedStart[] = [];
  const add = (wanted: string, after: number, attempts: readonly Attempt[]): void => {
    const all = [...kept.slice(setUpLength, after).map(({ attempt }) => attempt), ...attempts];
    let name = wanted;
    for (let copy = 2; starts.some((it) => it.name === name); copy++) name = `${wanted} ${copy}`;
    if (all.length > 0) starts.push({ name, steps: all.map((it) => stepOf(it, usage, actors)) });
  };
  // Settings that set-up left to the steps open a protocol that is still empty.
  const firstUse = kept.findIndex(({ kind }, at) => at >= setUpLength && kind !== "setting");
  add("open", firstUse < 0 ? kept.length : firstUse, []);
  if (firstUse >= 0) add("busy", kept.length, []);
  for (const { after, attempts } of tours) add(`up to ${attempts.at(-1)?.move.form.name ?? ""}`, after, attempts);
  return starts;
}
