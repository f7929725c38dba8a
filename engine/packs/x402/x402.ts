import { type CheckContext, checkOptions, type SuiteContext, SuiteError } from "../../chains/soroban/index.js";
import { suiteContext } from "../options.js";
import { chooseRules, type ListedRule } from "./catalogue.js";
import { type X402Options, x402Options } from "./options.js";
import type { StellarAdapter } from "./stellar/adapter.js";
import { examine, fuzz } from "./universal/examine.js";
import type { Procedure, Rig } from "./universal/scenario.js";

const FUZZ_CASES = 40;

async function procedureOf(rule: ListedRule): Promise<Procedure<StellarAdapter>> {
  if ("scenarios" in rule) return rule;
  const { SCHEME_SCENARIOS } = await import("./stellar/scheme-scenarios.js");
  const { FURTHER_SCENARIOS } = await import("./stellar/further-scenarios.js");
  return { scenarios: { ...SCHEME_SCENARIOS, ...FURTHER_SCENARIOS }[rule.id] };
}

/** Checks an x402 facilitator over HTTP, against a sandbox that it uses as its Stellar RPC. */
export function x402(context: SuiteContext, options: X402Options = {}): void {
  checkOptions(suiteContext, context, "x402");
  const { check, prefer, parameters } = context;
  // `squall x402` hands its flags in as parameters, and they override the suite.
  const flags = (parameters.x402 ?? {}) as X402Options;
  const { headers } = checkOptions(x402Options, options, "x402");
  const settings = checkOptions(
    x402Options,
    { ...options, ...flags, headers: { ...headers, ...flags.headers } },
    "x402",
  );
  if (settings.url === undefined && settings.command === undefined)
    throw new SuiteError("x402 needs the facilitator's `url`, or the `command` that starts it");
  if (settings.fuzz) prefer({ cases: FUZZ_CASES });
  const start = async (given: CheckContext): Promise<Rig<StellarAdapter>> =>
    (await import("./stellar/rig.js")).startRig(given, settings);
  for (const rule of chooseRules(settings.only)) {
    check(`${rule.id} ${rule.title}${settings.fuzz ? ", fuzzed" : ""}`, {
      source: rule.source,
      // Each request, and the wait for it to listen, has a limit of its own.
      timeout: "24h",
      run: async ({ shared }) => (settings.fuzz ? fuzz : examine)(await shared(start), await procedureOf(rule)),
    });
  }
}
