// Set-up as a search: seeks a way for each function to take effect, and keeps the moves that others can build on.
import type { FunctionForm } from "../../../contract/interface.js";
import { says } from "../../words/says.js";
import type { DeployedContract } from "../wiring/roster.js";
import type { Attempt } from "./attempt.js";
import { approachByExtremes } from "./extremes.js";
import { type Achievement, type Approach, Goal } from "./goal.js";
import { isHarmless, isWorthAdopting } from "./keeping.js";
import { isAdminsMove, kindOf, type MoveKind, onlyCallerOf } from "./kinds.js";
import { approachByMerkleTree } from "./merkle.js";
import { functionIdOf, type Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";
import { type Effort, Pursuit } from "./pursuit.js";
import { enlarged, forTheAdmin, pinned, tuned } from "./refine.js";
import { revisionFor } from "./revision.js";
import type { SignerBook } from "./signer-book.js";
import type { Trail } from "./trail.js";
import { actionVariants, forSecondToken, repeatVariants } from "./variants.js";
import { referencesIn } from "../../../contract/set-up-plan.js";
import { missingKeysOf } from "../evidence/suggestions.js";
import { keysOfTable } from "../evidence/keys.js";
import { approachByUpkeep } from "./upkeep.js";
import { noteFeeds } from "../wiring/dependency-needs.js";

/** Every goal gets the least effort before any gets more, since most are reached with little once others have been. */
const EFFORTS: readonly Effort[] = [
  { tries: 6, enablers: 4, longestRoute: 4, work: 1.5e8 },
  { tries: 24, enablers: 8, longestRoute: 6, work: 4e8 },
  { tries: 80, enablers: 14, longestRoute: 8, work: 8e8 },
];
const LONGEST_TRAIL = 64;

/** Contracts come first, as everything else may need them. What shuts or empties a contract comes last. */
function turnOf({ form: { name, creates } }: Goal): number {
  if (creates) return 0;
  if (says(name, "disruptive")) return 3;
  return says(name, "exit") ? 2 : 1;
}

/** In the order of their names, so that a change to the order of a contract's source changes no plan. */
export function functionsToReach({ code }: DeployedContract): FunctionForm[] {
  const mayChangeState = ({ name, callsOthers }: FunctionForm): boolean => code.writers.has(name) || callsOthers;
  return code.interface.functions.filter(mayChangeState).sort((left, right) => (left.name < right.name ? -1 : 1));
}

export class Explorer {
  goals: Goal[] = [];
  /** In the order in which they were reached. */
  achieved: Achievement[] = [];
  /** Once set-up is chosen, nothing more is kept. */
  isKeeping = true;
  /** The tables that some achievement has written. */
  private readonly written = new Set<string>();
  private readonly selectors = new Set<string>();
  /** By contract: the first function that took a deposit. */
  private readonly entrances = new Map<string, string>();

  /** @param isSpent Whether set-up has used a function up. */
  constructor(
    private readonly runner: MoveRunner,
    private readonly trail: Trail,
    private readonly signers: SignerBook,
    private readonly isSpent: (contract: DeployedContract, name: string) => boolean,
    private readonly onGoal: () => void,
  ) {}

  /**
   * It can be called again after an interruption, and goes on where it was.
   * @param limit The work after which no further goal is taken up.
   * @throws UnmetNeed
   */
  explore(limit: number, mostEffort = EFFORTS.length - 1): void {
    for (let effort = 0; effort <= mostEffort; effort++) {
      const isDue = (goal: Goal): boolean =>
        (goal.effort < effort || (goal.isStale && goal.spent < (EFFORTS[effort] as Effort).work)) &&
        !this.isHopeless(goal);
      for (let goal = this.nextGoal(isDue); goal && this.runner.spent < limit; goal = this.nextGoal(isDue))
        this.pursue(goal, effort);
    }
  }

  /** After set-up has been run again, perhaps with other contracts. */
  restart(): void {
    const { roster } = this.runner;
    this.goals = this.goals.filter(({ contract }) => roster.contractNamed(contract.name)?.code === contract.code);
    const kept = this.trail.moves;
    for (const goal of this.goals) {
      const { achievement } = goal;
      const isLost = achievement?.kind === "creation" && !kept.includes(achievement.attempt.move);
      if (!achievement || (isLost && this.isKeeping)) goal.reopen();
    }
    this.achieved = this.achieved.filter((it) => this.goals.some(({ achievement }) => achievement === it));
  }

  /**
   * Puts a new goal in place of each of these, and pursues only those. What was achieved can still enable them.
   * @param lost The goals to give up.
   */
  retry(again: readonly Goal[], lost: readonly Goal[], limit: number): Goal[] {
    const others = this.goals.filter((it) => !lost.includes(it));
    const fresh = again.map(({ contract, form, achievement }) => {
      const goal = new Goal(contract, form);
      goal.args = achievement?.attempt.move.args;
      goal.start = achievement?.attempt.move.assignment ?? goal.start;
      return goal;
    });
    for (let effort = 0; effort < EFFORTS.length - 1; effort++)
      for (const goal of fresh) if (!goal.achievement && this.runner.spent < limit) this.pursue(goal, effort);
    this.goals = [...others, ...fresh];
    return fresh;
  }

  reopen(goal: Goal): void {
    this.achieved = this.achieved.filter((it) => it !== goal.achievement);
    goal.reopen();
    goal.effort = -1;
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

  /** Goals that have had the least effort go first. */
  private nextGoal(isDue: (goal: Goal) => boolean): Goal | undefined {
    for (const contract of this.runner.roster.contracts) {
      if (this.goals.some((it) => it.contract.name === contract.name)) continue;
      const isWanted = ({ name }: FunctionForm): boolean => !this.isSpent(contract, name);
      this.goals.push(
        ...functionsToReach(contract)
          .filter(isWanted)
          .map((form) => new Goal(contract, form)),
      );
    }
    const due = this.goals.filter((goal) => !goal.achievement && isDue(goal));
    const [next] = due.sort(
      (left, right) =>
        Number(turnOf(left) > 0) - Number(turnOf(right) > 0) ||
        left.visits - right.visits ||
        turnOf(left) - turnOf(right),
    );
    return next;
  }

  private pursue(goal: Goal, level: number): void {
    const { runner, trail, achieved } = this;
    // A contract that is not made leaves all of its functions shut.
    const effort = EFFORTS[goal.form.creates ? Math.max(level, 1) : level] as Effort;
    const { spent } = runner;
    const isFresh = goal.effort < level;
    // The state has changed much since the least effort was made.
    if (isFresh && level === 1) goal.triedEnablers.clear();
    const pursuit = new Pursuit(runner, trail, achieved, goal, effort);
    let approach = pursuit.extend(pursuit.begin(isFresh));
    if (!approach.attempt.tookEffect && this.isKeeping) {
      const host = { goals: this.goals, kept: trail.moves, replace: this.replace.bind(this) };
      approach = approachByMerkleTree(runner, goal, approach, host) ?? approach;
    }
    if (!approach.attempt.tookEffect && isFresh && level > 0 && !goal.isRepeat)
      approach = this.tryHarder(pursuit, approach, level);
    const isNew = !goal.approach || goal.approach.attempt.reason !== approach.attempt.reason;
    if (approach.attempt.tookEffect) this.achieve(goal, pursuit.shortened(approach));
    else {
      if (isFresh && level > 0) runner.requireNoLastNeed(approach.route, approach.attempt);
      if (isNew) this.after(approach.route, () => this.split(goal, approach.attempt));
      const [last] = approach.attempt.lookups;
      goal.isBare = last !== undefined && keysOfTable(runner.draft.ledger.port, last.contract, last.table).length === 0;
      goal.approach = approach;
    }
    goal.effort = Math.max(goal.effort, level);
    goal.isStale = false;
    goal.visits++;
    goal.spent += runner.spent - spent;
    this.onGoal();
  }

  private tryHarder(pursuit: Pursuit, approach: Approach, level: number): Approach {
    const { runner, trail, achieved } = this;
    const further =
      approachByUpkeep(runner, pursuit, approach, achieved) ?? approachByExtremes(runner, pursuit, approach, achieved);
    if (further) return pursuit.extend(further);
    const revision = revisionFor(runner, trail, approach, achieved, 12 * level);
    if (!revision) return approach;
    const { replaced, move } = revision;
    if (replaced && !(this.isKeeping && this.replace(replaced, move))) return approach;
    const route = replaced ? approach.route : [...approach.route, move];
    const revised = runner.branch(() => ({
      route: runner.playSome(route),
      attempt: pursuit.retry(approach.attempt, approach.attempt.move.gap),
    }));
    return revised.attempt ? pursuit.extend({ ...revised, attempt: revised.attempt }) : approach;
  }

  /** It says whether the rest of the trail still takes effect. If not, the trail stays as it was. */
  private replace(old: Move, revised: Move): boolean {
    const { trail } = this;
    const { moves } = trail;
    const at = moves.indexOf(old);
    const isWhole = trail.replayFrom(at, [revised, ...moves.slice(at + 1)]);
    if (!isWhole) trail.replayFrom(at, moves.slice(at));
    return isWhole;
  }

  private after<T>(route: readonly Move[], code: () => T): T {
    return this.runner.branch(() => {
      this.runner.playAll(route);
      return code();
    });
  }

  /** Puts a goal for each of its actions in the goal's place, and says whether there are any. */
  private split(goal: Goal, attempt: Attempt): boolean {
    const variants = this.isKeeping ? actionVariants(this.runner, goal, attempt, this.selectors) : [];
    if (variants.length > 0) this.goals.splice(this.goals.indexOf(goal), 1, ...variants);
    return variants.length > 0;
  }

  private achieve(goal: Goal, { route, attempt: found }: Approach): void {
    const { runner, trail } = this;
    const made = this.after(route, () => {
      if (this.split(goal, found)) return undefined;
      const kind = runner.branch(() => kindOf(runner, runner.play(found.move)));
      const attempt = runner.probe(pinned(runner, this.refined(found, kind)));
      if (!attempt.tookEffect) return undefined;
      this.signers.learn(attempt.traced());
      return runner.branch(() => {
        const played = runner.play(attempt.move);
        return { attempt, kind: kindOf(runner, played), isWorthAdopting: isWorthAdopting(runner, played) };
      });
    });
    if (!made) return;
    const { attempt, kind } = made;
    const isKept =
      (kind === "deposit" || this.isFirstLoan(kind, attempt) || made.isWorthAdopting) &&
      !route.some((it) => it.isExtreme);
    const history = trail.historyOf(attempt);
    const kept = this.keep(isKept ? [...route, attempt.move] : route, isKept);
    goal.achievement = {
      attempt,
      kind,
      enablers: route,
      history,
      route: route.slice(kept),
      after: trail.moves.filter((it) => it !== attempt.move),
    };
    this.achieved.push(goal.achievement);
    noteFeeds(runner.draft, runner.roster, attempt.call);
    this.markStale(attempt);
    if (kept > route.length && !goal.isRepeat && this.isEntrance(attempt.move, kind))
      this.goals.push(...repeatVariants(runner, goal, attempt));
  }

  private refined(found: Attempt, kind: MoveKind): Attempt {
    const { runner } = this;
    if (kind === "deposit") return enlarged(runner, found);
    const attempt = forTheAdmin(runner, found);
    return kind === "creation" || isAdminsMove(attempt) ? tuned(runner, attempt) : attempt;
  }

  private isFirstLoan(kind: MoveKind, { move }: Attempt): boolean {
    return kind === "loan" && !this.trail.kept.some((it) => it.kind === "loan" && it.move.contract === move.contract);
  }

  /** A contract's other ways in are for the same tokens and users, so they need not be repeated too. */
  private isEntrance(move: Move, kind: MoveKind): boolean {
    if (kind === "deposit" && !this.entrances.has(move.contract)) this.entrances.set(move.contract, functionIdOf(move));
    return kind === "creation" || this.entrances.get(move.contract) === functionIdOf(move);
  }

  /**
   * Keeps as many of the moves as it should, and says how many.
   * @param isWhole Whether they end in a deposit or a new contract, which shows that they shut nothing.
   */
  private keep(moves: readonly Move[], isWhole: boolean): number {
    const { runner, trail } = this;
    const end = isWhole ? -1 : moves.findIndex((it) => it.gap ?? it.isExtreme ?? it.args);
    const some = end < 0 ? moves : moves.slice(0, end);
    const hasRoom = this.isKeeping && some.length > 0 && trail.kept.length + some.length <= LONGEST_TRAIL;
    if (!hasRoom || (!isWhole && !isHarmless(runner, some, this.achieved))) return 0;
    for (const [count, move] of some.entries()) {
      const kept = trail.keep(trail.moves.includes(move) ? { ...move } : move);
      // Its twin may have done it already.
      if (!kept && count === some.length - 1) return count;
      if (!kept) continue;
      this.markStale(kept.attempt);
      const twin = kept.kind === "setting" ? forSecondToken(runner, kept.attempt) : undefined;
      if (twin) trail.keep(twin);
    }
    return some.length;
  }

  /** The open goals that looked where this wrote, or at a contract that it paid. */
  private markStale({ writes, effects }: Attempt): void {
    const tables = new Set(writes.map(({ key }) => key.table));
    const fresh = [...tables].filter((table) => !this.written.has(table));
    for (const table of fresh) this.written.add(table);
    const paid = effects.transfers.map(({ to }) => to);
    for (const goal of this.goals) {
      const attempt = goal.achievement ? undefined : goal.approach?.attempt;
      const isTouched =
        attempt?.lookups.some(({ table }) => tables.has(table)) || paid.includes(attempt?.effects.contract ?? "");
      if (isTouched || effects.created.length > 0) goal.isStale = true;
      if (attempt?.lookups.some(({ table }) => fresh.includes(table))) goal.spent = 0;
    }
  }
}
