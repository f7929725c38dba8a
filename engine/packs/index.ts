// `squall-fuzz/packs`: ready-made handlers and invariants. They use only what any suite can import.
export { budget, type BudgetLimits, type BudgetOptions, type Resource, RESOURCES } from "./budget/budget.js";
export type { Cap, PolicyBypassOptions } from "./policy-bypass/options.js";
export { policyBypass } from "./policy-bypass/policy-bypass.js";
export type { NamedCall, RestoreBudget, TtlArchivalOptions, TtlInvariant } from "./ttl-archival/options.js";
export { ttlArchival } from "./ttl-archival/ttl-archival.js";
