// A worker's part in planning from tests' states.
import { loadScaffolder } from "../../chains/registry.js";
import type { Scaffolder } from "../../contract/scaffolder.js";
import type { SetupPlan, TestState } from "../../contract/set-up-plan.js";
import type { ContractsTarget } from "../../contract/target.js";
import type { SiftedTests, TestLedger, TestSource } from "../../contract/test-states.js";
import { type CodeFile, nameCodeFiles } from "../../contract/usual-names.js";
import { messageOf, SuiteError } from "../../core/errors.js";
import { learnFromTest, scout, UnfitState } from "../../infer/set-up/index.js";
import { withLaws } from "./learn-laws.js";
import { cachedPlan } from "./plan-cache.js";

const filesOf = ({ file, others }: ContractsTarget): CodeFile[] => nameCodeFiles([file, ...others]);

export const sift = async (target: ContractsTarget, source: TestSource): Promise<SiftedTests> =>
  (await loadScaffolder()).siftTests(source, filesOf(target));

/**
 * A test can leave anything at all, and the run can do without its state. So whatever goes wrong is the state's reason.
 * @throws SuiteError, whose message follows the word "it".
 */
async function onState<T>(
  target: ContractsTarget,
  state: TestState,
  task: string,
  work: (ledger: TestLedger, scaffolder: Scaffolder) => T,
): Promise<T> {
  const scaffolder = await loadScaffolder();
  const files = filesOf(target);
  const terms = [task, Buffer.from(state.snapshot).toString("base64")];
  try {
    return cachedPlan(scaffolder, files, terms, () => work(scaffolder.openTestState(files, state), scaffolder));
  } catch (thrown) {
    throw new SuiteError(
      thrown instanceof UnfitState ? thrown.message : `could not be set up: ${messageOf(thrown)}`,
      null,
    );
  }
}

export const scoutState = (target: ContractsTarget, state: TestState): Promise<number[]> =>
  onState(target, state, "scout", scout);

/** To learn laws the plan's suite is set up, so a state which would fail there is skipped too. */
export const learnFromState = (target: ContractsTarget, state: TestState): Promise<SetupPlan> =>
  onState(target, state, "learn", (ledger, scaffolder) =>
    withLaws(scaffolder, { ...target, plan: learnFromTest(ledger) }),
  );
