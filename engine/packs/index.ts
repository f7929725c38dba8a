// `squall-fuzz/packs`: ready-made handlers and invariants. They use only what any suite can import.
export { budget, type BudgetLimits, type BudgetOptions, type Resource, RESOURCES } from "./budget/budget.js";
export { differential, type DifferentialOptions } from "./differential/differential.js";
export type { Cap, PolicyBypassOptions } from "./policy-bypass/options.js";
export { policyBypass } from "./policy-bypass/policy-bypass.js";
export type { NamedCall, RestoreBudget, TtlArchivalOptions, TtlInvariant } from "./ttl-archival/options.js";
export { ttlArchival } from "./ttl-archival/ttl-archival.js";
export { authChecks } from "./auth/auth.js";
export { growthChecks } from "./growth/growth.js";
export { livenessChecks } from "./liveness/liveness.js";
export type { CheckOptions } from "./observing/options.js";
export { tokenChecks } from "./tokens/tokens.js";
export { valueChecks } from "./value/value.js";
export type { X402Options } from "./x402/options.js";
export { x402 } from "./x402/x402.js";
export { intents } from "./intents/intents.js";
export type { IntentArguments, IntentsOptions } from "./intents/options.js";
export type { RecoveredBridge } from "./intents/universal/notes.js";
