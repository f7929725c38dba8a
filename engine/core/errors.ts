import { getSystemErrorMap, inspect, stripVTControlCharacters } from "node:util";
import type { SourceLocation } from "../protocol/report.js";
import { callerLocation } from "./location.js";
import { withoutFetchEcho } from "./checks/request-secrets.js";
import { noteMisuse } from "./verdict/activity.js";

/** A fault in the suite, its files or the options. It stops the run, and is never a finding. */
export class SuiteError extends Error {
  override name = "SuiteError";
  readonly location: SourceLocation | undefined;

  constructor(message: string, location: SourceLocation | null | undefined = callerLocation()) {
    super(message);
    this.location = location ?? undefined;
  }
}

/** A call that could not be made, as its arguments do not fit. It counts against the suite even if that catches it. */
export class Misuse extends TypeError {
  constructor(message: string) {
    super(message);
    noteMisuse(this);
  }
}

/** What a slip in a suite's code throws, such as a misspelt name. */
export const SLIPS = [TypeError, ReferenceError];

export const isSlip = (thrown: unknown): thrown is Error => SLIPS.some((kind) => thrown instanceof kind);

export type RefusalKind = "contract_error" | "unauthorized" | "panic" | "over_limit";

/** Why a call failed, and where that began. */
export interface CallError {
  readonly kind: RefusalKind;
  /** The name of the contract in which the failure began. */
  readonly contract: string;
  readonly function: string;
  /** Only a contract's own errors have one. */
  readonly code: number | undefined;
  /** The name in the contract's spec, or the host's name for its own error. Several that share a code are joined by `|`. */
  readonly name: string;
  /** All of the above as a sentence. */
  readonly message: string;
}

/** How many calls of `attempt` are running. */
export const attempts = { open: 0 };

/** What a failed contract call throws. */
export class Refusal extends Error {
  override name = "Refusal";

  readonly error: CallError;

  constructor(error: CallError) {
    const { stackTraceLimit } = Error;
    // `attempt` hands on only the error, and a stack takes as long to make as a small call does.
    if (attempts.open > 0) Error.stackTraceLimit = 0;
    super(error.message);
    Error.stackTraceLimit = stackTraceLimit;
    this.error = error;
  }
}

/** Whatever was thrown, as text that is the same on a terminal and off one. */
export function messageOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return `threw ${inspect(thrown)}`;
  const plain = ["Error", "AssertionError", "Concern", "Refusal", "SuiteError"].includes(thrown.name);
  return withoutFetchEcho(
    stripVTControlCharacters(plain ? thrown.message : `${thrown.name}: ${thrown.message}`),
  ).trim();
}

/** Why a file could not be used, without the system call and the absolute path. */
export function fileFault(thrown: unknown): string {
  return getSystemErrorMap().get((thrown as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(thrown);
}
