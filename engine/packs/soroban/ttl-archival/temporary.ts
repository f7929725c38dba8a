import { assert, attempt, type LedgerEntry, spell, type SuiteContext } from "../../../chains/soroban/index.js";
import { type Lifecycle, withKnownTtl } from "./lifecycle.js";

/**
 * Anyone can extend a temporary entry, and nobody has to. So both of these can happen, and an answer must be the same
 * in the ledger after the entry's last whether it lapsed or was extended.
 */
export function temporaryEntriesDecideNothing(
  { world, invariant }: SuiteContext,
  lifecycle: Lifecycle,
  answers: Readonly<Record<string, () => unknown>>,
): void {
  const nextLedger = (read: () => unknown): string => {
    const { value, error } = world.probe({ signers: [], after: 1 }, () => attempt(read));
    return error ? `the refusal ${error.name}` : spell(value);
  };
  const compare = (entry: LedgerEntry): true | undefined => {
    const reads = Object.entries(answers);
    const lapsed = reads.map(([, read]) => nextLedger(read));
    // Those that end in the same ledger go together, in case the answer needs them all.
    for (const peer of withKnownTtl(world))
      if (peer.kind === "temporary" && peer.liveUntil === entry.liveUntil) world.extendTtl(peer, 1);
    reads.forEach(([name, read], index) => {
      const extended = nextLedger(read);
      if (extended !== lapsed[index])
        assert.fail(
          `"${name}" is ${lapsed[index] ?? ""} once ${entry.label} lapses, and ${extended} if anyone extends it`,
        );
    });
    return lapsed.some((answer) => answer !== "none" && !answer.startsWith("the refusal")) || undefined;
  };
  invariant(
    "temporary_entries_decide_nothing",
    () => {
      const live = lifecycle.watched().filter(({ kind, status }) => kind === "temporary" && status === "live");
      const oneALedger = new Map(live.map((entry) => [entry.liveUntil, entry])).values();
      const results = [...oneALedger].map((entry) =>
        world.probe({ signers: [], after: entry.liveUntil - world.now.ledger }, () => compare(entry)),
      );
      return results.find(Boolean);
    },
    {
      undecided:
        "the watched contracts never had a temporary entry, or every read in `fixedAnswers` was refused or returned nothing",
    },
  );
}
