// The invariants on how long entries live.
import { assert, type SuiteContext } from "../../../chains/soroban/index.js";
import { grouped, span } from "../../options.js";
import type { Lifecycle, TtlNeed } from "./lifecycle.js";

function describeExpiry({ entry, until }: TtlNeed, others: number): string {
  const fate = entry.status === "lapsed" ? "lapsed for good" : "was archived";
  const need = until === Infinity ? "must stay alive" : `is needed for ${span(until - entry.liveUntil)} more`;
  const rest = others > 0 ? `. ${others} more expired too soon as well.` : "";
  return `${entry.label} ${fate} after ledger ${grouped(entry.liveUntil)}, and ${need}${rest}`;
}

/** Declares an invariant that none of these entries expires while it is needed, and a watch on their least TTL. */
export function staysAlive(
  { world, invariant, watch }: SuiteContext,
  name: string,
  needs: () => TtlNeed[],
  what: string,
): void {
  const { minPersistent, minTemporary } = world.settings.ttl;
  const start = world.now.ledger;
  const isCutShort = ({ entry, until }: TtlNeed): boolean => entry.liveUntil < until;
  const undecided = `no case lasted long enough for ${what} that had to stay alive to expire. Use advance.aimed(), or check \`keepAlive\`.`;
  invariant(
    name,
    ({ before }) => {
      // The step's own call may have restored the entry.
      const needed = before(needs);
      const [first, ...others] = needed
        .filter((need) => isCutShort(need) && need.entry.status !== "live")
        .sort((left, right) => left.entry.liveUntil - right.entry.liveUntil);
      if (first) assert.fail(describeExpiry(first, others.length));
      const couldHaveExpired = ({ entry, until }: TtlNeed): boolean =>
        until > start && world.now.ledger - start >= (entry.kind === "temporary" ? minTemporary : minPersistent);
      return needed.some(couldHaveExpired) || undefined;
    },
    { undecided },
  );
  const leastTtl = (): number | undefined => {
    const ttls = needs()
      .filter((need) => isCutShort(need) || need.until >= world.now.ledger)
      .map(({ entry }) => entry.liveUntil - world.now.ledger);
    return ttls.length > 0 ? Math.min(...ttls) : undefined;
  };
  watch(
    `least TTL of ${what}`,
    ({ before }) => {
      const ttls = [before(leastTtl), leastTtl()].filter((ttl) => ttl !== undefined);
      return ttls.length > 0 ? Math.min(...ttls) : undefined;
    },
    { limit: 0, invariant: name, unit: "ledgers" },
  );
}

export function noUnboundedExtension({ world, invariant }: SuiteContext, lifecycle: Lifecycle, grace: number): void {
  const { minPersistent, minTemporary } = world.settings.ttl;
  invariant(
    "no_unbounded_ttl_extension",
    ({ step }) => {
      // Nothing can stop the network's own operation, so only what a contract does counts.
      const calls = step?.calls.filter((call) => call.operation === "invoke" && !call.error && !call.rolledBack) ?? [];
      if (!step || calls.every((call) => call.storage.length === 0)) return undefined;
      const needs = new Map(lifecycle.needs().map((need) => [need.entry.id, need]));
      let isDecided: true | undefined;
      for (const call of calls) {
        for (const { id, kind, before, after } of call.storage) {
          const { entry, until = Infinity } = needs.get(id) ?? {};
          if (!entry || until === Infinity) continue;
          // A later call of the step may have extended it further, and is judged for that.
          const liveUntil = Math.min(after?.liveUntil ?? 0, entry.liveUntil);
          const granted = step.ledger + (kind === "temporary" ? minTemporary : minPersistent) - 1;
          const unsigned = call.auth.length === 0 ? ", which nobody had to sign," : "";
          if (liveUntil > Math.max(until + grace, granted, before?.liveUntil ?? 0)) {
            assert.fail(
              `${call.function}${unsigned} extended ${entry.label} to ${span(liveUntil - until)} past the last ledger in which it is needed`,
            );
          }
          isDecided = true;
        }
      }
      return isDecided;
    },
    { undecided: "no call changed an entry for which `keepAlive` gives a ledger or a timestamp" },
  );
}
