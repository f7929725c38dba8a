// Plays a parsed repro on a suite.
import { restsOn } from "../core/chain/assumption-watch.js";
import { doubtsOfAssumptions } from "../core/chain/assumptions.js";
import { SLIPS } from "../core/errors.js";
import { type Gap, NO_GAP } from "../core/time/gap.js";
import { siteOf } from "../core/verdict/acceptance.js";
import { type Breach, unexpectedOutcome } from "../core/verdict/judgement.js";
import type { Outcome } from "../core/suite/log.js";
import { identityOf } from "../core/chain/participant.js";
import { randomFrom } from "../core/values/random.js";
import { Recording } from "../core/search/recording.js";
import type { Step } from "../core/search/step.js";
import type { Suite } from "../core/suite/suite.js";
import { suggest } from "../core/validate.js";
import { waitFor } from "../core/time/wait.js";
import type { Finding } from "../protocol/report.js";
import { checkArguments } from "./check-arguments.js";
import { problemAt } from "./cursor.js";
import { evaluateFields } from "./evaluate.js";
import type { CallNode, Problem, Repro, Span } from "./syntax.js";

export interface Played extends Pick<Finding, "log" | "starting_watches"> {
  /** Where the file does not fit the suite. With any, nothing else here counts. */
  readonly problems: Problem[];
  /** The step that could not be taken, as its `when` was false. */
  readonly blocked: Problem | undefined;
  /** Each distinct violation once. */
  readonly findings: Finding[];
  readonly warnings: Finding[];
  /** Those that the file's `accept` lines cover. They are in neither of the two lists above. */
  readonly accepted?: Finding[];
  /** The sources whose violation is a mistake in the suite's own code. */
  readonly faulty: string[];
  /** The invariants that returned nothing and asserted nothing, though they should have. */
  readonly mute: string[];
  /** A step that made no call, though nothing before it was refused. */
  readonly idle: Problem | undefined;
  /** What an invariant asked for and the chain could not know. */
  readonly unknown: string | undefined;
}

/** A finding or a warning, with what it takes to play it again. */
export interface ReplayedViolation {
  readonly finding: Finding;
  readonly breach: Breach;
  readonly steps: readonly Step[];
  readonly site: string | undefined;
}

const MISTAKES = new Set(SLIPS.map(({ name }) => name));

class Player {
  readonly problems: Problem[] = [];
  readonly findings = new Map<string, Finding>();
  readonly warnings = new Map<string, Finding>();
  readonly violations: ReplayedViolation[] = [];
  readonly decided = new Set<string>();
  readonly faulty: string[] = [];
  blocked: Problem | undefined;
  idle: Problem | undefined;
  unknown: string | undefined;
  /** A refusal may be the fix, and it explains why later steps and checks have nothing to do. */
  private wasRefused = false;
  private readonly steps: Step[] = [];

  constructor(
    private readonly suite: Suite,
    private readonly recording: Recording,
  ) {}

  play(lines: Repro["lines"]): void {
    this.checkInvariants();
    lines.forEach((line, index) => {
      const previous = lines[index - 1];
      if (line.kind === "call") this.call(line, previous?.kind === "wait" ? previous.gap : NO_GAP);
      else if (lines[index + 1]?.kind !== "call" && !this.blocked) this.wait(line.gap);
    });
  }

  checkInvariants(): void {
    for (const invariant of this.suite.invariants) {
      const isBroken = [...this.findings.values()].some(
        ({ violation }) =>
          violation.kind === "invariant" && violation.source === invariant.name && violation.subject === undefined,
      );
      if (!invariant.selected || isBroken) continue;
      const result = this.recording.check(invariant);
      if (result === "unknown")
        this.unknown ??= `invariant "${invariant.name}" cannot be decided: ${this.recording.play.blindSpot ?? ""}`;
      if (result !== "undecided" && result !== "constant") this.decided.add(invariant.name);
      else if (!this.wasRefused) this.decided.delete(invariant.name);
      if (typeof result !== "object") continue;
      if (!this.note(result.breach, result.finding)) continue;
      if (MISTAKES.has(result.breach.flavour)) this.faulty.push(invariant.name);
    }
  }

  wait(gap: Gap): void {
    this.recording.play.wait(gap);
    const step = waitFor(gap, randomFrom());
    this.steps.push(step);
    this.recording.take(step, { kind: "ready", draw: undefined });
    this.checkInvariants();
  }

  call(node: CallNode, gap: Gap): void {
    const { play } = this.recording;
    play.wait(gap);
    const known = this.problems.length;
    const step = this.bind(node, gap);
    if (!step) return;
    const offer = play.offer(step.handler, step.actor, step.entropy);
    const isBlocked = offer.kind === "skipped" && offer.reason === "when";
    if (this.problems.length === known) this.problems.push(...checkArguments(play, step, node));
    if (isBlocked)
      this.blocked ??= problemAt(
        node,
        `the \`when\` of ${step.handler.label} is false here, so the step cannot be taken`,
      );
    // The rest of the file is still read, for its errors.
    if (this.blocked || this.problems.length > known) return;
    this.steps.push(step);
    const { outcome } = this.recording.take(step, offer);
    if (outcome.kind === "handler_error") this.faulty.push(step.handler.name);
    if (outcome.kind === "no_call" && !node.outcome && !this.wasRefused)
      this.idle ??= problemAt(node, `${step.handler.label} made no call. If that is right, add \`-> no_call\`.`);
    this.wasRefused ||= outcome.error !== undefined;
    const breach = node.outcome ? judgeStated(node, outcome) : play.checkOutcome(step.handler, outcome);
    if (breach) this.note(breach, this.recording.findingOf(breach));
    this.checkInvariants();
  }

  /** False if the file has shown that violation already. */
  private note(breach: Breach, finding: Finding): boolean {
    const known = breach.violation.warning ? this.warnings : this.findings;
    if (known.has(breach.identity)) return false;
    known.set(breach.identity, finding);
    this.violations.push({ finding, breach, steps: [...this.steps], site: siteOf(breach, this.recording.play) });
    return true;
  }

  private bind(node: CallNode, gap: Gap): Step | undefined {
    const { handlers, stage } = this.suite;
    const handler = handlers.find(({ name }) => name === node.handler.text);
    const actors = new Map(
      (handler ? [handler] : handlers).flatMap((it) => it.actors).map((it) => [identityOf(it).name, it]),
    );
    const actor = actors.get(node.actor.text);
    if (!actor)
      this.complain(node.actor, `${handler?.label ?? "the suite"} has no actor`, node.actor.text, [...actors.keys()]);
    if (!handler)
      this.complain(
        node.handler,
        "the suite has no handler",
        node.handler.text,
        handlers.map(({ name }) => name),
      );
    const args = evaluateFields(node.args, (named) => {
      const { name, address } = named;
      const found =
        address === undefined
          ? (actors.get(name) ?? stage.chain.cast.get(name))
          : stage.chain.contractAt(address, name);
      if (found) return found;
      if (address === undefined)
        this.complain(named, "the suite has no actor or contract", name, [...stage.chain.cast.keys()]);
      else this.blocked ??= problemAt(named, `there is no contract at ${address} here`);
      return undefined;
    });
    return (
      handler &&
      actor && { gap, handler, actor, args, entropy: { random: randomFrom(), bias: undefined }, draw: undefined }
    );
  }

  complain(span: Span, lack: string, name: string, known: readonly string[]): void {
    this.problems.push(problemAt(span, `${lack} "${name}". ${suggest(name, known)}`));
  }
}

/** What the file says of a step replaces what its handler expects. */
function judgeStated({ outcome: stated, handler }: CallNode, outcome: Outcome): Breach | undefined {
  const error = stated?.error?.text;
  const isNamed =
    error === undefined || outcome.error?.name === error || outcome.error?.name.split("|").includes(error);
  if (outcome.kind === stated?.kind.text && isNamed) return undefined;
  return unexpectedOutcome(handler.text, [stated?.kind.text, error].join(" ").trim(), outcome);
}

/** For each of these invariants or handlers, which the repro no longer breaks, what it sees after the last step. */
export function describeFix(suite: Suite, { lines }: Repro, sources: readonly string[]): Finding[] {
  return Recording.of(suite, (recording) => {
    new Player(suite, recording).play(lines);
    return sources.map((source) => recording.describeFix(source));
  });
}

/** @param violations Each finding and warning is added to it. */
export function playRepro(
  suite: Suite,
  { lines, found, expected, accepted }: Repro,
  violations: ReplayedViolation[] = [],
): Played {
  return Recording.of(suite, (recording) => {
    const player = new Player(suite, recording);
    const sources = [...suite.invariants, ...suite.handlers].map(({ name }) => name);
    // Or a file would pass for having outlived its invariant.
    for (const named of [...found, ...expected, ...accepted.map(({ source }) => source)]) {
      if (!sources.includes(named.text))
        player.complain(named, "the suite has no invariant or handler", named.text, sources);
    }
    player.play(lines);
    violations.push(...player.violations);
    const mute = suite.invariants.filter(
      (it) => it.selected && it.undecided === undefined && !it.optional && !player.decided.has(it.name),
    );
    const { problems, blocked, findings, warnings, faulty, idle, unknown } = player;
    const { first } = recording.assumptions;
    return {
      ...recording.soFar,
      problems,
      blocked,
      faulty,
      idle,
      unknown: unknown ?? doubtsOfAssumptions([...findings.values()])[0]?.message ?? (first && restsOn(first.text)),
      findings: [...findings.values()].filter(({ assumes }) => !assumes),
      warnings: [...warnings.values()],
      mute: mute.map(({ name }) => name),
    };
  });
}
