import { type CheckContext, checkOptions, type SuiteContext, SuiteError } from "../../chains/soroban/index.js";
import { packContext } from "../options.js";
import { checksOn, chooseRules, procedureOf } from "./catalogue.js";
import { checkForChain, type X402Options, x402Options } from "./options.js";
import { examine, fuzz } from "./universal/examine.js";
import type { Rig } from "./universal/scenario.js";

const FUZZ_CASES = 40;

/** Checks an x402 facilitator over HTTP, against a ledger that it uses as its node. */
export function x402(suite: SuiteContext, options: X402Options = {}): void {
  const context = packContext(suite, "x402");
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
  checkForChain(settings);
  if (settings.fuzz) prefer({ cases: FUZZ_CASES });
  const chain = checksOn(settings.chain);
  const start = async (given: CheckContext): Promise<Rig> => {
    const [{ startRig }, { openLedger }] = await Promise.all([import("./universal/rig.js"), chain.load()]);
    return startRig(given, settings, () => openLedger(given, settings));
  };
  for (const rule of chooseRules(chain, settings.only)) {
    check(`${rule.id} ${rule.title}${settings.fuzz ? ", fuzzed" : ""}`, {
      source: rule.source,
      chain: chain.name,
      // Each request, and the wait for it to listen, has a limit of its own.
      timeout: "24h",
      run: async ({ shared }) => (settings.fuzz ? fuzz : examine)(await shared(start), await procedureOf(chain, rule)),
    });
  }
}
