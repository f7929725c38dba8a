// Loading a ledger snapshot. @stellar/stellar-sdk writes what was read, which must then read the same.
import assert from "node:assert/strict";
import { xdr } from "@stellar/stellar-sdk";
import { SuiteError } from "../../engine/core/errors.js";
import { parseSnapshot } from "../../engine/chains/soroban/origins/snapshot.js";
import { addon, type NativeSnapshot, type RawEntry } from "../../engine/chains/soroban/sandbox/addon.js";
import { snapshotOf } from "../../test/support/snapshots.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

function entriesIn(snapshot: NativeSnapshot): RawEntry[] {
  const sandbox = new (addon().NativeSandbox)(true);
  sandbox.load(snapshot);
  return sandbox.entries(true);
}

export const target: MakeTarget = (isPlanted) => {
  const { json } = snapshotOf(({ world }) => {
    const [alice] = world.actors("alice");
    const usdc = world.asset("USDC").fund([alice, world.address("pool")], 2n ** 62n);
    usdc.approve({ from: alice, spender: alice, amount: 5n, expiration_ledger: 2000 });
  });
  const whole = JSON.parse(json()) as { ledger_entries: unknown[] };
  const holding = (entries: readonly unknown[]): string => JSON.stringify({ ...whole, ledger_entries: entries });
  const read = (bytes: Uint8Array): NativeSnapshot => parseSnapshot(bytes, "a.json");
  return {
    seeds: texts(json(), holding(whole.ledger_entries), ...whole.ledger_entries.map((entry) => holding([entry]))),
    delimiters: JSON_DELIMITERS,
    nested: (depth) =>
      Buffer.from(
        holding(whole.ledger_entries.filter((it) => JSON.stringify(it).includes("Allowance"))).replace(
          '{"symbol":"Allowance"}',
          `${'{"vec":['.repeat(depth)}${"]}".repeat(depth)}`,
        ),
      ),
    evaluate(input) {
      let snapshot: NativeSnapshot;
      try {
        snapshot = read(input);
      } catch (thrown) {
        if (!(thrown instanceof SuiteError)) throw thrown;
        return { refusals: [thrown.message] };
      }
      const entries = entriesIn(snapshot).slice(isPlanted ? 1 : 0);
      const { entries: count, unknownTtls } = snapshot.head();
      assert.equal(entries.length, count, "it does not hold as many entries as it says");
      const written = entries.map(({ key, entry, liveUntil }) => ({
        key: xdr.LedgerKey.fromXdr(key).toJson(),
        entry: xdr.LedgerEntry.fromXdr(entry as Buffer).toJson(),
        live_until: liveUntil ?? null,
      }));
      if (unknownTtls === 0)
        assert.deepEqual(entriesIn(read(Buffer.from(holding(written)))), entries, "it does not round-trip");
      return { digest: [snapshot.head(), entries] };
    },
  };
};
