// Works out the set-up of some contracts by trying it. It takes no seed and reads no clock, so the same files always
// get the same plan.
//
// The deployer makes the contracts exist, and the explorer then seeks a way for each function to take effect. A call that
// shows set-up to lack something interrupts either. That is supplied, and all is run again from the start.
import type { LearningProgress } from "../../protocol/events.js";
import type { ScratchLedger } from "../../contract/scratch-ledger.js";
import { referencesIn, type SetupPlan } from "../../contract/set-up-plan.js";
import { leavesOf } from "../values/index.js";
import { isInitializerName } from "../words/meaning.js";
import { says } from "../words/says.js";
import { callerOf, mayBeTokenParameter } from "./address-parameters.js";
import { Explorer } from "./moves/explorer.js";
import type { Goal } from "./moves/goal.js";
import { functionIdOf, type Move } from "./moves/move.js";
import { isLikelyToken } from "./moves/move-arguments.js";
import { MoveRunner } from "./moves/move-runner.js";
import { SignerBook } from "./moves/signer-book.js";
import { Trail } from "./moves/trail.js";
import { PlanRunner } from "./run-plan.js";
import { divideTrail } from "./starts/choose-set-up.js";
import { TourPlanner } from "./starts/tours.js";
import { actionsOf, describeFunctions, startsOf } from "./starts/write-plan.js";
import { Deployer } from "./wiring/deployer.js";
import { DraftPlan } from "./wiring/draft-plan.js";
import { UnmetNeed } from "./wiring/needs.js";
import type { DeployedContract } from "./wiring/roster.js";
import type { FunctionForm } from "../../contract/interface.js";

const MOST_REMEDIES = 48;
/** In the chain's units of work: for the search, and then for the functions that set-up used. */
const MOST_WORK = 16e9;
const MOST_WORK_AFTER = 3e9;

function tokensTakenBy({ inputs }: FunctionForm): number {
  const unnamed = inputs.filter((it) => it !== callerOf(inputs) && mayBeTokenParameter(it));
  const named = leavesOf(inputs).filter(({ form, place }) => form.kind === "address" && isLikelyToken(place));
  return named.length + (unnamed.length > 1 ? unnamed.length : 0);
}

class Learner {
  private readonly draft: DraftPlan;
  private readonly deployer: Deployer;
  private readonly runner: MoveRunner;
  private readonly trail: Trail;
  private readonly signers: SignerBook;
  private readonly explorer: Explorer;
  private remedies = 0;

  constructor(
    ledger: ScratchLedger,
    private readonly onProgress: (progress: LearningProgress) => void,
  ) {
    const planRunner = new PlanRunner(ledger);
    this.draft = new DraftPlan(ledger);
    this.deployer = new Deployer(planRunner, this.draft);
    this.runner = new MoveRunner(planRunner, this.draft, this.deployer);
    this.trail = new Trail(this.runner);
    this.signers = new SignerBook(this.runner);
    this.explorer = new Explorer(this.runner, this.trail, this.signers, this.isSpent, () => this.report("searching"));
    this.runner.restart = () => this.rebuild(this.trail.moves);
    // A function that takes a token should meet a second, and a factory of pairs a third.
    const functions = ledger.codes.flatMap((code) => code.interface.functions.filter(({ isView }) => !isView));
    const makesPairs = functions.some((it) => it.creates && tokensTakenBy(it) > 1);
    if (functions.some((it) => tokensTakenBy(it) > 0)) this.draft.book.leastTokens = makesPairs ? 3 : 2;
  }

  learn(): SetupPlan {
    const { draft, deployer, runner, trail, explorer } = this;
    this.report("deploying");
    this.rebuild([]);
    this.explore(MOST_WORK, 0);
    this.deployWhatIsMissing();
    this.explore(MOST_WORK);

    this.report("shortening");
    draft.book.settle(this.signers.signers);
    deployer.solveAgain();
    deployer.isFinal = true;
    this.rebuild(trail.moves, true);
    const setUpLength = this.putSetUpFirst();
    const planner = new TourPlanner(runner, trail, setUpLength);
    explorer.isKeeping = false;
    this.reachAgain(planner, planner.place(explorer.goals));

    const { usage, shut } = describeFunctions(runner, explorer.goals, this.signers, this.isSpent);
    const actions = [...deployer.actions, ...trail.kept.slice(0, setUpLength).flatMap(actionsOf)];
    const starts = startsOf(trail.kept, setUpLength, planner.tours, usage, draft.book.actors);
    const { blanks, standIns, ...declarations } = draft.declarations;
    const referred = referencesIn([actions, starts]);
    const isReferred = (kind: string, name: string): boolean =>
      referred.some((it) => it.$ref === kind && it.name === name);
    return {
      ...declarations,
      standIns: standIns.filter(({ name, answers }) => isReferred("address", name) || Object.keys(answers).length > 0),
      blanks: blanks.filter(({ name }) => isReferred("blank", name)),
      actions,
      usage,
      starts,
      shut,
    };
  }

  /** An initialiser that set-up called or passed over, or that a parent called on its child. */
  private readonly isSpent = ({ name: contract, code }: DeployedContract, name: string): boolean => {
    if (this.deployer.initializersOf(code).includes(name)) return true;
    const isChild = code.name !== contract || !this.draft.codes.deployed.includes(code);
    return (
      isChild &&
      (isInitializerName(name) || (says(name, "initializer of a part") && this.deployer.wasCalled(contract, name)))
    );
  };

  private report(stage: string): void {
    const { goals } = this.explorer;
    const countOf = (some: readonly Goal[]): number =>
      new Set(some.map(({ contract, form }) => functionIdOf({ contract: contract.name, form }))).size;
    this.onProgress({ stage, open: countOf(goals.filter(({ achievement }) => achievement)), total: countOf(goals) });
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

  private rebuild(moves: readonly Move[], isTraced = false): void {
    this.meetingNeeds(() => {
      this.deployer.run();
      this.trail.replay(moves, isTraced);
    });
  }

  private explore(limit: number, mostEffort?: number): void {
    // A remedy that is tried and taken back may have lost some of them.
    let { moves } = this.trail;
    const explore = (): void => {
      try {
        this.explorer.explore(limit, mostEffort);
      } finally {
        ({ moves } = this.trail);
      }
    };
    this.runner.restart = () => this.rebuild(moves);
    this.meetingNeeds(explore, () => {
      this.rebuild(moves);
      this.explorer.restart();
    });
  }

  /** Code that no contract has been brought to create is deployed directly. */
  private deployWhatIsMissing(): void {
    const { codes } = this.draft;
    for (;;) {
      const missing = codes.all.filter(
        (code) => !codes.deployed.includes(code) && !this.deployer.roster.contracts.some((it) => it.code === code),
      );
      // It may create some of the others.
      const next = missing.find(({ canCreate }) => canCreate) ?? missing[0];
      if (!next) return;
      codes.deployDirectly(next);
      this.rebuild(this.trail.moves);
      this.explorer.restart();
      this.explore(MOST_WORK, 0);
    }
  }

  /** Leaves the trail as set-up's moves and then the busy state's, and says how many are set-up's. */
  private putSetUpFirst(): number {
    const { trail, deployer } = this;
    const { moves, kept } = trail;
    const contracts = deployer.roster.contracts.length;
    const { setUp, busy } = divideTrail(kept, this.explorer.achieved);
    this.rebuild(setUp);
    // A contract that costs tokens to create needs moves that no key shows.
    if (deployer.roster.contracts.length < contracts)
      this.rebuild(moves.slice(0, kept.findLastIndex(({ kind }) => kind === "creation") + 1));
    const taken = trail.moves;
    const rest = moves.filter((it) => (setUp.includes(it) || busy.includes(it)) && !taken.includes(it));
    for (const move of rest) trail.keep(move);
    return taken.length;
  }

  /** A function whose only way is gone, or is a part of set-up, must be reached from the state that set-up leaves. */
  private reachAgain(planner: TourPlanner, lost: readonly Goal[]): void {
    const { explorer, runner } = this;
    const isSame = (left: Goal, right: Goal): boolean =>
      left.contract.name === right.contract.name && left.form === right.form;
    const placed = explorer.goals.filter((it) => it.achievement && !lost.includes(it));
    const again = lost.filter(
      (goal, at) => !placed.some((it) => isSame(it, goal)) && lost.findIndex((it) => isSame(it, goal)) === at,
    );
    const fresh = explorer.retry(again, lost, runner.spent + MOST_WORK_AFTER);
    for (const goal of planner.place(fresh)) explorer.reopen(goal);
  }
}

export const learnPlan = (
  ledger: ScratchLedger,
  onProgress: (progress: LearningProgress) => void = () => undefined,
): SetupPlan => new Learner(ledger, onProgress).learn();
