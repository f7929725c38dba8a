// A test that asserts just what happened, with the bug or after its fix.
import type { CallReport, Finding, Report, StepReport } from "../../../../protocol/report.js";
import { isInvocation, isView, type RustCalls } from "./calls.js";
import { writeExploit } from "./exploit.js";
import { type Assertions, StepWriter } from "./steps.js";
import { rustString } from "./values.js";

function writeOutcome(calls: RustCalls, call: CallReport): void {
  const { script } = calls;
  const { kind, error, message = "" } = call.outcome;
  if (kind === "success") {
    const actual = calls.send(call);
    const pair = calls.comparison(call, actual);
    script.say(pair ? `assert_eq!(${pair.join(", ")});` : `${actual};`);
    return;
  }
  const code = kind === "contract_error" && typeof error?.code === "number" ? `Some(${error.code})` : "None";
  const check =
    kind === "over_limit"
      ? `assert!(goes_over_a_limit(|| ${calls.send(call)}));`
      : `assert_eq!(refusal(${calls.send(call, "try_")}), ${code});`;
  script.comment(message);
  script.say(check);
}

function exactly(calls: RustCalls): Assertions {
  const { script } = calls;
  function step(call: CallReport): void {
    if (!isInvocation(call)) return calls.make(call);
    calls.authorize(call);
    writeOutcome(calls, call);
    if (call.outcome.kind === "success" && script.isMocking && !isView(call))
      script.say(`assert_signers(&env, ${script.addresses(call.signers)});`);
  }
  return {
    step,
    probe: step,
    // A plain read records no auth, and almost none needs any.
    read: (call) => writeOutcome(calls, call),
    equal: (actual, expected) => script.say(`assert_eq!(${actual}, ${expected});`),
  };
}

export function writeBug(calls: RustCalls, report: Report, finding: Finding): void {
  const remark = `THIS IS THE VIOLATING STEP. ${finding.violation.message}`;
  new StepWriter(calls, report, exactly(calls)).write(finding, { remark });
}

/**
 * Writes a function of `exploit`. At 0 it asserts what the fixed code does, and at each other number it turns aside
 * to try one exploit. It gives what each of those would show.
 */
export function writeFix(calls: RustCalls, report: Report, finding: Finding): string[] {
  const { script } = calls;
  const claims: string[] = [];

  function turnAside(claim: string, write: () => void): void {
    claims.push(claim);
    script.block(`if exploit == ${claims.length} {`, () => {
      write();
      script.say("return Ok(());");
    });
  }

  /** With no signature at all, the code with the bug might be refused as well. */
  function tryWithOthers({ index, calls: [call, ...others] }: StepReport): void {
    const signer = call?.outcome.missing_signer;
    if (!call || others.length > 0 || signer === undefined) return;
    const claim = `${script.nameOf(signer)} need not sign`;
    turnAside(`Step ${index} works, and ${claim}.`, () => {
      script.mockAuth();
      script.say(`accepted(&env, "step ${index}", ${calls.send(call, "try_")})?;`);
      script.say(`shows(!has_signed(&env, &${script.address(signer)}), ${rustString(claim)})?;`);
    });
  }

  function before(step: StepReport): boolean {
    tryWithOthers(step);
    if (step.index === finding.failing_step)
      for (const exploit of finding.exploits ?? []) turnAside(exploit.claim, () => writeExploit(calls, exploit));
    return false;
  }

  new StepWriter(calls, report, exactly(calls)).write(finding, { before });
  return claims;
}
