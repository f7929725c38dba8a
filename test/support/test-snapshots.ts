// Snapshots as Rust tests leave them, in the layouts of soroban-sdk 22 and 27.
import { createHash } from "node:crypto";
import { StrKey } from "@stellar/stellar-sdk";

export type Sdk = 22 | 27;
export type Items = [key: unknown, value: unknown, terms?: { durability?: string; liveUntil?: number }][];

export interface ContractInTest {
  address: string;
  /** With none, it was compiled into the test. */
  wasm?: Buffer;
  instance?: Items;
  entries?: Items;
}

export interface TestRecord {
  contracts: ContractInTest[];
  calls?: [signer: string, contract: string, name: string, args: unknown[]][];
  ledger?: number;
}

/** As `Address::generate` makes them. */
export const generated = (nth: number) => StrKey.encodeContract(Buffer.from(String(nth).padStart(64, "0"), "hex"));

export const symbol = (name: string) => ({ symbol: name });
export const address = (strkey: string) => ({ address: strkey });
export const variant = (name: string, ...values: unknown[]) => ({ vec: [symbol(name), ...values] });
export const struct = (fields: object) => ({
  map: Object.entries(fields)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([name, val]) => ({ key: symbol(name), val })),
});

const hashOf = (code: Buffer) => createHash("sha256").update(code).digest("hex");

/** A bigint is an i128. */
export function testSnapshot({ contracts, calls = [], ledger = 0 }: TestRecord, sdk: Sdk = 27): string {
  const item = (key: object, data: object, liveUntil: number) => {
    const entry = { last_modified_ledger_seq: 0, data, ext: "v0" };
    return sdk === 22 ? [key, [entry, liveUntil]] : { entry, live_until: liveUntil };
  };
  const stored = (contract: string, [key, val, { durability = "persistent", liveUntil = 4095 } = {}]: Items[number]) =>
    item(
      { contract_data: { contract, key, durability } },
      { contract_data: { ext: "v0", contract, key, durability, val } },
      liveUntil,
    );
  const data = contracts.flatMap(({ address: contract, wasm = Buffer.alloc(0), instance, entries = [] }) => {
    const storage = instance?.map(([key, val]) => ({ key, val })) ?? null;
    const value = { contract_instance: { executable: { wasm: hashOf(wasm) }, storage } };
    return [stored(contract, ["ledger_key_contract_instance", value]), ...entries.map((it) => stored(contract, it))];
  });
  const codes = [...new Set(contracts.map(({ wasm }) => wasm?.toString("hex") ?? ""))].map((code) => {
    const hash = hashOf(Buffer.from(code, "hex"));
    return item({ contract_code: { hash } }, { contract_code: { ext: "v0", hash, code } }, 4095);
  });
  const file = {
    generators: { address: 9, nonce: 0 },
    auth: calls.map(([signer, contract_address, function_name, args]) => [
      [signer, { function: { contract_fn: { contract_address, function_name, args } }, sub_invocations: [] }],
    ]),
    ledger: {
      protocol_version: sdk,
      sequence_number: ledger,
      timestamp: 0,
      network_id: "0".repeat(64),
      base_reserve: 0,
      min_persistent_entry_ttl: 4096,
      min_temp_entry_ttl: 16,
      max_entry_ttl: 6312000,
      ledger_entries: [...data, ...codes],
    },
    events: [],
  };
  const i128 = (value: bigint) =>
    sdk === 22 ? { hi: `bare ${value >> 64n}`, lo: `bare ${BigInt.asUintN(64, value)}` } : String(value);
  const text = JSON.stringify(file, (_, value) => (typeof value === "bigint" ? { i128: i128(value) } : value), 2);
  return text.replace(/"bare (-?\d+)"/g, "$1");
}

export const CARD = generated(1);
export const TOKEN = generated(2);
export const HOLDER = generated(3);
export const FRIEND = generated(4);
export const OWNER = generated(5);
/** Past 2^53, so that a reader which rounds is caught. */
export const CREDIT = 2n ** 60n + 1n;

/** A test of the prepaid card among the planted bugs, with a token of the test's own. */
export function cardTest(held = CREDIT + 5n): TestRecord {
  const balance = (holder: string, amount: bigint): Items[number] => [variant("Balance", address(holder)), amount];
  return {
    contracts: [
      {
        address: CARD,
        instance: [[symbol("ASSET"), address(TOKEN)]],
        entries: [
          [address(HOLDER), CREDIT],
          [address(FRIEND), 5n],
        ],
      },
      {
        address: TOKEN,
        instance: [[variant("Minter"), address(OWNER)]],
        entries: [balance(CARD, held), balance(HOLDER, 70n)],
      },
    ],
    calls: [
      [HOLDER, CARD, "top_up", [address(HOLDER), CREDIT + 5n]],
      [HOLDER, CARD, "pay", [address(HOLDER), address(FRIEND), 5n]],
    ],
  };
}
