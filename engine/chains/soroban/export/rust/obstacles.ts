// What no Rust test can show, or none on the crate's own contract type.
import type { ExportGoal } from "../../../../contract/chain-tools.js";
import { SLIPS, SuiteError } from "../../../../core/errors.js";
import type { CallReport, Finding, Report } from "../../../../protocol/report.js";
import { MAINNET } from "../../network.js";
import { networkSettingsOf } from "../../reported.js";
import { entryOf, type EntryReference, operationOf } from "../operations.js";
import { FIRST_SDK_WITH } from "./sdk.js";

const callsOf = ({ log, reads }: Finding): CallReport[] => [
  ...log.steps.flatMap(({ calls }) => calls),
  ...reads.flatMap(({ call }) => call ?? []),
];

const meetsALimit = (finding: Finding): boolean =>
  [
    ...callsOf(finding),
    ...(finding.exploits ?? []).flatMap(({ actions }) => actions.flatMap((it) => (it.kind === "call" ? it.call : []))),
  ].some(({ outcome }) => outcome.kind === "over_limit");

export function hasOwnLimits({ settings }: Report): boolean {
  const mainnet = Object.values(MAINNET.limits);
  return Object.values(settings.limits).some((limit, at) => limit !== mainnet[at]);
}

/** Why the finding shows only on the Wasm of this code, if it does. */
export function whyOnlyOnWasm({ setup }: Report, finding: Finding, hash: string): string | undefined {
  if (meetsALimit(finding)) return "the host meters only Wasm, and a call goes over a limit";
  const calls = [
    ...setup.actions.flatMap((action) => (action.kind === "call" ? action.call : [])),
    ...callsOf(finding),
  ];
  const entries = [
    ...calls
      .map(operationOf)
      .flatMap((operation): EntryReference[] => (operation.kind === "extend" ? [operation.entry] : [])),
    ...finding.reads.flatMap(({ entry }) => (entry === undefined ? [] : entryOf(entry))),
  ];
  return entries.some((entry) => entry.kind === "code" && entry.hash === hash)
    ? "the TTL of its code is part of the finding"
    : undefined;
}

function lackOfSdk(report: Report, finding: Finding, sdk: number): [keyof typeof FIRST_SDK_WITH, string] | undefined {
  const calls = callsOf(finding);
  const waited = finding.log.steps.reduce((ledgers, { gap }) => ledgers + gap.ledgers, 0);
  const readsTtls = finding.reads.some(({ entry }) => entry !== undefined);
  const needs: [keyof typeof FIRST_SDK_WITH, boolean, string][] = [
    ["constructors", true, "it uses the newer ways to register a contract"],
    [
      "muxedAddresses",
      calls.some(({ args }) => /"M[A-Z2-7]{68}"/.test(JSON.stringify(args))),
      "a step has a muxed address",
    ],
    [
      "restoring",
      readsTtls && waited >= networkSettingsOf(report).ttl.min_persistent,
      "it reads the TTLs of entries that may be archived",
    ],
    ["networkLimits", meetsALimit(finding), "a call goes over a limit of the network's"],
    [
      "addressV2Credentials",
      report.settings.credentials === "address_v2" && calls.some(({ xdr }) => xdr?.auth?.length),
      'its signatures have `credentials: "address_v2"`',
    ],
  ];
  const [feature, , reason = ""] = needs.find(([feature, isNeeded]) => isNeeded && sdk < FIRST_SDK_WITH[feature]) ?? [];
  return feature && [feature, reason];
}

/** Why no test would fail for this bug and pass after its fix. */
function whyNoRegression(report: Report, finding: Finding): string | undefined {
  const { violation, exploits, log, reads } = finding;
  const last = log.steps.at(-1);
  if (exploits?.length === 0) return "its check has no calls that would tell the bug from its fix";
  if (violation.message.startsWith("expected a violation of"))
    return "it is only that a violation which its file expects is gone";
  if (SLIPS.some(({ name }) => violation.message.startsWith(`${name}: `)))
    return "it is a mistake in the suite's own code";
  if (violation.kind !== "invariant" && !last?.calls.length) return "its last step made no call";
  if (callsOf(finding).length === 0 && !reads.some(({ entry }) => entry)) return "it has no call of a contract";
  if (!exploits && violation.message.includes("`squall init` writes one"))
    return "an earlier release made its report, which lacks the calls that show it. Export its .squall file, or run the suite again";
  if (meetsALimit(finding) && hasOwnLimits(report))
    return "a call goes over the suite's own limits, and a test runs under mainnet's";
  return undefined;
}

/** The check went by calls of its own, and neither those nor the steps show what the fix has changed. */
const showsNoFix = ({ exploits, log }: Finding): boolean =>
  exploits?.length === 0 && log.steps.every(({ outcome }) => !outcome.error);

export function requireWritable(report: Report, finding: Finding, goal: ExportGoal, sdk: number): void {
  const [feature, reason] = lackOfSdk(report, finding, sdk) ?? [];
  const obstacle = [
    feature && `this test needs soroban-sdk ${FIRST_SDK_WITH[feature]}, as ${reason ?? ""}, and the crate has ${sdk}`,
    goal === "regression" &&
      whyNoRegression(report, finding)?.replace(
        /^/,
        "no Rust test would fail for this finding and pass after its fix, as ",
      ),
    goal === "fix" &&
      showsNoFix(finding) &&
      "every step still works, and its check has no calls that would show the bug if it came back",
  ].find(Boolean);
  if (obstacle) throw new SuiteError(`${obstacle}. A .squall or .ts export can be made.`, null);
}
