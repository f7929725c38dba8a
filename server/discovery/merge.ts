// Adds what only a run can know, such as a pack's invariants, to what the text shows.
import type { Anchor, Site, SuiteSummary } from "../../engine/protocol/editor.js";
import { declaringCall } from "./declaring-call.js";
import type { SourceReader } from "./modules.js";
import { type Declaration, emptySuite, type FileOutline, type HandlerOutline, type SuiteOutline } from "./outline.js";

const START = { line: 0, character: 0 };

function reported(kind: Declaration["kind"], name: string, site: Site): Declaration {
  return { kind, name, site, nameSite: site, isCertain: false };
}

/** Where a run's declaration is that the text's lack. Undefined if they have it, or the call that made it is gone. */
function hiddenSite(
  { name, anchor }: { readonly name: string; readonly anchor: Anchor | undefined },
  known: readonly Declaration[],
  read: SourceReader,
  owner: Site,
): Site | undefined {
  if (known.some((it) => it.name === name)) return undefined;
  return anchor ? declaringCall(name, anchor, read(anchor.file)) : owner;
}

/** Where the text shows none of a handler's arguments, a step of the run may have. */
function withSeenArguments(handler: HandlerOutline, { handlers }: SuiteSummary): HandlerOutline {
  const seen = handlers.find(({ name }) => name === handler.name)?.args ?? [];
  const args: HandlerOutline["args"] = () => {
    const own = handler.args();
    return own.isComplete || own.names.length > 0 ? own : { names: seen, isComplete: false };
  };
  return { ...handler, args };
}

function mergeSuite(suite: SuiteOutline, lastRun: SuiteSummary, read: SourceReader): SuiteOutline {
  const hidden = (kind: "handler" | "invariant"): Declaration[] =>
    // Where the text shows all that there is, a name that it lacks has been removed since.
    (suite.isComplete ? [] : lastRun[`${kind}s`]).flatMap((it) => {
      const site = hiddenSite(it, suite[`${kind}s`], read, suite.site);
      return site ? reported(kind, it.name, site) : [];
    });
  const unknown = { names: [], isComplete: false };
  const handlers = hidden("handler").map((it): HandlerOutline => ({ ...it, actors: unknown, args: () => unknown }));
  return {
    ...suite,
    lastRun,
    handlers: [...suite.handlers, ...handlers].map((handler) => withSeenArguments(handler, lastRun)),
    invariants: [...suite.invariants, ...hidden("invariant")],
  };
}

export function withLastRuns(outline: FileOutline, runs: readonly SuiteSummary[], read: SourceReader): FileOutline {
  const top = { file: outline.file, range: { start: START, end: START } };
  const unseen = (outline.isComplete ? [] : runs).flatMap(({ suite: name, anchor }) => {
    const site = hiddenSite({ name, anchor }, outline.suites, read, top);
    return site ? emptySuite(reported("suite", name, site), undefined, false) : [];
  });
  const suites = [...outline.suites, ...unseen].map((suite) => {
    const lastRun = runs.find((it) => it.suite === suite.name);
    return lastRun ? mergeSuite(suite, lastRun, read) : suite;
  });
  return { ...outline, suites };
}
