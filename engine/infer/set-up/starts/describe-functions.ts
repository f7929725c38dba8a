// What the search found out about each function: who must sign it, and why it is still shut.
import type { FunctionUsage, ShutFunction } from "../../../contract/set-up-plan.js";
import { keyText } from "../evidence/keys.js";
import { missingKeysOf } from "../evidence/suggestions.js";
import { functionsToReach } from "../moves/agenda.js";
import type { Attempt } from "../moves/attempt.js";
import type { Goal } from "../moves/goal.js";
import { onlyCallerOf } from "../moves/kinds.js";
import { functionIdOf } from "../moves/move.js";
import type { MoveRunner } from "../moves/move-runner.js";
import type { SignerBook } from "../moves/signer-book.js";

function furthestOf(goals: readonly Goal[]): Attempt | undefined {
  const attempts = goals.flatMap(({ approach, formerRefusal }) => approach?.attempt ?? formerRefusal ?? []);
  return attempts.sort((left, right) => right.work - left.work)[0];
}

function reasonOf(runner: MoveRunner, attempt: Attempt | undefined): string {
  if (!attempt) return "Set-up's search did not come to it";
  const caller = onlyCallerOf(runner, attempt);
  if (caller !== undefined) return `It needs the authority of ${caller}, so only that contract can call it`;
  const { error } = attempt.effects;
  if (attempt.ending === "unsignable") return "It needs the authority of someone who is no actor";
  const ending = error?.message ?? "It succeeded, and changed nothing";
  const [missing] = missingKeysOf(attempt.operands);
  const isLast =
    missing && (error?.code === undefined || error.name.startsWith("#")) && missing.id === attempt.lookups[0]?.id;
  const nameOf = (address: unknown): string | undefined => runner.roster.nameOf(address);
  return isLast
    ? `${ending}, after ${nameOf(missing.contract) ?? "a contract"} found no entry ${keyText(missing, nameOf)}`
    : ending;
}

export interface FunctionFindings {
  readonly usage: FunctionUsage[];
  readonly shut: ShutFunction[];
}

/** A function of which there is nothing to say has no usage. */
export function describeFunctions(runner: MoveRunner, goals: readonly Goal[], signers: SignerBook): FunctionFindings {
  const found: FunctionFindings = { usage: [], shut: [] };
  for (const contract of runner.roster.contracts) {
    for (const form of functionsToReach(contract)) {
      const called = { contract: contract.name, function: form.name };
      const own = goals.filter((it) => it.contract.name === contract.name && it.form === form);
      const achieved = own.flatMap(({ achievement }) => achievement?.attempt ?? []);
      const furthest = achieved.length > 0 ? undefined : furthestOf(own);
      const signing = signers.signingFor(functionIdOf({ contract: contract.name, form }), furthest);
      const onlyCaller = onlyCallerOf(runner, furthest);
      const hasWritten = [...achieved, furthest ?? []]
        .flat()
        .some((it) => it.effects.changedState || runner.callsWriter(it.call));
      const isUsedUp = runner.deployer.hasUsedUp(contract, form.name);
      const usage = {
        ...{ signingParameters: [], signingAdmins: [], tokenParameters: [] },
        ...signing,
        ...(isUsedUp && { isSpent: true }),
        ...(hasWritten && !contract.code.writers.has(form.name) && { changesState: true }),
        ...(onlyCaller !== undefined && { onlyCaller }),
      };
      if (Object.values(usage).some((it) => !Array.isArray(it) || it.length > 0))
        found.usage.push({ ...called, ...usage });
      if (achieved.length === 0 && !isUsedUp) found.shut.push({ ...called, reason: reasonOf(runner, furthest) });
    }
  }
  return found;
}
