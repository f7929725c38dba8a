// The Stellar Asset Contract is built into the host, so it has no Wasm to hold its spec.
import { ContractSpec } from "./contract-spec.js";
import type { Field, SpecEntry, Type } from "./entries.js";

/** Saved repros and suites spell drawn arguments by the name, so a newer one can only be an alias. */
const ALIASES: Readonly<Partial<Record<string, string>>> = { expiration_ledger: "live_until_ledger" };

const fieldsOf = (types: Readonly<Record<string, Type>>): Field[] =>
  Object.entries(types).map(([name, type]) => ({ name, type, alias: ALIASES[name] }));

function method(name: string, inputs: Readonly<Record<string, Type>>, ...outputs: Type[]): SpecEntry {
  return { function_v0: { name, doc: "", inputs: fieldsOf(inputs), outputs } };
}

function event(
  name: string,
  prefix: string,
  parties: readonly string[],
  data: Readonly<Record<string, Type>>,
  format?: "vec" | "map",
): SpecEntry {
  const topics = fieldsOf({
    ...Object.fromEntries(parties.map((party) => [party, "address" as const])),
    asset: "string",
  });
  const params = [
    ...topics.map((field) => ({ ...field, location: "topic_list" as const })),
    ...fieldsOf(data).map((field) => ({ ...field, location: "data" as const })),
  ];
  return { event_v0: { name, prefix_topics: [prefix], params, data_format: format ?? "single_value" } };
}

/** In the order of their codes, from 2. */
const ERRORS = [
  "OperationNotSupportedError",
  "AlreadyInitializedError",
  "UnauthorizedError",
  "AuthenticationError",
  "AccountMissingError",
  "AccountIsNotClassic",
  "NegativeAmountError",
  "AllowanceError",
  "BalanceError",
  "BalanceDeauthorizedError",
  "OverflowError",
  "TrustlineMissingError",
  "InsufficientAccountReserve",
  "TooManyAccountSubentries",
];

const address = "address";
const amount = "i128";

const VIEWS = ["admin", "allowance", "authorized", "balance", "decimals", "name", "symbol"];

export const STELLAR_ASSET_SPEC = new ContractSpec(
  [
    method("admin", {}, address),
    method("allowance", { from: address, spender: address }, "i128"),
    method("approve", { from: address, spender: address, amount, expiration_ledger: "u32" }),
    method("authorized", { id: address }, "bool"),
    method("balance", { id: address }, "i128"),
    method("burn", { from: address, amount }),
    method("burn_from", { spender: address, from: address, amount }),
    method("clawback", { from: address, amount }),
    method("decimals", {}, "u32"),
    method("mint", { to: address, amount }),
    method("name", {}, "string"),
    method("set_admin", { new_admin: address }),
    method("set_authorized", { id: address, authorize: "bool" }),
    method("symbol", {}, "string"),
    method("transfer", { from: address, to: "muxed_address", amount }),
    method("transfer_from", { spender: address, from: address, to: address, amount }),
    method("trust", { addr: address }),
    event("Approve", "approve", ["from", "spender"], { amount, expiration_ledger: "u32" }, "vec"),
    event("Burn", "burn", ["from"], { amount }),
    event("Clawback", "clawback", ["from"], { amount }),
    event("Mint", "mint", ["to"], { amount }),
    event("Mint", "mint", ["to"], { amount, to_muxed_id: "val" }, "map"),
    event("SetAdmin", "set_admin", ["admin"], { new_admin: address }),
    event("SetAuthorized", "set_authorized", ["id"], { authorize: "bool" }),
    event("Transfer", "transfer", ["from", "to"], { amount }),
    event("Transfer", "transfer", ["from", "to"], { amount, to_muxed_id: "val" }, "map"),
    { udt_error_enum_v0: { name: "Error", cases: ERRORS.map((name, index) => ({ name, value: index + 2 })) } },
  ],
  VIEWS,
);
