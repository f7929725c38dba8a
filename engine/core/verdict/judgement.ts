// How a step ended, and whether that is a violation.
import { AssertionError } from "node:assert";
import type { Finding, Violation } from "../../protocol/report.js";
import type { ChainCall } from "../chain/call.js";
import { Concern } from "../suite/concern.js";
import type { Expectation } from "../suite/declarations.js";
import { type CallError, messageOf, Refusal } from "../errors.js";
import { locationOf } from "../location.js";
import { type Outcome, tookEffect } from "../suite/log.js";
import type { PanicPolicy, Settings } from "../suite/settings.js";
import type { Handler, Invariant } from "../suite/suite.js";
import { isWhole } from "../values/slots.js";

export interface Breach {
  /** Violations with the same identity are the same finding. */
  readonly identity: string;
  /** Finer than the identity. Shrinking keeps it, so that it cannot slide to another bug under the same name. */
  readonly flavour: string;
  /** The site of the trap that it is, which shrinking keeps too: an overflow must not slide to a validation. */
  readonly site?: string;
  /** That of the failed call which an invariant threw or complained of. */
  readonly error?: CallError;
  /** The line of the suite whose assertion failed. */
  readonly line?: string;
  /** How large it is, if the suite said so or compared two integers. */
  readonly amount?: bigint;
  readonly violation: Violation;
}

export type Ending = { readonly returned: unknown } | { readonly thrown: unknown };

const isFault = (kind: Outcome["kind"]): boolean => kind === "panic" || kind === "over_limit";

export function outcomeOf(ending: Ending, calls: readonly ChainCall[], panics: PanicPolicy): Outcome {
  const refused = (error: CallError): Outcome => ({
    kind: error.kind === "panic" && panics === "reject" ? "contract_error" : error.kind,
    error,
  });
  let lastRefusal: Outcome | undefined;
  for (const { error } of calls) {
    if (!error) continue;
    lastRefusal = refused(error);
    // A trap is a finding even when the handler caught it.
    if (isFault(lastRefusal.kind)) return lastRefusal;
  }
  if ("thrown" in ending) {
    const { thrown } = ending;
    return thrown instanceof Refusal ? refused(thrown.error) : { kind: "handler_error", thrown };
  }
  // Reading a balance and then failing to spend it is no success.
  const succeeded = calls.some((call) => tookEffect(call) && (!lastRefusal || call.didWork));
  return succeeded ? { kind: "success", value: ending.returned } : (lastRefusal ?? { kind: "no_call" });
}

export function isRefusal(kind: Outcome["kind"]): boolean {
  return kind === "contract_error" || kind === "unauthorized";
}

/** A short text with few variants, by which outcomes are counted. */
export function reasonOf(outcome: Outcome): string {
  const { error } = outcome;
  if (!error)
    return { success: "success", no_call: "made no call" }[outcome.kind as string] ?? "the suite's code threw";
  if (error.code !== undefined || error.kind === "contract_error") return `${error.name} (${error.contract})`;
  // A used nonce or a wrong signature must not hide among missing ones.
  const unauthorized = error.name.endsWith(".InvalidAction") ? "unauthorized" : `unauthorized, ${error.name}`;
  const what = { unauthorized, panic: "trap", over_limit: "over a limit" }[error.kind];
  return `${what} (${error.contract}.${error.function})`;
}

export function describeExpectation(expect: Expectation): string {
  return typeof expect === "string" ? expect : `error ${expect.error}`;
}

function expectationText(expect: Expectation): string {
  if (expect === "refused") return "a refusal";
  return expect === "unauthorized" ? "a refusal for want of authorisation" : describeExpectation(expect);
}

export function meets(outcome: Outcome, expect: Expectation): boolean {
  if (expect === "success" || expect === "unauthorized") return outcome.kind === expect;
  if (!isRefusal(outcome.kind)) return false;
  if (expect === "refused") return true;
  // Errors that share a code are joined by a bar, and a contract's own text may hold one too.
  const name = outcome.error?.name;
  return name === expect.error || (name?.split("|").includes(expect.error) ?? false);
}

function breach(violation: Violation, flavour: string, trap?: CallError): Breach {
  const { kind, source, subject, warning } = violation;
  const identity = JSON.stringify([kind, source, trap?.contract ?? subject, trap?.function ?? warning]);
  return { identity, flavour, violation };
}

function assertionOf(thrown: unknown): Pick<Breach, "line" | "amount"> {
  if (!(thrown instanceof AssertionError)) return {};
  const { actual, expected } = thrown;
  const location = locationOf(thrown);
  const line = location && `${location.file}:${location.line}`;
  if (!isWhole(actual) || !isWhole(expected)) return { line };
  const difference = BigInt(actual) - BigInt(expected);
  return { line, amount: difference < 0n ? -difference : difference };
}

const detailOf = (error: CallError | undefined): Pick<Violation, "detail"> | undefined =>
  error && { detail: { contract: error.contract, function: error.function, error: error.name } };

export function unexpectedOutcome(source: string, expected: string, outcome: Outcome): Breach {
  const { kind, error } = outcome;
  const thrown = outcome.kind === "handler_error" ? `the handler threw: ${messageOf(outcome.thrown)}` : undefined;
  const actual = error?.message ?? thrown ?? (kind === "success" ? "the step succeeded" : "the handler made no call");
  const violation = {
    kind: "unexpected_outcome",
    source,
    message: `expected ${expected}, but ${actual}`,
    ...detailOf(error),
  } as const;
  return breach(violation, reasonOf(outcome), kind === "panic" ? error : undefined);
}

export function judgeOutcome(
  { name: source, expect }: Handler,
  outcome: Outcome,
  { overLimit }: Settings,
): Breach | undefined {
  if (outcome.kind === "handler_error") {
    const message = messageOf(outcome.thrown);
    const preface = outcome.part ? `\`${outcome.part}\` threw, so the step made no call: ` : "";
    const flavour = preface + message.replace(/\W.*/s, "");
    const violation = { kind: "handler_error", source, message: preface + message } as const;
    return { ...breach(violation, flavour), ...assertionOf(outcome.thrown) };
  }
  const { kind, error } = outcome;
  if (expect ? meets(outcome, expect) : !isFault(kind) || (kind === "over_limit" && overLimit === "reject"))
    return undefined;
  const trap = kind === "panic" ? error : undefined;
  if (expect) return unexpectedOutcome(source, expectationText(expect), outcome);
  const violation = {
    kind: trap ? "panic" : "over_limit",
    source,
    message: error?.message ?? "",
    ...detailOf(error),
  } as const;
  return breach(violation, error?.name ?? "", trap);
}

export function invariantIdentity({ name }: Pick<Invariant, "name">, subject?: string): string {
  return breach({ kind: "invariant", source: name, subject, message: "" }, "").identity;
}

export const isBreachOf = ({ violation }: Pick<Breach, "violation">, { name }: Pick<Invariant, "name">): boolean =>
  violation.kind === "invariant" && violation.source === name;

export const isSameViolation = (
  { violation: left }: Pick<Finding, "violation">,
  { violation: right }: Pick<Finding, "violation">,
): boolean =>
  left.kind === right.kind &&
  left.source === right.source &&
  left.subject === right.subject &&
  (left.kind !== "panic" || trapOf(left) === trapOf(right));

function trapOf({ detail }: Finding["violation"]): string {
  const { contract, function: name } = (detail ?? {}) as Record<string, string | undefined>;
  return JSON.stringify([contract, name]);
}

/** A warning adds nothing to a finding about the same thing. */
export const isSurpassed = (
  { violation: { warning, source, subject } }: Finding,
  findings: readonly Finding[],
): boolean =>
  warning === true && findings.some(({ violation }) => violation.source === source && violation.subject === subject);

/** @param ending How the invariant's function ended, when that was not in its favour. */
export function invariantBreach(invariant: Invariant, ending: Ending): Breach {
  const violation = { kind: "invariant", source: invariant.name, message: "returned false" } as const;
  if (!("thrown" in ending)) return breach(violation, "false");
  const { thrown } = ending;
  if (thrown instanceof Concern) {
    const { message, subject, isWarning, error, amount } = thrown;
    return {
      ...breach({ ...violation, message, subject, ...(isWarning && { warning: true }) }, thrown.name),
      error,
      amount,
    };
  }
  if (thrown instanceof Refusal)
    return { ...breach({ ...violation, message: messageOf(thrown) }, thrown.name), error: thrown.error };
  const flavour = thrown instanceof Error ? thrown.name : "thrown";
  return { ...breach({ ...violation, message: messageOf(thrown) }, flavour), ...assertionOf(thrown) };
}
