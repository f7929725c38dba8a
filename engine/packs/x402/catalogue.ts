// Every check of a chain, in the order in which they run.
import { type CheckContext, SuiteError } from "../../core/index.js";
import { ALGORAND_RULES } from "./algorand/rules.js";
import type { X402Settings } from "./options.js";
import { STELLAR_RULES } from "./stellar/rules.js";
import type { PaymentLedger } from "./universal/adapter.js";
import { FIRST_RULES, LAST_RULE } from "./universal/rules.js";
import type { Procedure, Rule, Scenario } from "./universal/scenario.js";

type NamedRule = Pick<Rule, "id" | "title" | "source">;

/** What is loaded only once a check runs. */
interface ChainCode<Id extends string = string> {
  readonly openLedger: (context: CheckContext, settings: X402Settings) => Promise<PaymentLedger>;
  /** Each takes the adapter that its own chain's ledger gives. */
  readonly SCENARIOS: Readonly<Record<Id, readonly Scenario<never>[]>>;
}

export interface ChainChecks {
  /** For the report. A report that names no chain is Stellar's. */
  readonly name: string | undefined;
  readonly rules: readonly NamedRule[];
  readonly load: () => Promise<ChainCode>;
}

const checksOf = <Id extends string>(
  name: string | undefined,
  rules: readonly (NamedRule & { readonly id: Id })[],
  load: () => Promise<ChainCode<NoInfer<Id>>>,
): ChainChecks => ({ name, rules, load });

export function checksOn(chain: X402Settings["chain"] = "stellar"): ChainChecks {
  if (chain === "stellar") return checksOf(undefined, STELLAR_RULES, () => import("./stellar/index.js"));
  if (chain === "algorand") return checksOf(chain, ALGORAND_RULES, () => import("./algorand/index.js"));
  const code = { openLedger: (context: CheckContext) => chain.open(context), SCENARIOS: {} };
  return checksOf(chain.name, [], () => Promise.resolve(code));
}

export function chooseRules({ rules }: ChainChecks, only: readonly string[] | undefined): (Rule | NamedRule)[] {
  const all = [...FIRST_RULES, ...rules, LAST_RULE];
  const ids = all.map(({ id }) => id);
  const wanted = only?.map((id) => id.toUpperCase());
  const wrong = wanted?.find((id) => !ids.includes(id));
  if (wrong !== undefined) {
    // `squall x402 fuzz URL` has its URL, and any key in it, taken for an id.
    const named = /^\w{1,8}$/.test(wrong) ? `check "${wrong}"` : "such check";
    const isAlgorands = ALGORAND_RULES.some(({ id }) => id === wrong);
    const hint = isAlgorands ? ` ${wrong} is for the chain "algorand".` : "";
    throw new SuiteError(`x402 has no ${named}. It has ${ids.join(", ")}.${hint}`);
  }
  return all.filter(({ id }) => wanted?.includes(id) ?? true);
}

export async function procedureOf({ load }: ChainChecks, rule: Rule | NamedRule): Promise<Procedure> {
  if ("scenarios" in rule) return rule;
  return { scenarios: (await load()).SCENARIOS[rule.id] as readonly Scenario[] };
}
