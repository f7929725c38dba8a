// Everyone can leave, in any order, with what the contract says is theirs.
import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { callText } from "../../arguments.js";
import { departing } from "../exploits/departures.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { type StepRule, warning, worstOf } from "../framework/detector.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Holdings } from "../model/leaving-holdings.js";
import { everyoneLeaves, type LeavingOptions } from "../model/leaving.js";
import { faultDiagnosis, shortageDiagnosis } from "./blame.js";
import { type Blockage, blockagesOnLeaving } from "./blockage.js";
import { isAdminsCall, isTuning, takesCashAway } from "./excuses.js";

/** Of one function in one case. Later ones mostly show the same, and each costs hundreds of calls. */
const MOST_JUDGED_CALLS = 3;
/** In a set with more, a function is judged once in a case, in one order, and on the contracts that it reached. */
const MOST_FUNCTIONS_OF_A_SMALL_SET = 50;
/** With more, shrinking a mere warning would take much of a run's time. */
const MOST_CONTRACTS_FOR_A_WARNING = 2;

const isLargeSet = ({ checked }: JudgedStep): boolean =>
  [...checked.members.values()].flatMap(({ functions }) => functions).length > MOST_FUNCTIONS_OF_A_SMALL_SET;

const optionsFor = (step: JudgedStep): LeavingOptions => (isLargeSet(step) ? { among: step.call.effects.reached } : {});

/** The step's signers go first, so that any harm falls on others. Then they go last. */
function ordersFor(step: JudgedStep): string[][] {
  const { checked, call, afterwards } = step;
  const signers = call.signers.filter((signer) => checked.people.all.includes(signer));
  const everyone = [...new Set([...signers, ...checked.people.all])];
  const order = afterwards(() => everyone.filter((person) => new Holdings(checked, person).hasStake));
  if (order.length === 0) return [];
  return order.length === 1 || isLargeSet(step) ? [order] : [order, order.toReversed()];
}

function isWorthJudging(step: JudgedStep, earlier: readonly ExecutedCall[]): boolean {
  const { call, history, approval } = step;
  if (approval || isAdminsCall(call, step) || history.hasPriceMoved) return false;
  if (call.changes.length === 0 && call.flows.length === 0) return false;
  if (says(call.function, "token's approval")) return false;
  const repeats = history.calls.filter((made) => made.function === call.function).length;
  if (repeats >= (isLargeSet(step) ? 1 : MOST_JUDGED_CALLS)) return false;
  return ![...earlier, call].some((made) => takesCashAway(made, step));
}

/** A later deposit hides such a shortage, and the next payout would seem to bring it about. */
function holdsInWhatATestLeft({ checked }: JudgedStep, isShort: (order: readonly string[]) => boolean): boolean {
  const { stage, beganFromTest } = checked.port;
  const { start } = stage;
  if (!beganFromTest || !start) return false;
  return checked.probe(() => {
    stage.restore(start);
    return isShort(checked.people.all);
  });
}

export const everyoneCanStillLeave: StepRule = (step) => {
  const { instead, afterwards } = step;
  const earlier = step.earlierCalls();
  const orders = isWorthJudging(step, earlier) ? ordersFor(step) : [];
  const blockagesIn = (order: readonly string[]): Blockage[] => blockagesOnLeaving(step, order, optionsFor(step));
  const isShort = (order: readonly string[]): boolean => blockagesIn(order).some(({ shortage }) => shortage);
  const wasShortBefore = (): boolean =>
    orders.some((order) => instead(() => isShort(order))) || holdsInWhatATestLeft(step, isShort);
  for (const order of orders) {
    const blockages = afterwards(() => blockagesIn(order));
    const faults = blockages.map((it) => (it.shortage ? undefined : faultDiagnosis(step, it)));
    const [short] = blockages.flatMap((it) => (it.shortage && shortageDiagnosis(step, it, it.shortage)) ?? []);
    const result = worstOf([...faults, short && !wasShortBefore() ? short : undefined]);
    if (typeof result !== "object") continue;
    const wasTuned = earlier.some((made) => isTuning(made, step));
    if (result.isCertain && !wasTuned) return result;
    if (step.checked.members.size > MOST_CONTRACTS_FOR_A_WARNING) return undefined;
    return wasTuned ? warning(`${result.message} An admin's setting may be the cause.`, ...result.plans) : result;
  }
  return orders.length > 0 ? true : undefined;
};

/** Each call by which people now leave, as one that might fail after those before it. */
export function blockedExitSuspicions(step: JudgedStep): Suspicion[] {
  return ordersFor(step).flatMap((order) => {
    const departures = step.afterwards(() => everyoneLeaves(step, order, optionsFor(step)));
    return departures.flatMap(({ person, moves }, turn) =>
      moves.flatMap((move, at) => {
        if (move.kind === "wait") return [];
        const before = departing(...departures.slice(0, turn), { person, moves: moves.slice(0, at) });
        const fails: ExploitPlan = (script) => script.call(move.call, { ending: "traps" });
        const claim = `After ${step.call.function}, ${nameOf(person)} cannot leave: ${callText(move.call)} traps.`;
        return [{ claim, plan: inTurn(takeStep(step), before, fails) }];
      }),
    );
  });
}
