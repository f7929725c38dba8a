// Set-up as a search: seeks a way for each function to take effect, and keeps the moves that others can build on.
import { keysOfTable } from "../evidence/keys.js";
import { noteFeeds } from "../wiring/dependency-needs.js";
import { Agenda } from "./agenda.js";
import { approachByAftermath, approachByExtremes } from "./approaches/extremes.js";
import { approachByMerkleTree } from "./approaches/merkle.js";
import { revisionFor } from "./approaches/revision.js";
import { approachByUpkeep } from "./approaches/upkeep.js";
import type { Attempt } from "./attempt.js";
import { type Effort, EFFORTS } from "./effort.js";
import type { Approach, Goal } from "./goal.js";
import { isWorthAdopting, Keeper } from "./keeper.js";
import { isAdminsMove, kindOf, type MoveKind, onlyCallerOf } from "./kinds.js";
import type { Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";
import { Pursuit } from "./pursuit.js";
import { enlarged, forTheAdmin, pinned, tuned } from "./refine.js";
import { SignerBook } from "./signer-book.js";
import type { Trail } from "./trail.js";
import { actionVariants, repeatVariants } from "./variants.js";
import { withOptions } from "./approaches/options.js";

const REVISIONS_PER_LEVEL = 12;

export interface Exploration {
  /** Of effort. */
  readonly mostLevel: number;
  readonly isEligible: (goal: Goal) => boolean;
}

export class Explorer {
  readonly agenda: Agenda;
  readonly keeper: Keeper;
  readonly signers: SignerBook;
  /** The parts that select an action, and already have a goal for each. */
  private readonly selectors = new Set<string>();

  constructor(
    private readonly runner: MoveRunner,
    private readonly trail: Trail,
    private readonly onGoal: () => void,
  ) {
    this.agenda = new Agenda(runner);
    this.keeper = new Keeper(runner, trail, this.agenda);
    this.signers = new SignerBook(runner);
  }

  /** @throws UnmetNeed. It can then be called again, and goes on where it was. */
  explore({ mostLevel, isEligible }: Exploration): void {
    const { agenda } = this;
    for (let level = 0; level <= mostLevel; level++)
      for (let goal = agenda.next(level, isEligible); goal; goal = agenda.next(level, isEligible))
        this.pursue(goal, level);
  }

  private pursue(goal: Goal, level: number): void {
    const { runner, trail, agenda, keeper } = this;
    const { spent } = runner;
    const isFresh = goal.effort < level;
    // The state has changed much since the least effort was made.
    if (isFresh && level === 1) goal.triedEnablers.clear();
    // A contract that is not made leaves all of its functions shut.
    const effort = EFFORTS[goal.form.creates ? Math.max(level, 1) : level] as Effort;
    const pursuit = new Pursuit(runner, trail, agenda.achieved, goal, effort);
    let approach = pursuit.extend(pursuit.begin(isFresh));
    if (!approach.attempt.tookEffect && keeper.isOpen) {
      const host = { goals: agenda.goals, kept: trail.moves, replace: keeper.replace.bind(keeper) };
      approach = approachByMerkleTree(runner, goal, approach, host) ?? approach;
    }
    const isHard = isFresh && level > 0 && !goal.isRepeat && onlyCallerOf(runner, goal.approach?.attempt) === undefined;
    if (!approach.attempt.tookEffect && isHard) approach = this.tryHarder(pursuit, approach, level);
    if (!approach.attempt.tookEffect) runner.requireNoLastNeed(approach.route, approach.attempt, isHard);
    if (approach.attempt.tookEffect)
      this.achieve(goal, withOptions(runner, pursuit.shortened(approach), agenda.achieved));
    else this.putAside(goal, approach);
    goal.effort = Math.max(goal.effort, level);
    goal.isStale = false;
    goal.visits++;
    goal.spent += runner.spent - spent;
    this.onGoal();
  }

  /** The ways in which no single move gets the call further. */
  private tryHarder(pursuit: Pursuit, approach: Approach, level: number): Approach {
    const { runner, trail } = this;
    const { achieved } = this.agenda;
    for (const approachBy of [approachByAftermath, approachByUpkeep, approachByExtremes]) {
      const further = approachBy(runner, pursuit, approach, achieved);
      if (further) return pursuit.extend(further);
    }
    const revision = revisionFor(runner, trail, approach, achieved, REVISIONS_PER_LEVEL * level);
    if (!revision || (revision.replaced && !this.keeper.replace(revision.replaced, revision.move))) return approach;
    const { route, attempt } = runner.branch(() => ({
      route: runner.playSome(revision.replaced ? approach.route : [...approach.route, revision.move]),
      attempt: pursuit.retry(approach.attempt, approach.attempt.move.gap),
    }));
    const revised = attempt && pursuit.extend({ route, attempt });
    if (!revision.replaced || revised?.attempt.tookEffect) return revised ?? approach;
    // An odd value that opens nothing must not stay in set-up.
    this.keeper.replace(revision.move, revision.replaced);
    return approach;
  }

  private putAside(goal: Goal, approach: Approach): void {
    const { route, attempt } = approach;
    if (goal.approach?.attempt.reason !== attempt.reason) this.after(route, () => this.split(goal, attempt));
    const [last] = attempt.lookups;
    goal.isBare =
      last !== undefined && keysOfTable(this.runner.draft.ledger.port, last.contract, last.table).length === 0;
    goal.approach = approach;
  }

  private achieve(goal: Goal, { route, attempt: found }: Approach): void {
    const { runner, trail, agenda, keeper } = this;
    const made = this.after(route, () => {
      if (this.split(goal, found)) return undefined;
      const refined = runner.probe(pinned(runner, this.refined(found)));
      const attempt = (refined.tookEffect ? refined : found).traced();
      this.signers.learn(attempt);
      const played = runner.play(attempt.move);
      return { attempt, kind: kindOf(runner, played), isAdopted: isWorthAdopting(runner, played) };
    });
    if (!made) return;
    const { attempt, kind, isAdopted } = made;
    const { move } = attempt;
    const isWanted = (isAdopted || keeper.isWanted(kind, move)) && !route.some((it) => it.isExtreme);
    const history = trail.historyOf(attempt);
    const kept = keeper.keep(isWanted ? [...route, move] : route, isWanted);
    const after = trail.moves.filter((it) => it !== move);
    goal.achievement = {
      attempt,
      kind,
      isRepeat: goal.isRepeat,
      enablers: route,
      history,
      route: route.slice(kept),
      after,
    };
    agenda.achieved.push(goal.achievement);
    agenda.noteEffects(attempt);
    noteFeeds(runner.draft, runner.roster, attempt.call);
    if (kept > route.length && !goal.isRepeat && keeper.isWorthRepeating(kind, move))
      agenda.goals.push(...repeatVariants(runner, goal, attempt));
  }

  private refined(found: Attempt): Attempt {
    const { runner } = this;
    const kind: MoveKind = runner.branch(() => kindOf(runner, runner.play(found.move)));
    if (kind === "deposit") return enlarged(runner, found);
    const attempt = forTheAdmin(runner, found);
    return kind === "creation" || isAdminsMove(attempt) ? tuned(runner, attempt) : attempt;
  }

  /** Puts a goal for each of its actions in the goal's place, and says whether there are any. */
  private split(goal: Goal, attempt: Attempt): boolean {
    const variants = this.keeper.isOpen ? actionVariants(this.runner, goal, attempt, this.selectors) : [];
    if (variants.length > 0) this.agenda.replace([goal], variants);
    return variants.length > 0;
  }

  private after<T>(route: readonly Move[], code: () => T): T {
    return this.runner.branch(() => {
      this.runner.playAll(route);
      return code();
    });
  }
}
