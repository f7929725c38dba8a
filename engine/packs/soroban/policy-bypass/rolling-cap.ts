import {
  addressOf,
  assert,
  type LoggedStep,
  nameOf,
  type Observation,
  type SuiteContext,
  SuiteError,
} from "../../../chains/soroban/index.js";
import { span } from "../../options.js";
import type { PolicyParties } from "./parties.js";
import type { Cap } from "./options.js";
import { greatest, roomUnder, type Spend, spentWithin } from "./spending.js";

/** What the token's events say left the account. */
function announcedOutflow({ events }: LoggedStep, { account, token }: PolicyParties): bigint {
  const ofToken = events.filter(({ contract }) => contract === addressOf(token));
  return ofToken.reduce((total, { topics: [kind, from, to], data }) => {
    const isOutflow = from === account.address && (kind === "burn" || (kind === "transfer" && to !== from));
    const amount: unknown = data instanceof Map ? data.get("amount") : data;
    return isOutflow && typeof amount === "bigint" ? total + amount : total;
  }, 0n);
}

export function rollingCap(
  { world, invariant, watch }: SuiteContext,
  parties: PolicyParties,
  caps: readonly Cap[],
): void {
  const largest = greatest(caps.map(({ amount }) => amount));
  if (parties.balance <= largest) {
    const holding = `${parties.account.name} holds ${parties.format(parties.balance)}`;
    throw new SuiteError(
      `policyBypass: ${holding}, so no spending could pass a cap of ${parties.format(largest)}. Fund it first.`,
    );
  }
  /** Each step is judged while its state is at hand, and remembered for those that follow. */
  const outflows = new WeakMap<LoggedStep, bigint>();
  const spendsOf = ({ log, step, before }: Observation): Spend[] => {
    if (step?.calls.some((call) => call.changedState) && !parties.isByOwner(step)) {
      // A balance misses what came back in the same step, and events miss what a token keeps quiet about.
      outflows.set(step, greatest([before(() => parties.balance) - parties.balance, announcedOutflow(step, parties)]));
    }
    return log.map((it) => ({ ledger: it.ledger, amount: outflows.get(it) ?? 0n }));
  };
  const longest = caps.reduce((left, right) => (right.ledgers > left.ledgers ? right : left));
  const lifetime = Math.max(
    ...parties.agentRules().map(({ valid_until = Infinity }) => valid_until - world.now.ledger),
  );
  const leastAge = Math.floor(Math.min(longest.ledgers - 1, lifetime) / 2);
  /** Whether the step asked for an amount that only the longest window forbids, long enough after a spend to try that. */
  const pressesOn = (step: LoggedStep, earlier: readonly Spend[]): boolean => {
    const { amount } = step.args;
    if (step.handler !== "transfer" || typeof amount !== "bigint") return false;
    const isOld = ({ ledger, amount }: Spend): boolean =>
      amount > 0n && step.ledger - ledger >= leastAge && step.ledger - ledger < longest.ledgers;
    if (leastAge > 0 && !earlier.some(isOld)) return false;
    return caps.every(
      (cap) =>
        amount > roomUnder(earlier, cap, step.ledger) === (cap === longest) ||
        (cap.amount >= longest.amount && cap !== longest),
    );
  };
  invariant(
    "rolling_cap",
    (observation) => {
      const spends = spendsOf(observation);
      for (const cap of caps) {
        const spent = spentWithin(spends, cap, world.now.ledger);
        if (spent <= cap.amount) continue;
        assert.fail(
          `${parties.format(spent)} left ${parties.account.name} within ${span(cap.ledgers)}, and the cap is ${parties.format(cap.amount)}`,
        );
      }
      return (observation.step && pressesOn(observation.step, spends.slice(0, -1))) || undefined;
    },
    {
      undecided: `no case spent enough, over a long enough time, to press on the cap of ${parties.format(longest.amount)} in ${span(longest.ledgers)}. Raise \`steps\` or \`cases\`, and leave \`advance\` to the pack.`,
    },
  );
  for (const cap of caps) {
    watch(
      `spent within ${span(cap.ledgers)}`,
      (observation) => spentWithin(spendsOf(observation), cap, world.now.ledger),
      {
        limit: cap.amount,
        invariant: "rolling_cap",
        unit: nameOf(parties.token),
        decimals: parties.decimals,
      },
    );
  }
}
