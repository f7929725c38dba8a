// The functions and types that a generated test may use. Only those that it does are written into it.
import { FIRST_SDK_WITH } from "../sdk.js";
import { CONDITION_HELPERS } from "./conditions.js";
import { EXPLOIT_HELPERS } from "./exploits.js";
import { LEDGER_HELPERS } from "./ledger.js";
import { OUTCOME_HELPERS } from "./outcomes.js";
import { VALUE_HELPERS } from "./values.js";

const HELPERS: Readonly<Record<string, string>> = {
  ...OUTCOME_HELPERS,
  ...CONDITION_HELPERS,
  ...EXPLOIT_HELPERS,
  ...LEDGER_HELPERS,
  ...VALUE_HELPERS,
};

const SDK_22_HELPERS: Readonly<Record<string, string>> = {
  wait: `/// A network restores an archived entry when it is needed, and this host does not.
fn wait(env: &Env, ledgers: u32, seconds: u64) {
    let sequence = env.ledger().sequence() + ledgers;
    let restored = sequence + env.ledger().get().min_persistent_entry_ttl - 1;
    for (key, (entry, live_until)) in env.to_ledger_snapshot().ledger_entries {
        let is_temporary = matches!(&*key, xdr::LedgerKey::ContractData(it) if it.durability == xdr::ContractDataDurability::Temporary);
        if !is_temporary && live_until.is_some_and(|last| last < sequence) {
            put(env, *key, entry.data, Some(restored));
        }
    }
    env.ledger().with_mut(|ledger| {
        ledger.sequence_number = sequence;
        ledger.timestamp += seconds;
    });
}`,
  entries_read: `/// By the last call.
fn entries_read(env: &Env) -> u32 {
    let resources = env.cost_estimate().resources();
    resources.read_entries + resources.write_entries
}`,
};

const IMPORTS =
  "Address Bytes BytesN Duration Env Error I256 IntoVal InvokeError Map MuxedAddress String Symbol Timepoint TryFromVal U256 Val Vec map vec xdr".split(
    " ",
  );

export const HELPER_NAMES = Object.keys(HELPERS).join(" ");

/** Code without its comments and strings, which hold other people's words. */
const bare = (source: string): string => source.replace(/"(?:[^"\\]|\\[^])*"|\/\/.*/g, "");

/** @param sdk The major version of soroban-sdk. */
export function helpersFor(body: string, sdk: number): string[] {
  const helpers = sdk < FIRST_SDK_WITH.restoring ? { ...HELPERS, ...SDK_22_HELPERS } : HELPERS;
  const used = new Set<string>();
  const visit = (source: string): void => {
    for (const [, called, type] of bare(source).matchAll(/(?<![\w.:])(?:([a-z]\w*)(?:::<\d+>)?\(|([A-Z]\w*))/g)) {
      const name = called ?? type ?? "";
      if (!Object.hasOwn(helpers, name) || used.has(name)) continue;
      used.add(name);
      visit(helpers[name] ?? "");
    }
  };
  visit(body);
  return Object.entries(helpers).flatMap(([name, source]) => (used.has(name) ? source : []));
}

export function importsFor(source: string): string[] {
  const code = bare(source);
  const patterns: Readonly<Record<string, string>> = { TryFromVal: "try_from_val", map: "map!", vec: "vec!" };
  return IMPORTS.filter((name) =>
    new RegExp(name in patterns ? `\\b${patterns[name] ?? ""}` : `(?<![\\w:])${name}\\b`).test(code),
  );
}
