// What a worker, the parent and the checker's process tell each other about a suite's types.
import type { SourceLocation } from "../../protocol/report.js";
import type { NameKind, SuiteTypes } from "../../protocol/suite-types.js";

export { NAME_KINDS } from "../../protocol/suite-types.js";

/** With the files that the suite imports, this decides the whole of a result. Its paths are relative to the suite's folder. */
export interface CheckRequest extends Omit<SuiteTypes, "names" | "hasErrorTexts"> {
  /** As a report names it. */
  readonly chain: string | undefined;
  readonly file: string;
  readonly text: string;
  /** Where `suite` was called. */
  readonly declaredAt: SourceLocation | undefined;
  readonly hasSiblings: boolean;
}

export interface Slip {
  readonly location: SourceLocation;
  readonly message: string;
  /** A wrong name and the right ones, from which the message's last sentence is made. */
  readonly misspelt?: { readonly name: string; readonly choices: readonly string[] };
}

/** Text that is compared with a name. */
export interface NameUse {
  readonly location: SourceLocation;
  readonly kind: NameKind;
  readonly name: string;
  /** Whether other suites may run this line too, and have names that this one lacks. */
  readonly isShared: boolean;
}

export interface TypeCheckResult {
  readonly slips: readonly Slip[];
  readonly nameUses: readonly NameUse[];
  /** The hash of each path at which an import was sought, or null where there was no file. */
  readonly inputs: Readonly<Record<string, string | null>>;
}

export interface ToChecker {
  readonly folder: string;
  readonly request: CheckRequest;
}

export type FromChecker = { readonly result: TypeCheckResult } | { readonly fault: string };
