// The goals, and which of them to take up next.
import type { FunctionForm } from "../../../contract/interface.js";
import { referencesIn } from "../../../contract/set-up-plan.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { missingKeysOf } from "../evidence/suggestions.js";
import { namesakeOf } from "../likeness.js";
import type { DeployedContract } from "../wiring/roster.js";
import type { Attempt } from "./attempt.js";
import { EFFORTS } from "./effort.js";
import { type Achievement, Goal } from "./goal.js";
import { onlyCallerOf } from "./kinds.js";
import type { Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";

/** In the order of their names, so that a change to the order of a contract's source changes no plan. */
export function functionsToReach({ code }: DeployedContract): FunctionForm[] {
  const mayChangeState = ({ name, callsOthers }: FunctionForm): boolean => code.writers.has(name) || callsOthers;
  return code.interface.functions.filter(mayChangeState).sort((left, right) => (left.name < right.name ? -1 : 1));
}

/** What empties or shuts a contract comes last. */
function turnOf({ form: { name } }: Goal): number {
  if (says(name, "disruptive")) return 2;
  return says(name, "exit") ? 1 : 0;
}

/** New contracts come first, as everything else may need them. The other goals take turns. */
const byUrgency = (left: Goal, right: Goal): number =>
  Number(right.form.creates) - Number(left.form.creates) || left.visits - right.visits || turnOf(left) - turnOf(right);

export class Agenda {
  goals: Goal[] = [];
  /** In the order in which they were reached. */
  achieved: Achievement[] = [];
  /** The tables that some move has been seen to write. */
  private readonly written = new Set<string>();

  constructor(private readonly runner: MoveRunner) {}

  /** One that has not had this level of effort, or for which something has changed since. */
  next(level: number, isEligible: (goal: Goal) => boolean): Goal | undefined {
    const { roster, deployer } = this.runner;
    for (const contract of roster.contracts) {
      if (this.goals.some((it) => it.contract.name === contract.name)) continue;
      const forms = functionsToReach(contract).filter(({ name }) => !deployer.hasUsedUp(contract, name));
      this.goals.push(...forms.map((form) => new Goal(contract, form)));
    }
    const isDue = ({ effort, isStale, spent }: Goal): boolean =>
      effort < level || (isStale && spent < (EFFORTS[level]?.work ?? 0));
    const open = this.goals.filter((it) => !it.achievement && isEligible(it) && isDue(it) && !this.isHopeless(it));
    const ready = open.filter((it) => !this.awaitsAnother(it));
    return open.sort(byUrgency).find((it) => ready.includes(it) || !ready.some(({ form }) => form.creates));
  }

  /** Marks the open goals that looked where an accepted call wrote, or are of a contract that it paid. */
  noteEffects({ writes, effects }: Attempt): void {
    const tables = writes.map(({ key }) => key.table);
    const fresh = tables.filter((table) => !this.written.has(table));
    for (const table of fresh) this.written.add(table);
    const paid = effects.transfers.map(({ to }) => to);
    for (const goal of this.goals) {
      const attempt = goal.achievement ? undefined : goal.approach?.attempt;
      const lookedIn = (some: readonly string[]): boolean =>
        attempt?.lookups.some(({ table }) => some.includes(table)) ?? false;
      if (lookedIn(tables) || paid.includes(attempt?.effects.contract ?? "") || effects.created.length > 0)
        goal.isStale = true;
      // What it lacked can now be had, so it starts afresh.
      if (lookedIn(fresh)) Object.assign(goal, { spent: 0, visits: 0 });
    }
  }

  /** After set-up has been run again, perhaps with other contracts. @param kept The trail as it is now. */
  restart(kept: readonly Move[]): void {
    const { roster } = this.runner;
    this.goals = this.goals.filter(({ contract }) => roster.contractNamed(contract.name)?.code === contract.code);
    for (const goal of this.goals) {
      const { achievement } = goal;
      if (!achievement || (achievement.kind === "creation" && !kept.includes(achievement.attempt.move))) goal.reopen();
    }
    this.achieved = this.achieved.filter((it) => this.goals.some(({ achievement }) => achievement === it));
  }

  replace(old: readonly Goal[], fresh: readonly Goal[]): void {
    const at = this.goals.findIndex((it) => old.includes(it));
    this.goals = this.goals.filter((it) => !old.includes(it)).toSpliced(Math.max(at, 0), 0, ...fresh);
  }

  /** Whether it makes a contract, and is to be told of one that has not been made yet. */
  private awaitsAnother({ form }: Goal): boolean {
    const { draft, roster } = this.runner;
    const isAbsent = (name: string): boolean => {
      const namesake = meaningOf(name, "address") === "asset" ? undefined : namesakeOf(name, draft.codes.all);
      return namesake !== undefined && !roster.contracts.some(({ code }) => code === namesake);
    };
    return form.creates === true && form.inputs.some((it) => it.form.kind === "address" && isAbsent(it.name));
  }

  /** Whether more effort is wasted on it, until something changes. */
  private isHopeless({ approach, effort, isStale, isBare }: Goal): boolean {
    if (!approach) return false;
    const { attempt } = approach;
    // No arguments get past the want of a contract's authority, unless that contract is one of them.
    const caller = onlyCallerOf(this.runner, attempt);
    if (caller !== undefined) return effort > 0 || !referencesIn(attempt.args).some(({ name }) => name === caller);
    // Nor do they supply an entry of a table that no move writes.
    const [last] = attempt.lookups;
    const isMissing = last?.id === missingKeysOf(attempt.operands)[0]?.id && attempt.effects.error?.kind === "panic";
    return !isStale && isMissing && last !== undefined && !this.written.has(last.table) && isBare;
  }
}
