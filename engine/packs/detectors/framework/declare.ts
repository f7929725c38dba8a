// Turns detectors into a suite's invariants.
import {
  type CommonContext,
  type ExploitSource,
  portOf,
  registerExploits,
  registerImpact,
} from "../../../contract/index.js";
import {
  addressOf,
  type Call,
  Concern,
  Inconclusive,
  type InvariantCheck,
  type LoggedStep,
  nameOf,
  type Observation,
  spell,
  SuiteError,
} from "../../../core/index.js";
import { isAmount } from "../../arguments.js";
import { packContext } from "../../options.js";
import { failingExploits, workingExploit } from "../exploits/source.js";
import { impactOfPlans } from "../impact/impact.js";
import type { CheckedContract } from "../model/checked-contract.js";
import { analysisOf, type JudgedStep, judgedStepOf, stateChangingCalls } from "../model/judged-step.js";
import { checkedContractsOf } from "./checked-set.js";
import { type Detector, type Diagnosis, type RuleResult, warning, worstOf } from "./detector.js";
import { type CheckOptions, readCheckOptions } from "./options.js";

export interface DetectorPack {
  /** That of the function that a suite calls. */
  readonly name: string;
  readonly detectors: readonly Detector[];
  /** A missing signature is never the cause of what other packs find, though one call may show both. */
  readonly judgesSignatures?: boolean;
  /** Throws for a contract that the pack is not for. */
  readonly requireFit?: (checked: CheckedContract) => void;
}

/** The call of a step that a detector has rules for. They are slow, so they run only if its finding would be new. */
interface PendingJudgement {
  readonly checked: CheckedContract;
  readonly function: string;
  readonly judge: () => RuleResult;
}

/** What a stand-in was asked to do may be just what seems to be left out. */
function allowingForStandIns(result: RuleResult, { checked, call: { effects } }: JudgedStep): RuleResult {
  if (typeof result !== "object" || !result.isCertain) return result;
  const relies = effects.reached.some((it) => !effects.created.includes(it) && checked.port.isIdleAt?.(it));
  const doubt =
    "But it called a stand-in or blank code, which checks and records nothing. Give the real contract's Wasm to be sure.";
  return relies ? warning(`${result.message} ${doubt}`, ...result.plans) : result;
}

function pendingJudgement(
  { rules, refusalRule, findsOmissions }: Detector,
  checked: CheckedContract,
  observation: Observation,
): PendingJudgement | undefined {
  const judged = judgedStepOf(checked, observation);
  if (judged) {
    const judge = (): RuleResult => {
      const result = worstOf(rules.map((rule) => rule(judged)));
      return findsOmissions ? allowingForStandIns(result, judged) : result;
    };
    return { checked, function: judged.call.function, judge };
  }

  const { step } = observation;
  const last = step?.calls.at(-1);
  if (!refusalRule || !step || !last?.error || last.contract !== checked.address) return undefined;
  const effects = checked.port.effectsOf(last);
  if (!effects) return undefined;
  const { history } = analysisOf(checked, step, observation);
  const refused = { checked, effects, history, sender: addressOf(step.actor) };
  return { checked, function: effects.function, judge: () => refusalRule(refused) };
}

/** One of several calls cannot be tried again from the state before the step, which is how the rules judge it. */
function requireOneChange(step: LoggedStep, contracts: readonly CheckedContract[], accept: readonly string[]): void {
  const calls = stateChangingCalls(step);
  const isChecked = (call: Call): boolean =>
    contracts.some(({ address }) => address === call.contract) && !accept.includes(call.function);
  const unjudged = calls.length > 1 ? calls.find(isChecked) : undefined;
  if (!unjudged) return;
  const what = `${nameOf(unjudged.contract)}.${unjudged.function}`;
  throw new Inconclusive(
    `handler "${step.handler}" changes the state by several calls, so ${what} was not judged there. Give each call a handler of its own.`,
  );
}

/** Why the chain cannot serve the detector for this contract, if it cannot. */
function obstacleTo({ needs }: Detector, checked: CheckedContract): string | undefined {
  const reason = needs.map((need) => checked.port.lacks(need, checked.contract)).find((why) => why !== undefined);
  return reason && `${nameOf(checked.contract)} was not judged, as ${reason}`;
}

/** A warning is not saved, so it has no repro to add a line to. */
function adviceOn({ isCertain }: Diagnosis, pack: DetectorPack, detector: Detector, name: string): string {
  const invariant = /^\w+$/.test(detector.name) ? detector.name : spell(detector.name);
  const inSuite = `give ${pack.name} accept: ["${name}"] in the suite`;
  return isCertain
    ? `If that is meant, add \`accept ${invariant} because "…"\` to its repro, or ${inSuite}.`
    : `If that is meant, ${inSuite}. \`squall init\` writes one.`;
}

function checkOf(
  pack: DetectorPack,
  detector: Detector,
  contracts: readonly CheckedContract[],
  accept: readonly string[],
): InvariantCheck {
  const obstacles = contracts.map((checked) => obstacleTo(detector, checked));
  const obstacle = obstacles.find((reason) => reason !== undefined);
  const served = contracts.filter((_, at) => obstacles[at] === undefined);
  let latest: { readonly checked: CheckedContract; readonly diagnosis: Diagnosis } | undefined;

  function judge(observation: Observation): true | undefined {
    latest = undefined;
    // Every contract is asked, so that each one's history has every step.
    const [pending] = served.flatMap((checked) => pendingJudgement(detector, checked, observation) ?? []);
    if (observation.step) requireOneChange(observation.step, served, accept);
    if (!pending || accept.includes(pending.function)) return undefined;
    const subject = `${nameOf(pending.checked.contract)}.${pending.function}`;
    if (observation.isKnown(subject)) return undefined;
    const result = pending.judge();
    if (typeof result !== "object") return result;
    latest = { checked: pending.checked, diagnosis: result };
    const advice = adviceOn(result, pack, detector, pending.function);
    throw new Concern(subject, `${result.message}\n${advice}`, { warning: !result.isCertain, error: result.error });
  }

  const exploitsOf: ExploitSource = (observation) =>
    latest
      ? workingExploit(detector, latest.checked, observation, latest.diagnosis)
      : served.flatMap((checked) => failingExploits(detector, checked, observation));

  const check: InvariantCheck = (observation) => {
    const result = judge(observation);
    // A step can put a contract beyond the detector, as by forcing on it a coin that no flow shows.
    const reason = obstacle ?? served.map((checked) => obstacleTo(detector, checked)).find((it) => it !== undefined);
    if (reason !== undefined) throw new Inconclusive(reason);
    return result;
  };
  registerExploits(check, exploitsOf);
  registerImpact(check, {
    measure: (observation, isFinal) =>
      latest && !detector.movesNoValue
        ? impactOfPlans(latest.checked, latest.diagnosis.plans, observation, isFinal)
        : undefined,
    isAmount: (name) => isAmount({ name, value: 0n }),
    family: pack.judgesSignatures ? "signatures" : "effects",
  });
  return check;
}

export function declareDetectors(suite: CommonContext, options: CheckOptions, pack: DetectorPack): void {
  const context = packContext(suite, pack.name);
  const port = portOf(context.world, pack.name);
  const settings = readCheckOptions(pack.name, options, port);
  const mock = settings.contracts.find((contract) => port.mockAt?.(addressOf(contract)));
  if (mock)
    throw new SuiteError(`${pack.name}: ${nameOf(mock)} is a mock, and not under test. Take it out of \`contracts\`.`);
  const contracts = checkedContractsOf(port, settings);
  for (const checked of contracts) pack.requireFit?.(checked);

  const functions = settings.contracts.flatMap((contract) => port.interfaceOf(contract).functions);
  const unknown = settings.accept.find((accepted) => !functions.some(({ name }) => name === accepted));
  if (unknown !== undefined)
    throw new SuiteError(`${pack.name}: \`accept\` has "${unknown}", and no contract has such a function`);

  for (const detector of pack.detectors) {
    const { name, undecided, costly } = detector;
    const check = checkOf(pack, detector, contracts, settings.accept);
    context.invariant(name, check, { undecided, optional: !detector.mustDecide, costly });
  }
}
