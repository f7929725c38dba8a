// How a plan's actions fall into groups, which a printed set-up shows.
import type { ApproveAction, PlanAction } from "../../../contract/set-up-plan.js";

/** The code that the actions deploy before any time has gone by. A refused deployment undoes its upload. */
export function deployedAtOnce(actions: readonly PlanAction[]): Set<string> {
  const wait = actions.findIndex(({ kind }) => kind === "wait");
  const early = wait < 0 ? actions : actions.slice(0, wait);
  return new Set(early.flatMap((action) => (action.kind === "deploy" && !action.stuck ? action.code : [])));
}

/** A blank line sets apart each deployment with its own calls, each run of funding and each run of allowances. */
export function beginsGroup(action: PlanAction, previous: PlanAction | undefined): boolean {
  const isOfTokens = ({ kind }: PlanAction): boolean => kind === "fund" || kind === "approve";
  if (!previous) return action.kind !== "fund";
  if (action.kind === "adopt" || previous.kind === "wait") return false;
  if (isOfTokens(action) || isOfTokens(previous)) return isOfTokens(action) !== isOfTokens(previous);
  if (action.kind !== "call") return true;
  const subject = previous.kind === "call" ? previous.contract : "name" in previous && previous.name;
  return action.contract !== subject;
}

/** Approvals that follow each other on the same terms, and that give each of some spenders each of some tokens. */
export function approvalsFrom(actions: readonly PlanAction[], first: ApproveAction): ApproveAction[] {
  const termsOf = ({ owners, amount, ledgers }: ApproveAction): string =>
    JSON.stringify([owners, `${amount}`, ledgers]);
  const end = actions.findIndex((it) => it.kind !== "approve" || termsOf(it) !== termsOf(first));
  const run = actions.slice(0, end < 0 ? undefined : end) as ApproveAction[];
  const countOf = (keyOf: (action: ApproveAction) => string): number => new Set(run.map(keyOf)).size;
  const pairs = (): number => countOf(({ token, spender }) => JSON.stringify([token, spender]));
  while (pairs() < run.length || countOf((it) => it.token) * countOf((it) => it.spender) > run.length) run.pop();
  return run;
}
