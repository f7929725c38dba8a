import * as z from "zod";
import { type CommonContext, type Law as LawFor, lawSchema } from "../../../contract/index.js";
import { addressOf, checkOptions, type Participant } from "../../../core/index.js";
import { judgeLaw, type LawOf, type NumericLaw } from "../../../infer/laws/index.js";
import { grouped, participant } from "../../options.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import { declareDetectors } from "../framework/declare.js";
import { type Detector, finding, type RuleResult, type StepRule, warning, worstOf } from "../framework/detector.js";
import type { CheckOptions } from "../framework/options.js";
import { actsAsUser } from "../model/history.js";
import type { JudgedStep } from "../model/judged-step.js";
import { withEarlierDeadline } from "./earlier-deadline.js";
import { foreignSuspicions, takesOnlyListed } from "./foreign-tokens.js";
import { harmOf } from "./harm.js";
import { numbersChangedBy, transitionOf } from "./transition.js";

const PACK = "lawChecks";

/** A relation among the contracts' stored numbers and holdings. */
export type Law = LawFor<Participant>;

/** An admin may sweep, reset or override. But a total must follow its records, and a deadline is a promise to others. */
const bindsAdmins = ({ kind, held }: NumericLaw): boolean =>
  held === undefined || kind === "sum" || kind === "deadline";

/** A pool may pay its own fee in new shares, which lowers the worth of the rest by what they had been overstated. */
function mintsForAnother({ shares: [contract] }: LawOf<"worth">, { checked, call }: JudgedStep): boolean {
  const parties = [...call.signers, ...call.addresses, contract];
  return numbersChangedBy(call, checked).some(
    ({ write, slot, delta }) =>
      write.contract === contract &&
      delta > 0n &&
      slot.filedUnder.length > 0 &&
      slot.filedUnder.every((it) => !parties.includes(it) && !checked.tokens.has(it)),
  );
}

/** Like records may be of several tokens, of which the sample met only one. */
const isPaidInAnotherToken = (law: NumericLaw, { call }: JudgedStep): boolean =>
  law.kind === "covers" && call.payments.length > 0 && call.payments.every(({ token }) => token !== law.total.token);

function keepsLaw(law: NumericLaw, step: JudgedStep): RuleResult {
  const { checked, call, isPrivileged } = step;
  if (isPrivileged && !bindsAdmins(law) && !actsAsUser(call, checked)) return undefined;
  const breach = judgeLaw(law, transitionOf(step));
  if (typeof breach !== "object") return breach && true;
  // Virtual shares and an uncounted gift each leave the learned ratio out by a unit. A real gain shows in a round trip.
  if (law.kind === "worth" && law.held !== undefined && (breach.isDust || mintsForAnother(law, step))) return undefined;

  const evidence = law.held ? `, which held in ${grouped(law.held)} other ${law.held > 1 ? "steps" : "step"}` : "";
  const message = `${call.function} broke this law${evidence}: ${breach.text}.`;
  const harm = harmOf(step, law, breach);
  if (harm) return finding(`${message} ${harm.text}`, harm.plan);
  if (law.held === undefined) return finding(message);
  return law.warns === false || isPaidInAnotherToken(law, step)
    ? true
    : warning(`${message} Nobody was seen to lose by it.`);
}

function keepsDeadline(law: LawOf<"deadline">, step: JudgedStep): RuleResult {
  const next = withEarlierDeadline(law, step);
  const result = next && keepsLaw(law, next);
  if (typeof result !== "object") return worstOf([keepsLaw(law, step), result]);
  const plans = result.plans.map((plan) => inTurn(takeStep(step), plan));
  return worstOf([keepsLaw(law, step), { ...result, message: `Called again, ${result.message}`, plans }]);
}

function ruleOf(law: LawFor<string>): StepRule {
  if (law.kind === "listed") return (step) => takesOnlyListed(law, step);
  return law.kind === "deadline" ? (step) => keepsDeadline(law, step) : (step) => keepsLaw(law, step);
}

function detectorOf(name: string, law: LawFor<string>): Detector {
  const isListed = law.kind === "listed";
  return {
    name,
    rules: [ruleOf(law)],
    suspicions: (step) => (isListed ? foreignSuspicions(law, step) : []),
    findsOmissions: law.held !== undefined,
    // A path that is misspelt fits nothing, and would hold for ever.
    mustDecide: law.held === undefined,
    needs: ["storage", "payments"],
    undecided: isListed ? "no such call took a payment" : "no step changed a number at its paths",
  };
}

/** Gives a function that declares one law as an invariant. Call it once set-up is done. */
export function lawChecks(context: CommonContext, options: CheckOptions): (name: string, law: Law) => void {
  const schema = lawSchema(participant("a contract").transform(addressOf));
  return (name, law) => {
    checkOptions(z.string("expected the law's name"), name, PACK);
    const detector = detectorOf(name, checkOptions(schema, law, `law ${JSON.stringify(name)}`));
    declareDetectors(context, options, { name: PACK, detectors: [detector] });
  };
}
