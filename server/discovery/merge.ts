// Adds what only a run can know, such as a pack's invariants, to what the text shows.
import type { Anchor, Site, SuiteSummary } from "../../engine/protocol/editor.js";
import type { Declaration, FileOutline, HandlerOutline, SuiteOutline } from "./outline.js";

/** Where the lines that a run reported are now. */
export interface Places {
  locate(anchor: Anchor): Site;
  stillHas(anchor: Anchor): boolean;
}

function reported(kind: Declaration["kind"], name: string, site: Site): Declaration {
  return { kind, name, site, nameSite: site, isCertain: false };
}

/** Whether a run's declaration is missing from the text's, though the line that made it is still there. */
function isHidden(name: string, anchor: Anchor | undefined, known: readonly Declaration[], places: Places): boolean {
  const isRemoved = anchor?.text.includes(name) && !places.stillHas(anchor);
  return !isRemoved && !known.some((it) => it.name === name);
}

function mergeSuite(suite: SuiteOutline, lastRun: SuiteSummary, places: Places): SuiteOutline {
  // Where the text shows all that there is, a name that it lacks has been removed since.
  if (suite.isComplete) return { ...suite, lastRun };
  const added = <T extends SuiteSummary["invariants"][number]>(
    kind: Declaration["kind"],
    ran: readonly T[],
    known: readonly Declaration[],
  ): [Declaration, T][] =>
    ran
      .filter((it) => isHidden(it.name, it.anchor, known, places))
      .map((it) => [reported(kind, it.name, it.anchor ? places.locate(it.anchor) : suite.site), it]);
  const handlers = added("handler", lastRun.handlers, suite.handlers).map(([declared, { args }]): HandlerOutline => ({
    ...declared,
    actors: { names: [], isComplete: false },
    args: () => ({ names: args, isComplete: false }),
  }));
  const invariants = added("invariant", lastRun.invariants, suite.invariants).map(([declared]) => declared);
  return {
    ...suite,
    lastRun,
    handlers: [...suite.handlers, ...handlers],
    invariants: [...suite.invariants, ...invariants],
  };
}

export function withLastRuns(outline: FileOutline, runs: readonly SuiteSummary[], places: Places): FileOutline {
  const isUnseen = ({ suite, anchor }: SuiteSummary): boolean =>
    !outline.isComplete && isHidden(suite, anchor, outline.suites, places);
  const unseen = runs
    .filter(isUnseen)
    .map(({ suite, anchor = { file: outline.file, line: 1, text: "" } }): SuiteOutline => ({
      ...reported("suite", suite, places.locate(anchor)),
      handlers: [],
      invariants: [],
      gauges: [],
      cast: [],
      chain: undefined,
      contractFiles: [],
      isComplete: false,
    }));
  const suites = [...outline.suites, ...unseen].map((suite) => {
    const lastRun = runs.find((it) => it.suite === suite.name);
    return lastRun ? mergeSuite(suite, lastRun, places) : suite;
  });
  return { ...outline, suites };
}
