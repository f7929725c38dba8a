// Plays a repro, works out what its findings are worth, and applies its `accept` lines.
import { assess, type Assessment } from "../core/impact/assess.js";
import type { Suite } from "../core/suite/suite.js";
import { acceptanceOf } from "../core/verdict/acceptance.js";
import { isSameViolation } from "../core/verdict/judgement.js";
import type { Finding } from "../protocol/report.js";
import { grouped } from "../wording/text.js";
import { problemAt } from "./cursor.js";
import { type Played, playRepro, type ReplayedViolation } from "./play.js";
import { recordedSources } from "./record.js";
import type { AcceptNode, Problem, Repro } from "./syntax.js";

function assessed(suite: Suite, repro: Repro, violation: ReplayedViolation): ReplayedViolation {
  const { finding, breach, steps } = violation;
  const work = assess(suite, breach, steps);
  let next = work.next();
  while (!next.done) next = work.next();
  // The steps are the simplest only for the violation that the file records, so they show nothing of another's cause.
  const isRecorded = recordedSources(repro).includes(breach.violation.source);
  const assessment: Assessment = isRecorded ? next.value : { ...next.value, also_breaks: undefined };
  return { ...violation, finding: { ...finding, ...assessment } };
}

/** The finding as its line accepts it, or why the line cannot, or nothing if the finding is larger than the line allows. */
function underLine({ finding, site }: ReplayedViolation, line: AcceptNode): Finding | Problem | undefined {
  const { upTo, reason, source } = line;
  if (upTo === undefined) return { ...finding, accepted: { reason, site } };
  const amount = BigInt(finding.amount ?? 0);
  if (amount === 0n)
    return problemAt(
      line,
      `this violation of "${source.text}" has no amount. Leave out \`up to\` to accept it as it is.`,
    );
  return amount <= upTo ? { ...finding, accepted: { reason, up_to: String(upTo), site } } : undefined;
}

function withExcess(finding: Finding, { accepted }: Repro): Finding {
  const { violation, amount } = finding;
  const upTo = accepted.find(({ source }) => source.text === violation.source)?.upTo;
  if (upTo === undefined || amount === undefined || BigInt(amount) <= upTo) return finding;
  const excess = `It is accepted up to ${grouped(upTo)}, and comes to ${grouped(BigInt(amount))}.`;
  return { ...finding, violation: { ...violation, message: `${violation.message}\n${excess}` } };
}

/**
 * It leaves the state as the repro's last step does.
 * @param quietly Runs the plays after the first, whose prints have been shown.
 */
export function playAndAssess(suite: Suite, repro: Repro, quietly: <T>(play: () => T) => T): Played {
  const seen: ReplayedViolation[] = [];
  const first = playRepro(suite, repro, seen);
  const hasExploits = seen.some(({ finding }) => finding.exploits);
  if (first.problems.length > 0 || (!hasExploits && repro.accepted.length === 0)) return first;

  const violations = quietly(() => seen.map((violation) => assessed(suite, repro, violation)));
  const rulings = violations.flatMap((violation) => {
    const line = repro.accepted.find(({ source }) => source.text === violation.breach.violation.source);
    return (line && !violation.finding.assumes ? underLine(violation, line) : undefined) ?? [];
  });
  const accepted = rulings.filter((ruling) => "violation" in ruling);
  // A later step may be worse than the one that was accepted.
  const last = quietly(() => playRepro({ ...suite, accepted: accepted.map(acceptanceOf) }, repro));
  const completed = (finding: Finding): Finding => {
    const isSame = ({ finding: other }: ReplayedViolation): boolean =>
      isSameViolation(other, finding) && other.failing_step === finding.failing_step;
    return withExcess(violations.find(isSame)?.finding ?? finding, repro);
  };
  return {
    ...last,
    problems: rulings.filter((ruling) => "start" in ruling),
    findings: last.findings.map(completed),
    warnings: last.warnings.map(completed),
    ...(accepted.length > 0 && { accepted }),
  };
}
