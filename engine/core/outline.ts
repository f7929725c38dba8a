import type { Report } from "../protocol/report.js";
import type { Expectation } from "./declarations.js";
import type { Budget, PanicPolicy } from "./settings.js";
import type { Declared, Suite } from "./suite.js";
import { toJson } from "./to-json.js";

/** A suite without its code, for a process that does not run it. */
export interface Outline {
  readonly handlers: readonly (Declared & { readonly expect: Expectation | undefined })[];
  readonly invariants: readonly (Declared & { readonly source: string | undefined; readonly selected: boolean })[];
  readonly watches: readonly (Declared & Report["watches"][number])[];
  readonly settings: { readonly steps: [number, number]; readonly advance: string; readonly panics: PanicPolicy };
  readonly budget: Budget;
}

const declared = ({ id, name, label, location }: Declared): Declared => ({ id, name, label, location });

export function outlineOf({ handlers, invariants, watches, settings }: Suite): Outline {
  return {
    handlers: handlers.map((it) => ({ ...declared(it), expect: it.expect })),
    invariants: invariants.map((it) => ({ ...declared(it), source: it.source, selected: it.selected })),
    watches: watches.map((it) => ({ ...declared(it), limit: it.limit === undefined ? undefined : toJson(it.limit) })),
    settings: { steps: [...settings.steps], advance: settings.advance.description, panics: settings.panics },
    budget: settings.budget,
  };
}
