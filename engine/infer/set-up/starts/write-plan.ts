// What the search found, as the parts of a plan.
import {
  type FunctionUsage,
  type PlanAction,
  type PlannedStart,
  type PlannedStep,
  isReference,
  type ShutFunction,
} from "../../../contract/set-up-plan.js";
import { USERS } from "../defaults.js";
import { keyText } from "../evidence/keys.js";
import { missingKeysOf } from "../evidence/suggestions.js";
import type { Attempt } from "../moves/attempt.js";
import { functionsToReach } from "../moves/explorer.js";
import type { Goal } from "../moves/goal.js";
import { functionIdOf } from "../moves/move.js";
import type { MoveRunner } from "../moves/move-runner.js";
import type { SignerBook } from "../moves/signer-book.js";
import type { KeptMove } from "../moves/trail.js";
import type { DeployedContract } from "../wiring/roster.js";
import type { Tour } from "./tours.js";
import { onlyCallerOf } from "../moves/kinds.js";

export function actionsOf({ attempt: { move, args }, adoptions }: KeptMove): PlanAction[] {
  const waits: PlanAction[] = move.gap ? [{ kind: "wait", gap: move.gap }] : [];
  return [...waits, { kind: "call", contract: move.contract, function: move.form.name, args }, ...adoptions];
}

/** Its actor is one that the function's handler has, and whose signature the call needs. */
function stepOf({ move, args, signers }: Attempt, usage: readonly FunctionUsage[], actors: readonly string[]): PlannedStep {
  const own = usage.find((it) => it.contract === move.contract && it.function === move.form.name);
  const [parameter] = own?.signingParameters ?? [];
  const passed = args[parameter ?? ""];
  const named = isReference(passed) ? passed.name : undefined;
  const candidates = [parameter === undefined ? own?.signingAdmins[0] : named, ...signers];
  const actor = candidates.find((it) => it !== undefined && actors.includes(it)) ?? (USERS[0] as string);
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
  add("busy", kept.length, []);
  for (const { after, attempts } of tours) add(`up to ${attempts.at(-1)?.move.form.name ?? ""}`, after, attempts);
  return starts;
}

function furthestOf(goals: readonly Goal[]): Attempt | undefined {
  const attempts = goals.flatMap(({ approach }) => approach?.attempt ?? []);
  return attempts.sort((left, right) => right.work - left.work)[0];
}

function reasonOf(runner: MoveRunner, attempt: Attempt | undefined): string {
  if (!attempt) return "Set-up's search did not come to it";
  const caller = onlyCallerOf(runner, attempt);
  if (caller !== undefined) return `It needs the authority of ${caller}, so only that contract can call it`;
  const { error } = attempt.effects;
  if (attempt.ending === "unsignable") return "It needs the authority of someone who is no actor";
  const ending = error?.message ?? "It succeeded, and changed nothing";
  const [missing] = missingKeysOf(attempt.operands);
  const isLast = missing && (error?.code === undefined || error.name.startsWith("#")) && missing.id === attempt.lookups[0]?.id;
  const nameOf = (address: unknown): string | undefined => runner.roster.nameOf(address);
  return isLast ? `${ending}, after ${nameOf(missing.contract) ?? "a contract"} found no entry ${keyText(missing, nameOf)}` : ending;
}

export interface FunctionFindings {
  readonly usage: FunctionUsage[];
  readonly shut: ShutFunction[];
}

/** A function of which there is nothing to say has no usage. */
export function describeFunctions(
  runner: MoveRunner,
  goals: readonly Goal[],
  signers: SignerBook,
  isSpent: (contract: DeployedContract, name: string) => boolean,
): FunctionFindings {
  const found: FunctionFindings = { usage: [], shut: [] };
  for (const contract of runner.roster.contracts) {
    for (const form of functionsToReach(contract)) {
      const called = { contract: contract.name, function: form.name };
      const own = goals.filter((it) => it.contract.name === contract.name && it.form === form);
      const achieved = own.flatMap(({ achievement }) => achievement?.attempt ?? []);
      const furthest = achieved.length > 0 ? undefined : furthestOf(own);
      const signing = signers.signingFor(functionIdOf({ contract: contract.name, form }), furthest);
      const onlyCaller = onlyCallerOf(runner, furthest);
      const hasWritten = [...achieved, furthest ?? []].flat().some((it) => it.effects.changedState || runner.callsWriter(it.call));
      const isUsedUp = isSpent(contract, form.name);
      const usage = {
        ...{ signingParameters: [], signingAdmins: [], tokenParameters: [] },
        ...signing,
        ...(isUsedUp && { isSpent: true }),
        ...(hasWritten && !contract.code.writers.has(form.name) && { changesState: true }),
        ...(onlyCaller !== undefined && { onlyCaller }),
      };
      if (Object.values(usage).some((it) => !Array.isArray(it) || it.length > 0)) found.usage.push({ ...called, ...usage });
      if (achieved.length === 0 && !isUsedUp) found.shut.push({ ...called, reason: reasonOf(runner, furthest) });
    }
  }
  return found;
}
