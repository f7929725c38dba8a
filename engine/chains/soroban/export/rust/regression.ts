// A test that fails while the bug shows. It is a function that returns an `Err` as soon as a fix has shown itself.
// Where only the suite's own code could tell a fix from another fault, it panics as undecided.
import type { CallReport, Finding, Report, StepReport } from "../../../../protocol/report.js";
import { clipped, namer } from "../../../../wording/text.js";
import { isInvocation, isView, type RustCalls } from "./calls.js";
import { ConditionWriter } from "./condition.js";
import { labelOf, sameFailure, writeExploit } from "./exploit.js";
import { type Assertions, StepWriter } from "./steps.js";
import { rustString } from "./values.js";

const NO_CONDITION =
  "The suite's own condition is not in the test. It passes if the fix refuses a step, and fails as undecided if the fix " +
  "changes a value. Keep the finding's .squall file, and export that again then, or write the condition in.";

const readsContracts = ({ reads }: Finding): boolean => reads.some(({ call, entry }) => call ?? entry);

/** Whether the suite may have gone by what this step's calls returned. */
function judgesResults(finding: Finding, { index, outcome }: StepReport): boolean {
  const { violation, reads, failing_step, exploits } = finding;
  const isFailing = index === failing_step;
  if (violation.kind !== "invariant") return isFailing && outcome.kind === "handler_error";
  if (exploits) return false;
  return !readsContracts(finding) || (isFailing && reads.some(({ call, entry }) => !call && entry === undefined));
}

/** The call whose failure is the violation, if one is. */
function faultOf({ violation, log, reads }: Finding): CallReport | undefined {
  const { outcome, calls = [] } = log.steps.at(-1) ?? {};
  const read = reads.at(-1)?.call;
  if (violation.kind === "invariant") return read?.outcome.message === violation.message ? read : undefined;
  return outcome?.error && calls.find((call) => call.outcome.message === outcome.message);
}

/** How a statement ends the test once its `Shown` is an `Err`. */
type Verdict = (shown: string) => string;

const fixed: Verdict = (shown) => `${shown}?`;
const undecided: Verdict = (shown) => `or_undecided(${shown})`;

class RegressionAssertions implements Assertions {
  private readonly fault: CallReport | undefined;

  constructor(
    private readonly calls: RustCalls,
    private readonly report: Report,
    private readonly finding: Finding,
    private readonly carried: ConditionWriter | undefined,
  ) {
    this.fault = faultOf(finding);
  }

  step(call: CallReport, step: StepReport): void {
    const { calls, finding } = this;
    const { script } = calls;
    const what = rustString(`step ${step.index}`);
    if (!isInvocation(call)) return calls.make(call);
    if (call === this.fault) return this.writeFault(call, fixed);
    const isJudged = this.carried?.condition.uses_step_results ?? (!this.fault && judgesResults(finding, step));
    if (call.outcome.kind !== "success") {
      // An invariant may object to the refusal itself. Otherwise the call did nothing, and is no part of the bug.
      if (isJudged) this.writeFailure(call, undecided);
      else script.comment(`Left out, as it failed: ${call.outcome.message ?? ""}`);
      return;
    }
    calls.authorize(call);
    if (finding.exploits?.[0]?.blames_call) return script.say(`required(&env, ${what}, ${calls.send(call, "try_")});`);
    if (isJudged) this.writeSameResult(call, fixed);
    else script.say(`accepted(&env, ${what}, ${calls.send(call, "try_")})?;`);
    const allowed = [...call.signers, ...(step.actor.strkey ? [step.actor.strkey] : [])];
    if (!isView(call)) this.writeSigners(what, allowed, fixed);
  }

  read(call: CallReport): void {
    const { calls, fault } = this;
    if (this.carried) return this.carried.read(call);
    // If one read failed, it does not matter what the others gave.
    if (fault && call !== fault) return;
    // A read that works again may still give a value that breaks the invariant.
    if (call === fault) return this.writeFault(call, undecided);
    if (call.outcome.kind !== "success") return calls.script.say(`${undecided(sameFailure(calls, call))};`);
    this.writeSameResult(call, undecided);
  }

  probe(call: CallReport): void {
    const { calls, fault } = this;
    if (!isInvocation(call)) return calls.make(call);
    if (call === fault) return this.writeFault(call, undecided);
    if (call.outcome.kind !== "success") return fault ? undefined : this.writeFailure(call, undecided);
    calls.authorize(call);
    // With a fault, this call only leads up to the one that the invariant needs to work.
    if (fault) return calls.script.say(`${calls.send(call)};`);
    this.writeSameResult(call, undecided);
    if (!isView(call)) this.writeSigners(labelOf(calls.script, call), call.signers, undecided);
  }

  equal(actual: string, expected: string, claim: string): void {
    if (!this.fault) this.calls.script.say(`same_value(${actual}, ${expected}, ${rustString(claim)});`);
  }

  /** Another result is undecided, whatever a refusal is. */
  private writeSameResult(call: CallReport, onRefusal: Verdict): void {
    const { calls } = this;
    const { text, return_text = "nothing" } = call;
    const claim = namer(this.report.addresses)(`${clipped(text)} gives ${clipped(return_text)}`);
    const actual = onRefusal(`accepted(&env, ${labelOf(calls.script, call)}, ${calls.send(call, "try_")})`);
    const pair = calls.comparison(call, actual);
    if (pair) this.equal(...pair, claim);
    else calls.script.say(`${actual};`);
  }

  private writeSigners(what: string, allowed: readonly string[], verdict: Verdict): void {
    const { script } = this.calls;
    if (script.isMocking && this.report.settings.auth !== "mock")
      script.say(`${verdict(`signed_by_only(&env, ${what}, ${script.addresses(allowed)})`)};`);
  }

  /** Where the suite needs the call to work, any failure is the bug, and not only the one that it met. */
  private writeFault(call: CallReport, verdict: Verdict): void {
    const { calls } = this;
    const { kind, message } = this.finding.violation;
    const mustWork = kind === "invariant" || message.startsWith("expected success");
    if (!mustWork || /^(unauthorized|over_limit)$/.test(call.outcome.kind)) return this.writeFailure(call, verdict);
    calls.authorize(call);
    calls.script.say(`${verdict(`refused(&env, ${labelOf(calls.script, call)}, ${calls.send(call, "try_")})`)};`);
  }

  private writeFailure(call: CallReport, verdict: Verdict): void {
    const { calls } = this;
    const { script } = calls;
    const signer = call.xdr?.auth ? undefined : call.outcome.missing_signer;
    if (signer === undefined) {
      calls.authorize(call);
      return script.say(`${verdict(sameFailure(calls, call))};`);
    }
    // With no signature at all it would be refused after the fix too.
    script.mockAuth();
    const tried = script.bind("tried", `accepted(&env, ${labelOf(script, call)}, ${calls.send(call, "try_")})`);
    const claim = rustString(`it needs the signature of ${script.nameOf(signer)}`);
    script.say(`${verdict(`shows(${tried}.is_err() || has_signed(&env, &${script.address(signer)}), ${claim})`)};`);
  }
}

/** Gives a note for the user, if there is any to give. */
export function writeRegression(calls: RustCalls, report: Report, finding: Finding): string | undefined {
  const [exploit] = finding.exploits ?? [];
  const before = ({ index }: StepReport): boolean => {
    if (!exploit || index !== finding.failing_step) return false;
    writeExploit(calls, exploit);
    return true;
  };
  const remark = exploit ? "The bug shows here, for as long as all that follows works." : "The bug shows at this step.";
  const carried = ConditionWriter.of(calls, report, finding);
  const assertions = new RegressionAssertions(calls, report, finding, carried);
  const reads = carried?.reads ?? finding.reads;
  new StepWriter(calls, report, assertions).write({ ...finding, reads }, { before, remark });
  carried?.writeVerdict();

  if (exploit?.actions.some(({ kind }) => kind === "flood"))
    return "It makes hundreds of calls, which can take minutes in a debug build.";
  const isSuitesOwn =
    finding.violation.kind === "invariant" || finding.log.steps.at(-1)?.outcome.kind === "handler_error";
  return !exploit && !carried && isSuitesOwn ? NO_CONDITION : undefined;
}
