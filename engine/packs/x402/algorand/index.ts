// All of Algorand's checks that needs the SDK, which is slow to load.
import { FURTHER_SCENARIOS } from "./further-scenarios.js";
import { SCHEME_SCENARIOS } from "./scheme-scenarios.js";

export { openLedger } from "./ledger.js";
export const SCENARIOS = { ...SCHEME_SCENARIOS, ...FURTHER_SCENARIOS };
