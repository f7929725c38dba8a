// Works out the set-up of some contracts by trying it. It takes no seed and reads no clock, so the same files always
// get the same plan.
import type { ScratchLedger } from "../../contract/scratch-ledger.js";
import {
  EMPTY_PLAN,
  type PlanAction,
  type PlannedStart,
  referencesIn,
  type SetupPlan,
} from "../../contract/set-up-plan.js";
import type { LearningProgress } from "../../protocol/events.js";
import { Learner } from "./learner.js";
import { EFFORTS } from "./moves/effort.js";
import { Goal } from "./moves/goal.js";
import { putSetUpFirst } from "./starts/choose-set-up.js";
import { describeFunctions } from "./starts/describe-functions.js";
import { TourPlanner } from "./starts/tours.js";
import { actionsOf, startsOf } from "./starts/write-starts.js";
import type { DraftPlan } from "./wiring/draft-plan.js";
import type { TestLedger } from "../../contract/test-states.js";
import { reachOf } from "./tests/reach.js";
import { UnfitState } from "./tests/unfit-state.js";

/** In the chain's units of work: for the search, and then for reaching again the functions that set-up used. */
const MOST_WORK = 16e9;
const MOST_WORK_AFTER = 2e9;
/** In a test's state the hardest part is already done. */
const SHARE_FOR_A_TEST = 0.6;
/** Every function should be tried once however large the protocol is, so that its signers are known. */
const SHARE_OF_THE_UNTRIED = 2;

const shareFor = ({ draft }: Learner): number => (draft.test ? SHARE_FOR_A_TEST : 1);

type OnProgress = (progress: LearningProgress) => void;

/** Once the work is spent, a goal that has just become possible still gets a little. */
function search(learner: Learner, mostLevel: number): void {
  const shareOf = ({ effort, visits }: Goal): number =>
    effort < 0 ? SHARE_OF_THE_UNTRIED : 1 + Number(visits === 0) / 8;
  const isEligible = (goal: Goal): boolean => learner.runner.spent < MOST_WORK * shareFor(learner) * shareOf(goal);
  learner.report("deploying");
  learner.rebuild([]);
  learner.report("searching");
  do learner.explore({ mostLevel: 0, isEligible });
  while (learner.deployWhatIsMissing());
  learner.explore({ mostLevel, isEligible });
  learner.report("shortening");
  learner.settle();
}

/** A function whose only way is gone, or is a part of set-up, must be reached from the state that set-up leaves. */
function reachAgain(learner: Learner, planner: TourPlanner, lost: readonly Goal[]): void {
  const { agenda } = learner.explorer;
  const isSame = (left: Goal, right: Goal): boolean =>
    left.contract.name === right.contract.name && left.form === right.form;
  const placed = agenda.goals.filter((it) => it.achievement && !lost.includes(it));
  const fresh = lost
    .filter((goal) => !placed.some((it) => isSame(it, goal)) && lost.find((it) => isSame(it, goal)) === goal)
    .map(({ contract, form, achievement }) => {
      const goal = new Goal(contract, form);
      goal.args = achievement?.attempt.move.args;
      goal.start = achievement?.attempt.move.assignment ?? goal.start;
      return goal;
    });
  agenda.replace(lost, fresh);
  const limit = learner.runner.spent + MOST_WORK_AFTER * shareFor(learner);
  learner.explore({ mostLevel: 1, isEligible: (goal) => fresh.includes(goal) && learner.runner.spent < limit });
  for (const goal of planner.place(fresh)) goal.reopen();
}

/** Without the stand-ins and the blank code that were only tried. */
function planOf(draft: DraftPlan, actions: readonly PlanAction[], starts: readonly PlannedStart[]): SetupPlan {
  const { blanks, standIns, ...declarations } = draft.declarations;
  const referred = referencesIn([actions, starts]);
  const isReferred = (kind: string, name: string): boolean =>
    referred.some((it) => it.$ref === kind && it.name === name);
  return {
    ...EMPTY_PLAN,
    ...declarations,
    ...(draft.base.state && { state: draft.base.state }),
    standIns: standIns.filter(
      ({ name }) => isReferred("address", name) || !draft.book.isIdle(name) || draft.book.isPlaced(name),
    ),
    blanks: blanks.filter(({ name }) => isReferred("blank", name)),
    actions,
    starts,
  };
}

function learnWith(learner: Learner, measuresReach: boolean): SetupPlan {
  const { draft, deployer, runner, trail, explorer } = learner;
  search(learner, EFFORTS.length - 1);
  const isOpen = ({ achievement }: Goal): boolean => achievement?.attempt.effects.changedState ?? false;
  if (draft.test && !explorer.agenda.goals.some(isOpen))
    throw new UnfitState("is a state in which no function takes effect");
  const setUpLength = putSetUpFirst(learner);
  const planner = new TourPlanner(runner, trail, setUpLength);
  reachAgain(learner, planner, planner.place(explorer.agenda.goals));

  const { usage, shut } = describeFunctions(runner, explorer.agenda.goals, explorer.signers);
  const actions = [...deployer.actions, ...trail.kept.slice(0, setUpLength).flatMap(actionsOf)];
  const starts = startsOf(trail.kept, setUpLength, planner.tours, usage, draft.book.actors);
  const reach = measuresReach && { reach: reachOf(learner, planner.tours) };
  return { ...planOf(draft, actions, starts), usage, shut, ...reach };
}

/** @param measuresReach For a plan that is to be compared with those from tests' states. */
export const learnPlan = (
  ledger: ScratchLedger,
  onProgress: OnProgress = () => undefined,
  measuresReach = false,
): SetupPlan => learnWith(new Learner(ledger, onProgress), measuresReach);

/** @throws UnfitState */
export const learnFromTest = (ledger: TestLedger): SetupPlan =>
  learnWith(new Learner(ledger, () => undefined, ledger), false);

/** A plan that only makes the contracts exist, with what they need. It is for a pack that finds its own moves. */
export function learnDeployment(ledger: ScratchLedger, onProgress: OnProgress = () => undefined): SetupPlan {
  const learner = new Learner(ledger, onProgress);
  search(learner, 0);
  const creations = learner.trail.kept.findLastIndex(({ kind }) => kind === "creation") + 1;
  return planOf(
    learner.draft,
    [...learner.deployer.actions, ...learner.trail.kept.slice(0, creations).flatMap(actionsOf)],
    [],
  );
}
