// What every kind of test writes around a step's calls.
import type { CallReport, Finding, ReadReport, Report, StepReport } from "../../../../protocol/report.js";
import { clipped, namer, roughDuration, stepText } from "../../../../wording/text.js";
import { entryOf, lastingCalls } from "../operations.js";
import type { RustCalls } from "./calls.js";
import { rustInteger } from "./values.js";

type LedgerTime = Pick<StepReport, "ledger_sequence" | "timestamp">;

/** How a test holds the contracts to what the finding saw. */
export interface Assertions {
  step(call: CallReport, step: StepReport): void;
  read(call: CallReport): void;
  /** For a call that an invariant made on a copy of the ledger. */
  probe(call: CallReport): void;
  equal(actual: string, expected: string, claim: string): void;
}

export interface StepHooks {
  /** Comes once a step's gap has passed. If it gives true, it has written the rest of the test. */
  readonly before?: (step: StepReport) => boolean;
  /** To be said of the failing step. */
  readonly remark?: string;
}

function endOfSetUp({ setup }: Report): LedgerTime {
  const gaps = setup.actions.flatMap((action) => (action.kind === "advance" ? action.gap : []));
  return {
    ledger_sequence: gaps.reduce((total, gap) => total + gap.ledgers, setup.ledger_sequence),
    timestamp: gaps.reduce((total, gap) => total + gap.seconds, Number(setup.timestamp)),
  };
}

export class StepWriter {
  private readonly show: (text: string) => string;

  constructor(
    private readonly calls: RustCalls,
    private readonly report: Report,
    private readonly assertions: Assertions,
  ) {
    this.show = namer(report.addresses);
  }

  write({ log, failing_step, reads }: Finding, { before, remark }: StepHooks): void {
    const { script } = this.calls;
    const plain = reads.filter(({ call }) => !call?.probes);
    for (const step of log.steps) {
      const isFailing = step.index === failing_step;
      const earlier = plain.filter((read) => isFailing && read.before);
      script.say("");
      script.wait(step.gap, roughDuration(step.gap.seconds));
      this.writeReads(earlier, "What the invariant read before the step:");
      script.comment(`Step ${step.index}: ${this.show(stepText(step))}`);
      if (isFailing && remark !== undefined) script.comment(remark.split("\n").map(this.show).join("\n"));
      if (before?.(step)) return;
      this.writeCalls(step, isFailing && reads.length === 0);
    }
    const later = plain.filter((read) => !read.before || failing_step === null);
    if (later.length > 0) script.say("");
    this.writeReads(later, "What the invariant read:");
    this.writeLastProbe(reads, log.steps.at(-1) ?? plain.find(({ call }) => call)?.call ?? endOfSetUp(this.report));
  }

  private writeCalls(step: StepReport, isLast: boolean): void {
    const calls = lastingCalls(step, isLast);
    for (const call of calls) this.assertions.step(call, step);
    if (calls.length < step.calls.length) {
      const why = step.outcome.message ? `: ${this.show(step.outcome.message)}` : ".";
      this.calls.script.comment(`Calls that were rolled back are left out${why}`);
    }
    if (step.storage.some(({ kind, before }) => kind === "instance" && before === null)) this.calls.compileInAll();
  }

  private writeReads(reads: readonly ReadReport[], title: string): void {
    const { calls, show } = this;
    if (reads.length > 0) calls.script.comment(title);
    for (const { text, result, call, entry } of reads) {
      if (call) this.assertions.read(call);
      else if (entry === undefined) calls.script.comment(show(`The suite's own record: ${text} = ${clipped(result)}`));
      else {
        calls.script.comment(show(text.replace(/^t/, "T")));
        const actual = `last_ledger(&env, ${calls.entryKey(entryOf(entry))})`;
        this.assertions.equal(actual, `Some(${rustInteger(Number(result))})`, show(`${text} is ${result}`));
      }
    }
  }

  /** A test cannot roll a probe back, so it makes only the last one, in which the invariant ended. */
  private writeLastProbe(reads: readonly ReadReport[], start: LedgerTime): void {
    const { script } = this.calls;
    const calls = reads.flatMap(({ call, before }) => (call?.probes && !before ? call : []));
    const last = calls.at(-1)?.probes;
    if (last) script.comment("What the invariant tried on a copy of the ledger:");
    let now = start;
    for (const call of calls) {
      if (call.rolled_back || !call.probes?.every((probe, depth) => probe === last?.[depth])) continue;
      script.wait({
        ledgers: call.ledger_sequence - now.ledger_sequence,
        seconds: Number(call.timestamp) - Number(now.timestamp),
      });
      now = call;
      this.assertions.probe(call);
    }
  }
}
