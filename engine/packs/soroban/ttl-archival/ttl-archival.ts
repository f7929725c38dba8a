import {
  advance,
  checkOptions,
  fc,
  type LedgerEntry,
  type Participant,
  type SuiteContext,
  SuiteError,
} from "../../../chains/soroban/index.js";
import { packContext } from "../../options.js";
import { noUnboundedExtension, staysAlive } from "./expiry.js";
import { Lifecycle, withKnownTtl } from "./lifecycle.js";
import { TTL_INVARIANTS, type TtlArchivalOptions, ttlArchivalOptions, type TtlInvariant } from "./options.js";
import { restoreCostWithinBudget, restoreRestoresFunction } from "./restoring.js";
import { temporaryEntriesDecideNothing } from "./temporary.js";

function anyoneExtends({ world, handler }: SuiteContext, actors: readonly Participant[]): void {
  const live = (): LedgerEntry[] => withKnownTtl(world).filter(({ status }) => status === "live");
  handler("extend_ttl", {
    actors,
    optional: true,
    weight: 0.5,
    when: () => live().length > 0,
    args: () =>
      fc.record({
        entry: fc.constantFrom(...live().map(({ label }) => label)),
        ledgers: fc.integer({ min: 1, max: Math.max(1, world.settings.ttl.max - 1) }),
      }),
    call(_, { entry, ledgers }) {
      for (const named of live()) if (named.label === entry) world.extendTtl(named, ledgers);
    },
  });
}

/** Its invariants can still be violated by the entries whose TTLs are known, and cannot hold. */
function doubting(context: SuiteContext, lifecycle: Lifecycle): SuiteContext {
  const invariant: SuiteContext["invariant"] = (name, check, options) => {
    const doubted: typeof check = (observation) => {
      const result = check(observation);
      if (!observation.step) lifecycle.readUnknownTtl();
      return result;
    };
    context.invariant(name, doubted, options);
  };
  return { ...context, invariant };
}

/** Checks that a contract survives the expiry, restoring and outside extension of its entries. Call it last. */
export function ttlArchival(suite: SuiteContext, options: TtlArchivalOptions = {}): void {
  const given = packContext(suite, "ttlArchival");
  const { world, prefer } = given;
  const checked = checkOptions(ttlArchivalOptions, options, "ttlArchival");
  const {
    keepAlive,
    grace = world.settings.ttl.minPersistent,
    calls,
    restoreBudget,
    fixedAnswers,
    extenders,
  } = checked;
  const lifecycle = new Lifecycle(world, checked);
  const context = lifecycle.hasUnknownTtls ? doubting(given, lifecycle) : given;
  /** Each is declared by a function, or lacks the option that is named. */
  const parts: Record<TtlInvariant, (() => void) | string> = {
    no_mid_lifecycle_expiry: staysAlive.bind(
      null,
      context,
      "no_mid_lifecycle_expiry",
      () => lifecycle.dataNeeds(),
      "an entry",
    ),
    instance_alive: staysAlive.bind(
      null,
      context,
      "instance_alive",
      () => lifecycle.instanceNeeds(),
      "an instance or code",
    ),
    no_unbounded_ttl_extension: keepAlive ? noUnboundedExtension.bind(null, context, lifecycle, grace) : "keepAlive",
    restore_restores_function: calls ? restoreRestoresFunction.bind(null, context, calls) : "calls",
    restore_cost_within_budget: restoreBudget
      ? restoreCostWithinBudget.bind(null, context, restoreBudget)
      : "restoreBudget",
    temporary_entries_decide_nothing: fixedAnswers
      ? temporaryEntriesDecideNothing.bind(null, context, lifecycle, fixedAnswers)
      : "fixedAnswers",
  };
  for (const name of checked.invariants ?? TTL_INVARIANTS) {
    const part = parts[name];
    if (typeof part === "function") part();
    else if (checked.invariants)
      throw new SuiteError(`ttlArchival: the invariant ${name} needs the option \`${part}\``);
  }
  if (extenders !== false) anyoneExtends(context, extenders ?? world.actors("anyone"));
  prefer({ advance: advance.aimed() });
}
