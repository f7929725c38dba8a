// The deployer makes the contracts exist, and the explorer then seeks a way for each function to take effect. A call that
// shows set-up to lack something interrupts either. That is supplied, and all is run again from the start.
import type { ScratchLedger } from "../../contract/scratch-ledger.js";
import type { LearningProgress } from "../../protocol/events.js";
import { type Exploration, Explorer } from "./moves/explorer.js";
import type { Goal } from "./moves/goal.js";
import { functionIdOf, type Move } from "./moves/move.js";
import { MoveRunner } from "./moves/move-runner.js";
import { Trail } from "./moves/trail.js";
import { PlanRunner } from "./run-plan.js";
import { Deployer } from "./wiring/deployer.js";
import { DraftPlan } from "./wiring/draft-plan.js";
import { UnmetNeed } from "./wiring/needs.js";
import type { TestLedger } from "../../contract/test-states.js";

const MOST_REMEDIES = 48;

export class Learner {
  readonly draft: DraftPlan;
  readonly deployer: Deployer;
  readonly runner: MoveRunner;
  readonly trail: Trail;
  readonly explorer: Explorer;
  /** What it is doing, for its user. */
  private stage = "";
  private remedies = 0;

  constructor(
    ledger: ScratchLedger,
    private readonly onProgress: (progress: LearningProgress) => void,
    test?: TestLedger,
  ) {
    const planRunner = new PlanRunner(ledger);
    this.draft = new DraftPlan(ledger, test);
    this.deployer = new Deployer(planRunner, this.draft);
    this.runner = new MoveRunner(planRunner, this.draft, this.deployer);
    this.trail = new Trail(this.runner);
    this.explorer = new Explorer(this.runner, this.trail, () => this.report(this.stage));
  }

  report(stage: string): void {
    const { goals } = this.explorer.agenda;
    const countOf = (some: readonly Goal[]): number =>
      new Set(some.map(({ contract, form }) => functionIdOf({ contract: contract.name, form }))).size;
    this.stage = stage;
    this.onProgress({ stage, open: countOf(goals.filter(({ achievement }) => achievement)), total: countOf(goals) });
  }

  /** Sets up from the start, and then makes these moves the trail. */
  rebuild(moves: readonly Move[], isTraced = false): void {
    this.meetingNeeds(() => {
      this.deployer.run();
      this.trail.replay(moves, isTraced);
    });
  }

  explore(exploration: Exploration): void {
    // A remedy that is tried and taken back may have lost some of them.
    let { moves } = this.trail;
    const explore = (): void => {
      try {
        this.explorer.explore(exploration);
      } finally {
        ({ moves } = this.trail);
      }
    };
    this.runner.restart = () => this.rebuild(moves);
    this.meetingNeeds(explore, () => this.restart(moves));
  }

  /** Code that no contract has been brought to create is deployed directly. It says whether there was any. */
  deployWhatIsMissing(): boolean {
    const { codes } = this.draft;
    const present = [...codes.deployed, ...this.deployer.roster.contracts.map(({ code }) => code)];
    const missing = codes.all.filter((code) => !present.includes(code));
    // It may create some of the others.
    const next = missing.find(({ canCreate }) => canCreate) ?? missing[0];
    if (!next || this.draft.test) return false;
    codes.deployDirectly(next);
    this.restart(this.trail.moves);
    return true;
  }

  /** From now on nothing is supplied, and each call of set-up that is refused gets advice. */
  settle(): void {
    const { draft, deployer, explorer, trail } = this;
    draft.book.settle(explorer.signers.signers);
    deployer.solveAgain();
    deployer.isFinal = true;
    explorer.keeper.isOpen = false;
    this.rebuild(trail.moves, true);
  }

  private restart(moves: readonly Move[]): void {
    this.rebuild(moves);
    this.explorer.agenda.restart(this.trail.moves);
  }

  /** Runs code that a need may interrupt, until none does. @param recover Puts the ledger right after a remedy. */
  private meetingNeeds(code: () => void, recover?: () => void): void {
    for (;;) {
      try {
        return code();
      } catch (thrown) {
        if (!(thrown instanceof UnmetNeed)) throw thrown;
        if (++this.remedies >= MOST_REMEDIES) this.deployer.isFinal = true;
        thrown.remedy(thrown.retry);
        recover?.();
      }
    }
  }
}
