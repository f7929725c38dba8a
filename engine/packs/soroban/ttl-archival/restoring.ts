// The invariants on what happens once entries are archived.
import { assert, type Attempt, attempt, type SuiteContext } from "../../../chains/soroban/index.js";
import { grouped } from "../../options.js";
import { withKnownTtl } from "./lifecycle.js";
import type { TtlArchivalSettings, RestoreBudget } from "./options.js";

/**
 * Tries each call on a copy of the ledger that was left alone until all of it expired. Time alone may rightly make a
 * call fail, so a failure counts only if the call works at that same time on a copy that someone kept alive.
 */
export function restoreRestoresFunction(
  { world, invariant }: SuiteContext,
  calls: NonNullable<TtlArchivalSettings["calls"]>,
): void {
  const longest = world.settings.ttl.max - 1;
  invariant(
    "restore_restores_function",
    () => {
      const after = Math.max(1, ...withKnownTtl(world).map(({ liveUntil }) => liveUntil + 1 - world.now.ledger));
      let isDecided: true | undefined;
      for (const [name, { signers, call }] of Object.entries(calls)) {
        const tryAfter = (ledgers: number): Attempt<unknown> =>
          world.probe({ signers, after: ledgers }, () => attempt(call));
        const keptAlive = (): Attempt<unknown> =>
          // A ledger on, as one extension falls just short of outliving an entry that has the longest TTL.
          world.probe({ signers, after: after > longest ? 1 : 0 }, () => {
            for (const entry of withKnownTtl(world)) if (entry.status === "live") world.extendTtl(entry, longest);
            return tryAfter(Math.min(after, longest));
          });
        const { error } = tryAfter(after);
        if (!error) isDecided = true;
        else if (error.kind === "over_limit" || keptAlive().ok)
          assert.fail(`"${name}" fails once the entries have expired: ${error.message}`);
      }
      return isDecided;
    },
    { undecided: "its calls were refused even when no entry had expired. Check their `signers`." },
  );
}

export function restoreCostWithinBudget({ invariant }: SuiteContext, budget: RestoreBudget): void {
  invariant(
    "restore_cost_within_budget",
    ({ step }) => {
      for (const call of step?.calls ?? []) {
        const restored = call.rolledBack ? 0 : call.storage.filter((change) => change.restored).length;
        if (restored === 0) continue;
        const within = (what: string, most: number | undefined, cost: () => number | undefined): void => {
          const used = most === undefined ? 0 : (cost() ?? 0);
          assert(
            used <= (most ?? 0),
            `${call.function} ${what.replace("#", grouped(used))}, and the budget is ${grouped(most ?? 0)}`,
          );
        };
        within("restored # entries", budget.entries, () => restored);
        within("read # bytes from disk to restore its entries", budget.bytes, () => call.resources?.diskReadBytes);
        within("cost # stroops with what it restored", budget.fee, () => call.resources?.fee);
      }
    },
    { undecided: "no call restored an entry. Use advance.aimed(), or longer gaps." },
  );
}
