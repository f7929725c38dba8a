import { posix } from "node:path";
import { spell, spellFields, spellKey, spellName } from "../core/values/spell.js";
import type { Finding, ReplayedOn, StepReport } from "../protocol/report.js";
import { flowsText, wholeExploitOf } from "../wording/exploit-steps.js";
import { blockNoun, isWait, namer, printable, type ReportTerms } from "../wording/text.js";
import type { Confirmation } from "./disappearance.js";
import { printGap } from "./gaps.js";
import { withOnlyLaws } from "./print-plan.js";
import { REPRO_VERSION, SET_UP_VERSION } from "./syntax.js";

export const bareName = (name: string): string => spellName(name).replace(/^@/, "");

/** A chain that has none of these gives nothing. */
function printSettings({ auth, credentials, ttl }: ReplayedOn["settings"]): string[] {
  const printed: string[] = [];
  if (auth !== undefined) printed.push(`auth: ${spellName(auth)}`);
  if (auth === "real" && credentials !== undefined && credentials !== "address_v2")
    printed.push(`credentials: ${spellName(credentials)}`);
  // A snapshot or a fork gives its own again.
  if (ttl && !["snapshot", "network"].includes(ttl.name)) {
    const custom = { minPersistent: ttl.min_persistent, minTemporary: ttl.min_temporary, max: ttl.max };
    printed.push(`ttl: ${ttl.name === "custom" ? spell(custom) : spellName(ttl.name)}`);
  }
  return printed;
}

function printStep(step: StepReport, previous: StepReport | undefined, chain: ReplayedOn["chain"]): string[] {
  const { actor, handler, args_text, gap, outcome, stated } = step;
  // A wait is a step of its own only if no call comes straight after it.
  const waits = gap.ledgers > 0 || gap.seconds > 0 || isWait(step) || (previous !== undefined && isWait(previous));
  const args = Object.entries(args_text).map(([name, value]) => `${spellKey(name)}: ${value}`);
  const demand = stated ? ` -> ${[stated.kind, stated.error && bareName(stated.error)].join(" ").trim()}` : "";
  const remark =
    outcome.kind === "success" ? "" : `   # ${printable([outcome.kind, outcome.error?.name].join(" ").trim())}`;
  return [
    ...(waits ? [`wait ${printGap(gap, blockNoun(chain))}`] : []),
    ...(isWait(step) ? [] : [`${spellName(actor.name)} ${spellName(handler)}(${args.join(", ")})${demand}${remark}`]),
  ];
}

/** The check plays these calls itself, as callers and with funds that no handler has, so they can only be comments. */
function printExploit(finding: Pick<Finding, "log" | "exploits">, { chain, addresses }: ReportTerms): string[] {
  const exploit = wholeExploitOf(finding, chain);
  if (!exploit || exploit.steps.every(({ index }) => index === undefined)) return [];
  const lines = exploit.steps.flatMap(({ index, actor, text, result, isRefused, moved }) => [
    `  ${index === undefined ? "  " : `${index}.`} ${[actor, text, isRefused && `-> ${result}`].filter(Boolean).join(" ")}`,
    ...(moved.length > 0 ? [`       ${flowsText(moved)}`] : []),
  ]);
  const heading = `The check plays the rest of the exploit, ${exploit.replaced ? "in place of" : "after"} the last step:`;
  return [heading, ...lines].map((line) => `# ${namer(addresses)(line)}`);
}

/** What follows `found on` or `confirmed on`. */
export const printBasis = ({ code, setup, handlers, invariant, steps, refused }: Confirmation): string =>
  spellFields({ code, setup, handlers, invariant, steps, ...(refused !== undefined && { refused }) });

/** @param from The suite's file, relative to where the repro will lie. */
export function printRepro(
  {
    chain,
    suite,
    settings,
    file = "",
    others = [],
    pack,
    contract,
    deployed,
    plan = [],
    addresses = {},
  }: Omit<ReplayedOn, "file"> & { readonly file?: string } & Partial<ReportTerms>,
  finding: Pick<Finding, "log" | "violation" | "expected" | "found_on" | "exploits">,
  from: string,
): string {
  const { log, violation, expected = [], found_on: basis } = finding;
  const found = [
    `found ${violation.warning ? "warning" : "violation"} ${bareName(violation.source)}`,
    ...(basis ? [`found on ${printBasis(basis)}`] : []),
  ];
  const beside = (other: string): string =>
    posix.join(posix.dirname(from), posix.relative(posix.dirname(file), other)).replace(/^(?!\.\.\/)/, "./");
  const inputs = Object.entries({
    others: others.length > 0 && others.map(beside),
    contract,
    contracts: deployed?.contracts,
    fork: deployed?.fork,
    upgrade: deployed?.upgrade && beside(deployed.upgrade),
  }).flatMap(([name, value]) => (value ? `${name}: ${spell(value)}` : []));
  const terms = [...printSettings(settings), ...(pack ? [`pack: ${pack}`] : []), ...inputs];
  const setUp = withOnlyLaws(plan, [violation.source, ...expected]);
  return [
    `squall ${plan.length > 0 ? SET_UP_VERSION : REPRO_VERSION}`,
    `suite ${spell(suite)} from ${spell(from)}`,
    ...(terms.length > 0 ? [`with ${terms.join(", ")}`] : []),
    "",
    ...(plan.length > 0 ? [...setUp.map((line) => `setup ${line}`), ""] : []),
    ...log.steps.flatMap((step, index) => printStep(step, log.steps[index - 1], chain)),
    ...printExploit(finding, { chain, addresses }),
    ...expected.map((source) => `expect violation ${bareName(source)}`),
    ...(expected.includes(violation.source) ? [] : found),
    "",
  ].join("\n");
}
