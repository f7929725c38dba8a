// SEP-50's operators: an owner appoints one for all their items until a ledger, and revokes that with a ledger of 0.
import { nameOf } from "../../../core/index.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import { unsigned } from "../exploits/tokens.js";
import { finding, type StepRule } from "../framework/detector.js";
import { operatorGrantOf, standardCall } from "./operation.js";

export const operatorsFollowTheModel: StepRule = (step) => {
  const { checked, call, isPrivileged, afterwards } = step;
  const grant = operatorGrantOf(call, checked);
  if (!grant || grant.owner === grant.operator) return undefined;
  const { owner, operator, lastLedger } = grant;
  if (!call.signers.includes(owner) && !isPrivileged)
    return finding(`${call.function} did not need the signature of ${nameOf(owner)}.`, unsigned(step, owner));

  const read = (): unknown => checked.asToken.read("isApprovedForAll", owner, operator);
  const isInForce = lastLedger !== 0 && lastLedger >= checked.port.now.ledger;
  const relation = `${nameOf(operator)} is ${isInForce ? "no" : "an"} operator of ${nameOf(owner)}'s`;
  if (read() === !isInForce) {
    const plan = inTurn(takeStep(step), (script) => script.same(relation, read));
    return finding(`After ${call.function} until ledger ${lastLedger}, ${relation}.`, plan);
  }

  const revocation = isInForce ? standardCall(checked, "approveForAll", owner, operator, 0) : undefined;
  if (!revocation) return true;
  const outcome = afterwards(() => checked.outcomeOf(revocation));
  if (typeof outcome === "string") return true;
  const refusal: ExploitPlan = (script) => script.call(revocation, { ending: "same_error" });
  return finding(
    `${nameOf(owner)} cannot revoke the operator ${nameOf(operator)}: ${call.function} fails for a ledger of 0, which SEP-50 makes a revocation.`,
    inTurn(takeStep(step), refusal),
  );
};
