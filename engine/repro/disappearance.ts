// Why a repro's violation is gone. Only a change to the code, and to nothing else, shows that it was fixed.
import type { Basis, StepReport } from "../protocol/report.js";
import type { BasisNode, Repro } from "./syntax.js";

/** What a repro is being played on. */
export interface PresentBasis {
  readonly digests: Basis;
  /** Something that the suite reads, and whose changes no digest would show. */
  readonly unseenInput: string | undefined;
  /** Whether Squall wrote the suite, for a contract that has none. */
  readonly isGenerated: boolean;
  /** For such a suite: a refusal that suggests that its set-up no longer fits the code. */
  readonly misfit?: string;
  /** The steps before the last that are newly refused. That may be the fix, or may only bar this way to the bug. */
  readonly refused?: readonly Pick<StepReport, "index" | "outcome">[];
}

/** What a `confirmed on` line records. */
export interface Confirmation extends Basis {
  /** The numbers of the steps whose refusal the user has vouched for, as in "0 2". */
  readonly refused?: string;
}

export function confirmationOf({ digests, refused = [] }: PresentBasis): Confirmation {
  return refused.length > 0 ? { ...digests, refused: refused.map(({ index }) => index).join(" ") } : digests;
}

export type Explanation = { readonly status: "fixed" | "passed" } | { readonly doubt: string };

const SUITE_PARTS = ["setup", "handlers", "invariant", "steps"] as const;

const isComplete = (record: BasisNode | undefined): record is BasisNode =>
  record !== undefined && ["code", ...SUITE_PARTS].every((part) => record.digests.has(part));

/** The first part of the suite that differs from the record, in words. */
function editSince(record: BasisNode, { digests, isGenerated }: PresentBasis): string | undefined {
  const part = SUITE_PARTS.find((it) => record.digests.get(it) !== digests[it]);
  const edits = {
    setup: isGenerated ? "the contracts are set up differently" : "the set-up was edited",
    handlers: isGenerated ? "Squall is of another version" : "a handler of its steps was edited",
    invariant: "the invariant was edited",
    steps: "its steps were edited",
  };
  return part && edits[part];
}

/** The first refusal that the user has not vouched for, in words. */
function newRefusal({ refused = [] }: PresentBasis, confirmedOn?: BasisNode): string | undefined {
  const vouched = confirmedOn?.digests.get("refused")?.split(" ") ?? [];
  const step = refused.find(({ index }) => !vouched.includes(String(index)));
  const cause = step?.outcome.error?.name ?? "";
  return step && `step ${step.index} is now refused with ${cause}, so they may only stop short of the bug`;
}

function explainUnconfirmed(foundOn: BasisNode | undefined, present: PresentBasis): Explanation {
  if (!isComplete(foundOn)) return { doubt: "the file does not say what it was found on" };
  const edit = editSince(foundOn, present);
  if (foundOn.digests.get("code") === present.digests.code)
    return { doubt: edit ? `the code has not changed, and ${edit}` : "the code has not changed" };
  if (edit) return { doubt: `besides the change to the code, ${edit}` };
  if (present.unseenInput) return { doubt: `the suite uses ${present.unseenInput}, which may have changed too` };
  if (present.misfit !== undefined) return { doubt: `the set-up may no longer fit the code: ${present.misfit}` };
  const refusal = newRefusal(present);
  return refusal ? { doubt: refusal } : { status: "fixed" };
}

export function explainDisappearance({ foundOn, confirmedOn }: Repro, present: PresentBasis): Explanation {
  const unconfirmed = explainUnconfirmed(foundOn, present);
  if ("status" in unconfirmed || !isComplete(confirmedOn)) return unconfirmed;
  const foundCode = foundOn?.digests.get("code");
  const isFoundCode = foundCode === present.digests.code;
  const confirmed = { status: foundCode === undefined || isFoundCode ? "passed" : "fixed" } as const;
  // The user has vouched for this very code, so no edit to the suite can be hiding the bug.
  if (confirmedOn.digests.get("code") === present.digests.code) return confirmed;
  if (isFoundCode) return { doubt: "the code is again what it was found on" };
  // They have vouched for this suite too, which would still show the bug if new code brought it back.
  const edit = editSince(confirmedOn, present) ?? newRefusal(present, confirmedOn);
  return edit ? { doubt: `since it was confirmed the code has changed, and ${edit}` } : confirmed;
}
