// `squall-fuzz/packs`: ready-made handlers and invariants. They use only what any suite can import.
export { budget, type BudgetLimits, type BudgetOptions, type Resource, RESOURCES } from "./soroban/budget/budget.js";
export { differential, type DifferentialOptions } from "./soroban/differential/differential.js";
export { mockHandlers, type MockHandlersOptions } from "./soroban/mocks/mock-handlers.js";
export { type LiveCallOptions, type LiveCalls, liveCalls } from "./soroban/live-calls.js";
export type { Cap, PolicyBypassOptions } from "./soroban/policy-bypass/options.js";
export { policyBypass } from "./soroban/policy-bypass/policy-bypass.js";
export type { NamedCall, RestoreBudget, TtlArchivalOptions, TtlInvariant } from "./soroban/ttl-archival/options.js";
export { ttlArchival } from "./soroban/ttl-archival/ttl-archival.js";
export { authChecks } from "./detectors/auth/auth.js";
export { growthChecks } from "./detectors/growth/growth.js";
export { type Law, lawChecks } from "./detectors/laws/laws.js";
export { livenessChecks } from "./detectors/liveness/liveness.js";
export type { CheckOptions } from "./detectors/framework/options.js";
export { tokenChecks } from "./detectors/tokens/tokens.js";
export { valueChecks } from "./detectors/value/value.js";
export type { X402Options } from "./x402/options.js";
export type {
  Balances,
  FeePayerTampering,
  Parties,
  Payment,
  PaymentAdapter,
  PaymentChain,
  PaymentLedger,
  Tampering,
  TermTampering,
} from "./x402/universal/adapter.js";
export type { Supported } from "./x402/universal/facilitator.js";
export { withTermChanged } from "./x402/universal/term-tampering.js";
export type { PaymentRequest, Requirements } from "./x402/universal/wire.js";
export { x402 } from "./x402/x402.js";
export { intents } from "./intents/intents.js";
export type { IntentArguments, IntentsOptions } from "./intents/options.js";
export type { RecoveredBridge } from "./intents/suite/notes.js";
export { type BridgeSetUp, type BridgeSetUpOptions, setUpBridge } from "./intents/set-up/set-up-bridge.js";
