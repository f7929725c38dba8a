// A fork cannot list storage. Its plan is a snapshot's, made from the entries that views and trial calls have read.
import type { AddressRules } from "../../../contract/port.js";
import type { SnapshotLedger } from "../../../contract/scratch-ledger.js";
import type { PlanAction, SetupPlan } from "../../../contract/set-up-plan.js";
import type { StoredEntry } from "../../../contract/storage.js";
import { planSnapshot } from "./plan-snapshot.js";
import { storedAddressesOf } from "./stored-addresses.js";
import { callViews } from "./view-calls.js";

/** With an admin or a token that one pass has found, the calls of the next get further. */
const MOST_PASSES = 3;
/** For each contract. A suite and its repros spell them out. */
const MOST_ENTRIES = 48;

/** Settings that name someone come first, then what names nobody, and then holders' records. */
function rankOf(entry: StoredEntry, rules: AddressRules): number {
  const { inSettings, others } = storedAddressesOf([entry], rules);
  if (inSettings.size > 0) return 0;
  return others.size === 0 ? 1 : 2;
}

/** Has set-up read what was found, so that the checks and the steps' arguments know of it. */
function withEntries(plan: SetupPlan, found: readonly StoredEntry[], rules: AddressRules): SetupPlan {
  const actions = plan.actions.map((action): PlanAction => {
    if (action.kind !== "adopt") return action;
    const own = found.filter(({ contract, isBundle }) => contract === action.address && !isBundle);
    const ranked = own.sort((left, right) => rankOf(left, rules) - rankOf(right, rules));
    return own.length > 0 ? { ...action, entries: ranked.slice(0, MOST_ENTRIES).map(({ id }) => id) } : action;
  });
  return { ...plan, actions };
}

/**
 * @param open Gives a new ledger each time, since one never forgets whom a name stood for.
 * @param addresses The contracts to test, the main one first.
 */
export function planFork(open: () => SnapshotLedger, addresses: readonly string[]): SetupPlan {
  const viewed = open();
  const rules = viewed.port.addresses;
  callViews(viewed, addresses);
  let found = viewed.fetchedEntries();
  for (let pass = 1; ; pass++) {
    const ledger = open();
    ledger.fetch(found.map(({ id }) => id));
    /** The addresses that the contracts store, and the tokens that calls have shown the main one to hold. */
    const countParties = (): number => {
      const own = ledger.fetchedEntries().filter(({ contract }) => addresses.includes(contract));
      const { inSettings, others } = storedAddressesOf(own, rules);
      return new Set([...inSettings, ...others, ...ledger.tokensHeldBy(addresses[0] as string)]).size;
    };
    const known = countParties();
    const plan = planSnapshot(ledger, addresses);
    ledger.reset([], []);
    const isSettled = countParties() === known;
    found = ledger.fetchedEntries();
    if (isSettled || pass === MOST_PASSES) return withEntries(plan, found, rules);
  }
}
