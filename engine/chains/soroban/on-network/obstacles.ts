// What stops a repro from running on a network. All of it is known before anything is sent.
import { isDeepStrictEqual } from "node:util";
import { type Gap, SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { spell } from "../../../core/values/spell.js";
import type { CallReport, Finding, Replay, Report, StepReport } from "../../../protocol/report.js";
import { clipped, describeGap, namer } from "../../../wording/text.js";
import { isAccount } from "../address.js";
import { lastingCalls } from "../export/operations.js";
import type { TtlSettings } from "../network.js";
import { networkSettingsOf } from "../reported.js";

export const secondsOf = ({ ledgers, seconds }: Gap): number => Math.max(seconds, ledgers * SECONDS_PER_LEDGER);

export function gapsOf(
  { setup }: Report,
  steps: readonly StepReport[],
): { readonly gap: Gap; readonly where: string }[] {
  return [
    ...setup.actions.flatMap((action) => (action.kind === "advance" ? { gap: action.gap, where: "in set-up" } : [])),
    ...steps.map(({ gap, index }) => ({ gap, where: `before step ${index}` })),
  ];
}

export function findObstacle(
  report: Report,
  steps: readonly StepReport[],
  longestWaitSeconds: number,
): string | undefined {
  const long = gapsOf(report, steps).find(({ gap }) => secondsOf(gap) > longestWaitSeconds);
  if (long) {
    const advice = "Raise --max-wait, or on `squall rpc` skip it with --advance.";
    return `the gap ${long.where}, ${describeGap(long.gap).slice(1)}, is too long to wait for. ${advice}`;
  }
  const { actions } = report.setup;
  const multisigs = actions.flatMap((action) => (action.kind === "signers" ? action.strkey : []));
  const calls: CallReport[] = [
    ...actions.flatMap((action) => (action.kind === "call" ? action.call : [])),
    ...steps.flatMap((step, at) => lastingCalls(step, at === steps.length - 1)),
  ];
  for (const { text, signers } of calls) {
    const signer = signers.find((it) => !isAccount(it) || multisigs.includes(it));
    if (signer === undefined) continue;
    const who = namer(report.addresses)(signer);
    const kind = isAccount(signer) ? "a multisig" : "a contract";
    return `${clipped(text, 80)} needs the signature of ${who}, which is ${kind}. On a network Squall signs only with single keys.`;
  }
  return undefined;
}

/** Why the same outcomes may not show that the same happened. No outcome tells whether an entry was archived. */
export function findDoubt(
  report: Report,
  replay: Pick<Replay, "log" | "findings">,
  theirs: TtlSettings | undefined,
): string | undefined {
  const { ttl } = networkSettingsOf(report);
  const ours = { minPersistent: ttl.min_persistent, minTemporary: ttl.min_temporary, max: ttl.max };
  const isUnread = ({ violation, reads }: Finding): boolean =>
    violation.kind === "invariant" && (reads.some(({ entry }) => entry) || !reads.some(({ call }) => call));
  const restores = replay.log.steps.some(({ storage }) => storage.some(({ restored }) => restored));
  if (isDeepStrictEqual(ours, theirs) || !(restores || replay.findings.some(isUnread))) return undefined;
  return `the repro may rest on TTLs, and its settings are ${spell(ours)} where the network's are ${spell(theirs)}`;
}
