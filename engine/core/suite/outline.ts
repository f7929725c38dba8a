import type { Report } from "../../protocol/report.js";
import type { Budget, PanicPolicy } from "./settings.js";
import type { Check, Declared, Handler, Invariant, Suite } from "./suite.js";
import { identityOf } from "../chain/participant.js";
import { toJson } from "../values/to-json.js";

/** A suite without its code, for a process that does not run it. */
export interface Outline {
  readonly handlers: readonly (Declared &
    Pick<Handler, "expect" | "optional" | "auxiliary" | "changesState" | "spent" | "shut"> & {
      readonly onlyCaller?: string;
    })[];
  readonly invariants: readonly Omit<Invariant, "check">[];
  readonly checks: readonly Omit<Check, "run" | "timeout">[];
  readonly watches: readonly (Declared & Report["watches"][number])[];
  readonly notes: Suite["notes"];
  readonly doubts: Suite["doubts"];
  /** How many of the first cases it gives. */
  readonly sequences: number;
  readonly hasState: boolean;
  readonly measures: readonly Declared[];
  readonly objectives: readonly Declared[];
  readonly milestones: readonly Declared[];
  readonly settings: { readonly steps: [number, number]; readonly advance: string; readonly panics: PanicPolicy };
  readonly guide: boolean;
  readonly budget: Budget;
}

const declared = ({ id, name, label, location }: Declared): Declared => ({ id, name, label, location });

export function outlineOf(suite: Suite): Outline {
  const { handlers, invariants, checks, watches, notes, measures, objectives, settings } = suite;
  return {
    handlers: handlers.map((it) => ({
      ...declared(it),
      expect: it.expect,
      optional: it.optional,
      auxiliary: it.auxiliary,
      changesState: it.changesState,
      spent: it.spent,
      shut: it.shut,
      onlyCaller: it.indirect && identityOf(it.indirect.caller).name,
    })),
    invariants: invariants.map((it) => ({
      ...declared(it),
      source: it.source,
      undecided: it.undecided,
      optional: it.optional,
      selected: it.selected,
    })),
    checks: checks.map((it) => ({
      ...declared(it),
      source: it.source,
      chain: it.chain,
      concurrent: it.concurrent,
      selected: it.selected,
    })),
    watches: watches.map((it) => ({
      ...declared(it),
      limit: it.limit === undefined ? undefined : toJson(it.limit),
      invariant: it.invariant,
      unit: it.unit,
      decimals: it.decimals,
    })),
    notes,
    doubts: suite.doubts,
    sequences: suite.sequences.length,
    hasState: suite.hasState,
    measures: measures.map(declared),
    objectives: objectives.map(declared),
    milestones: suite.milestones.map(declared),
    settings: { steps: [...settings.steps], advance: settings.advance.description, panics: settings.panics },
    guide: settings.guide,
    budget: settings.budget,
  };
}

/** False when the run is for checks alone. */
export function isSearched({ handlers, invariants, checks }: Outline): boolean {
  const isSelected = ({ selected }: { selected: boolean }): boolean => selected;
  const isWhole = handlers.length > 0 && [...invariants, ...checks].every(isSelected);
  return isWhole || invariants.some(isSelected) || !checks.some(isSelected);
}
