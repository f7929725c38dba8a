// Makes one finding of those that have one cause, and puts the largest first. Only the ready-made checks' are moved.
import { isDeepStrictEqual } from "node:util";
import type { CallReport, Finding, Report } from "../../protocol/report.js";

const breaks = ({ also_breaks: others = [] }: Finding, { violation }: Finding): boolean =>
  others.some(({ source, subject }) => source === violation.source && subject === violation.subject);

const isFlood = ({ exploits: [exploit] = [] }: Finding): boolean =>
  exploit?.actions.some(({ kind }) => kind === "flood") ?? false;

/**
 * The simplest way to break either check breaks the other too, by the same call. One direction is not enough: a function
 * that is wrong in every call would absorb any rarer bug in it.
 */
function shareCulprit(left: Finding, right: Finding): boolean {
  const lacksSignature = ({ log, exploits }: Finding): boolean =>
    exploits?.[0]?.blames_call === true && log.steps.at(-1)?.calls.at(-1)?.signers.length === 0;
  // A flood works with any arguments, so it shows beside whatever else is wrong with its function.
  if (isFlood(left) !== isFlood(right)) return false;
  // One signature would mend all that a call can do with none.
  if (lacksSignature(left) && lacksSignature(right)) return left.violation.subject === right.violation.subject;
  return breaks(left, right) && breaks(right, left);
}

/** The call whose failure an exploit ends in, if it ends in one. */
function blockedCallOf({ exploits: [exploit] = [] }: Finding): CallReport | undefined {
  const last = exploit?.actions.at(-1);
  return last?.kind === "call" && !exploit?.blames_call && last.call.outcome.error ? last.call : undefined;
}

/** The steps that changed the state. A last step that was refused only shows what they did. */
const stepsToState = ({ log }: Finding): unknown[] =>
  log.steps
    .filter(({ outcome }) => outcome.kind === "success")
    .map(({ handler, actor, args_text, gap }) => [handler, actor.name, args_text, gap]);

/** The very same steps leave several functions failing with one error. */
function shareBrokenState(left: Finding, right: Finding): boolean {
  const [first, second] = [left, right].map((finding) => blockedCallOf(finding)?.outcome);
  if (!first || !second || left.violation.source !== right.violation.source) return false;
  // Every trap has the same error, so only its line tells one from another.
  const isSameTrap = left.trap !== undefined && isDeepStrictEqual(left.trap.location, right.trap?.location);
  const isSameError =
    first.error?.code === null
      ? isSameTrap
      : first.error?.contract === second.error?.contract && first.error?.code === second.error?.code;
  const steps = stepsToState(left);
  return isSameError && steps.length > 0 && isDeepStrictEqual(steps, stepsToState(right));
}

/** Two checks see that a call of one function leaves the same function failing in the same way. */
function shareBlockedCall(left: Finding, right: Finding): boolean {
  const [first, second] = [left, right].map((finding) => {
    const call = blockedCallOf(finding);
    return call && [finding.violation.subject, call.contract, call.function, call.outcome.error, call.outcome.trap];
  });
  return first !== undefined && isDeepStrictEqual(first, second);
}

/** Several functions set the scene for one attack, which is told with no word of them. */
function shareAttack(...findings: readonly [Finding, Finding]): boolean {
  const [left, right] = findings.map(({ violation: { source, subject = "", message } }) => {
    const [told = ""] = message.split("\n");
    return told.split(/\W+/).includes(subject.slice(subject.indexOf(".") + 1))
      ? undefined
      : source + told.replace(/\d[\d,]*/g, "");
  });
  return left !== undefined && left === right;
}

/** One function of one Wasm breaks one check in several contracts, as in each pair of a factory. */
function shareCode(left: Finding, right: Finding): boolean {
  const [first, second] = [left, right].map(({ log }) => log.steps.at(-1)?.calls.at(-1));
  const isSameFunction = first?.wasm !== undefined && first.wasm === second?.wasm && first.function === second.function;
  return isSameFunction && left.violation.source === right.violation.source;
}

const callsOf = ({ log, exploits: [exploit] = [] }: Finding): CallReport[] => [
  ...log.steps.flatMap(({ calls }) => calls),
  ...(exploit?.actions ?? []).flatMap((action) => (action.kind === "call" ? action.call : [])),
];

/** The call that is itself at fault, if it pays an attacker and needs nobody's signature. */
function openPayoutOf({ log, exploits, impact }: Finding): CallReport | undefined {
  const call = log.steps.at(-1)?.calls.at(-1);
  const pays = impact?.gain.some(({ change }) => BigInt(change) > 0n);
  return exploits?.[0]?.blames_call && pays && call?.signers.length === 0 ? call : undefined;
}

/** Whoever can drain a contract can also leave it short, or gain on a round trip. Shrinking has kept that call, so it is needed. */
function followsFrom(finding: Finding, cause: Finding): boolean {
  const payout = openPayoutOf(cause);
  if (!payout || finding.exploits?.[0]?.blames_call || finding.same_as !== cause.same_as) return false;
  return callsOf(finding).some((call) => call.contract === payout.contract && call.function === payout.function);
}

const sizeOf = ({ impact }: Finding): number => impact?.size ?? 0;

/** A suite's own findings have no size, and stay in front in the order of their cases. */
function groupedByCause(findings: readonly Finding[]): Finding[] {
  const readyMade = findings.filter(({ exploits }) => exploits).sort((left, right) => sizeOf(right) - sizeOf(left));
  const groups: [Finding, ...Finding[]][] = [];
  const consequences = readyMade.filter((finding) => readyMade.some((cause) => followsFrom(finding, cause)));
  for (const finding of readyMade.filter((it) => !consequences.includes(it))) {
    const hasSameCause = (other: Finding): boolean =>
      [shareCulprit, shareBrokenState, shareBlockedCall, shareAttack, shareCode].some((share) => share(other, finding));
    // One that an earlier suite found is shown only as a heading, under which a new one would be lost.
    const isAsNew = (other: Finding): boolean => other.same_as === finding.same_as;
    const group = groups.find((members) => members.every((other) => isAsNew(other) && hasSameCause(other)));
    if (group) group.push(finding);
    else groups.push([finding]);
  }
  for (const finding of consequences)
    groups.find((members) => members.some((cause) => followsFrom(finding, cause)))?.push(finding);
  const leaders = groups.map(([first, ...rest]) => (rest.length > 0 ? { ...first, same_cause: rest } : first));
  return [...findings.filter(({ exploits }) => !exploits), ...leaders];
}

/** @param report Its findings are not yet grouped. */
export function byCause<T extends Pick<Report, "findings" | "warnings" | "outcome">>(report: T): T {
  const findings = groupedByCause(report.findings);
  const [first] = findings;
  const outcome = first ? { status: "violated", ...first } : report.outcome;
  return { ...report, outcome, findings, warnings: groupedByCause(report.warnings) };
}
