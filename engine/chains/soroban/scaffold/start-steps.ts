// A plan's starts as steps of the suite's handlers.
import {
  contractsOf,
  handlerNameOf,
  isReference,
  type PlannedStep,
  type Reference,
  referencesIn,
  type SetupPlan,
} from "../../../contract/set-up-plan.js";
import type { Gap } from "../../../core/time/gap.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { donationHandlersOf, functionHandlersOf } from "./planned-handlers.js";
import type { SuiteSubject } from "./suite-contracts.js";

export interface HandlerStep {
  readonly handler: string;
  readonly actor: string;
  readonly args: Fields;
  readonly gap: Gap | undefined;
}

export interface HandlerStart {
  readonly name: string;
  readonly steps: readonly HandlerStep[];
}

/** A repro has no starts, so its ledger would lack code that only a start uploads. */
function needsMoreCode({ args }: PlannedStep, plan: SetupPlan): boolean {
  const uploaded = referencesIn(plan.actions.filter((action) => "args" in action && !action.stuck));
  const isLacking = ({ $ref, name }: Reference): boolean =>
    $ref === "blank" ||
    ($ref === "code" && plan.state !== undefined && !contractsOf(plan).some(({ code }) => code === name));
  return referencesIn(args).some(
    (one) => isLacking(one) && !uploaded.some((it) => it.$ref === one.$ref && it.name === one.name),
  );
}

/** A step that no handler can take is left out, and so is a start that has no other. No two have one name. */
export function startsOf(subject: SuiteSubject): HandlerStart[] {
  const { plan, main } = subject;
  const deployed = subject.contracts.filter(({ isDeployed }) => isDeployed);
  const handlers = deployed.flatMap((contract) => functionHandlersOf(contract, subject));
  const donations = deployed.flatMap((contract) => donationHandlersOf(contract, subject));

  function handlerStepOf(step: PlannedStep): HandlerStep | [] {
    const { contract, actor, args, gap } = step;
    if (needsMoreCode(step, plan)) return [];
    if (plan.mocks.some(({ name }) => name === contract))
      return { handler: handlerNameOf(contract, step.function, main.name), actor, args, gap };
    const handler = handlers.find((it) => it.contract === contract && it.function === step.function);
    if (handler) {
      const [onlyActor = actor] = handler.signingParameters.length === 0 ? handler.signingAdmins : [];
      return handler.undrawable.length > 0 ? [] : { handler: handler.name, actor: onlyActor, args, gap };
    }
    const recipient = step.function === "transfer" && isReference(args.to) ? args.to.name : undefined;
    const donation = donations.find(({ token, to }) => token === contract && to === recipient);
    return donation ? { handler: donation.name, actor, args: { amount: args.amount }, gap } : [];
  }

  const names = new Set<string>();
  return plan.starts.flatMap((start) => {
    const steps = start.steps.flatMap(handlerStepOf);
    let { name } = start;
    for (let copy = 2; names.has(name); copy++) name = `${start.name} ${copy}`;
    names.add(name);
    return steps.length > 0 ? { name, steps } : [];
  });
}
