// A fill that needs no deposit meets a refund of its order only if that can be deposited for this very chain.
import { fit, isSame } from "../../../infer/values/index.js";
import { pin } from "../calls/decision.js";
import { fieldsOf, openerOf, type OrderLifecycle, type Transition } from "../calls/lifecycle.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import type { ArgumentField } from "../interface/layout.js";
import { fixed, THE_SOLVER } from "../sources/value-source.js";
import { FEW_TRIES, LifecycleBuilder } from "./lifecycle-builder.js";

/** A fill that needs no deposit would succeed anyway, and so may be of quite another order than the deposit's. */
function isOfSameOrder(fill: Transition, ownChains: readonly unknown[]): boolean {
  const deposit = openerOf(fill.lifecycle);
  const fields = fieldsOf(fill);
  const hasOneOf = ({ path }: ArgumentField, values: readonly unknown[]): boolean =>
    values.some((it) => isSame(it, fill.honest.values.get(path)));

  const ids = fields.filter(({ role }) => role === "uniqueness");
  const sharesType = fields.some(
    ({ record }) => record !== undefined && fieldsOf(deposit).some((it) => it.record === record),
  );
  if (!sharesType && ids.length === 0) return false;

  const ofDeposit = [...deposit.honest.values.values(), ...deposit.honest.outcome.outputs.map(({ value }) => value)];
  const chains = fields.filter(({ role }) => role === "origin chain" || role === "destination chain");
  // A contract may tell orders apart by all that they hold.
  const repeatsDeposit = (field: ArgumentField): boolean => {
    const { name, path, form, role, record } = field;
    const namesakes = fieldsOf(deposit).filter((it) => it.name === name && it.form.kind === form.kind);
    const values = namesakes.map((it) => deposit.honest.values.get(it.path));
    const isCaller = record === undefined && role !== "depositor" && fill.plan.sources.get(path)?.chosen === THE_SOLVER;
    return namesakes.length === 0 || isCaller || hasOneOf(field, values);
  };
  return (
    ids.every((it) => hasOneOf(it, ofDeposit)) &&
    chains.every((it) => hasOneOf(it, ownChains)) &&
    fields.every(repeatsDeposit)
  );
}

/**
 * A refund that is for the destination's chain is met only here too.
 * @param followers The fills that need no deposit, and the refunds.
 */
export function localLifecycleOf(
  lifecycle: OrderLifecycle,
  followers: readonly FunctionCandidate[],
  builder: LifecycleBuilder,
): OrderLifecycle | undefined {
  const { bridge, chains } = builder.facts;
  const transition = builder.copy(lifecycle, lifecycle.clock.chosen, { isLocal: true });
  for (const { path, form } of fieldsOf(openerOf(lifecycle)).filter(({ role }) => role === "destination chain")) {
    const decision = transition.plan.sources.get(path);
    const own = chains.own.find((it) => fit(it, form, bridge.port.addresses) !== undefined);
    if (decision) pin(decision, fixed(own));
  }
  if (!builder.solved(transition, FEW_TRIES)) return undefined;
  const local = transition.lifecycle;
  builder.follow(local, followers, 2 * FEW_TRIES);
  local.transitions = local.transitions.filter((it) => it.stage !== "fill" || isOfSameOrder(it, chains.own));
  const isNew = ({ name }: Transition): boolean => !lifecycle.transitions.some((it) => it.name === name);
  const isOfUse = local.transitions.some(({ stage }) => stage === "refund") && local.transitions.some(isNew);
  return isOfUse ? local : undefined;
}
