// A test's ledger as a network could have it. Tests begin at ledger 0 and time 0, and choose their own TTLs.
import { SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { MAINNET } from "../network.js";
import type { JsonEntry, SnapshotJson } from "./snapshot-json.js";

export function onNetworkTerms(snapshot: SnapshotJson): SnapshotJson {
  const { head } = snapshot;
  const { minPersistent, minTemporary, max } = MAINNET.ttl;
  const then = head.sequence_number;
  // Contracts take a time of 0 for "never".
  const now = then > 0 ? then : 1;
  const timestamp = head.timestamp > 0 ? head.timestamp : SECONDS_PER_LEDGER;

  function relived(entry: JsonEntry): JsonEntry | [] {
    const { data, liveUntil } = entry;
    if (liveUntil === null) return entry;
    const isTemporary = data.contract_data?.durability === "temporary";
    // The test may have waited for it to lapse.
    if (isTemporary && liveUntil < then) return [];
    const least = now + (isTemporary ? minTemporary : minPersistent) - 1;
    return { ...entry, liveUntil: Math.min(Math.max(liveUntil, least), now + max - 1) };
  }

  const ttl = { min_persistent_entry_ttl: minPersistent, min_temp_entry_ttl: minTemporary, max_entry_ttl: max };
  return {
    ...snapshot,
    head: { ...head, ...ttl, sequence_number: now, timestamp },
    entries: snapshot.entries.flatMap(relived),
  };
}
