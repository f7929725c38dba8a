// Runs a suite's body on a new chain, and gives what the search needs.
import * as z from "zod";
import { messageOf, SuiteError } from "../core/errors.js";
import { locationOf } from "../core/location.js";
import { isChosen } from "../core/suite/choice.js";
import { coreOptionFields, type CoreOptions, resolveSettings } from "../core/suite/settings.js";
import type { Gauge, Suite } from "../core/suite/suite.js";
import { SuiteBuilder } from "../core/suite/suite-builder.js";
import { rejectPromise } from "../core/synchronous.js";
import { suggest, validate } from "../core/validate.js";
import { Activity } from "../core/verdict/activity.js";
import type { ForkLink } from "../protocol/fork.js";
import type { SourceLocation } from "../protocol/report.js";
import type { SuiteDefinition } from "./declare-suite.js";
import type { ChainDriver, OpenChain, Provenance, SuiteSite } from "./driver.js";
import type { Overrides } from "./overrides.js";
import { requireSetUpScope } from "./set-up-only.js";

export interface BuiltSuite<Opened extends OpenChain = OpenChain> {
  readonly suite: Suite;
  readonly opened: Opened;
  readonly provenance: Provenance;
  readonly location: SourceLocation | undefined;
}

function chooseObjectives({ objectives, measures }: SuiteBuilder, { budget }: Overrides): Gauge[] {
  if (!budget) return objectives;
  if (budget.maximize === undefined) return [];
  const all = [...objectives, ...measures];
  const chosen = all.find(({ name }) => name === budget.maximize);
  if (chosen) return [chosen];
  throw new SuiteError(
    `there is no "${budget.maximize}" to maximise. ${suggest(
      budget.maximize,
      all.map(({ name }) => name),
    )}`,
    null,
  );
}

/** Every step of such a handler would be a finding. */
function refuseUnmeetable({ handlers }: SuiteBuilder, { whyNeverUnauthorized }: ChainDriver): void {
  const handler = handlers.find(({ expect }) => expect === "unauthorized");
  if (handler && whyNeverUnauthorized !== undefined)
    throw new SuiteError(`${handler.label} expects "unauthorized". ${whyNeverUnauthorized}`, handler.location);
}

function runBody(definition: SuiteDefinition, opened: OpenChain, context: object): void {
  const label = `the set-up of suite ${JSON.stringify(definition.name)}`;
  try {
    opened.stage.within(opened.setUpScope, () => {
      rejectPromise(definition.body(context as never), label, definition.location);
      opened.finishSetUp();
    });
  } catch (thrown) {
    if (thrown instanceof SuiteError) throw thrown;
    throw new SuiteError(`${label} threw: ${messageOf(thrown)}`, locationOf(thrown) ?? definition.location);
  }
}

/** Paths in the suite are relative to `folder`. */
export function buildSuite<Opened extends OpenChain>(
  definition: SuiteDefinition<Opened>,
  folder: string,
  overrides: Overrides,
  onEnter: Suite["onEnter"],
  link?: ForkLink,
  excusing: SuiteSite["excusing"] = (work) => work(),
): BuiltSuite<Opened> {
  const { driver, name, location } = definition;
  const { chain = {}, shortcuts = true, parameters = {}, mutant } = overrides;
  const opened = driver.open({ suite: name, folder, overrides: chain, shortcuts, mutant, link, excusing });
  const { stage, tracer } = opened;
  const requireSetUp = (what: string, advice?: string): void => {
    requireSetUpScope(stage.chain, opened.setUpScope, what, advice);
  };
  const isSelected = (invariant: string): boolean => !overrides.budget && isChosen(overrides.only, invariant);
  const builder = new SuiteBuilder(requireSetUp, isSelected);

  let preferred: CoreOptions = {};
  const prefer = (options: CoreOptions): void => {
    requireSetUp("prefer");
    preferred = { ...preferred, ...validate(z.strictObject(coreOptionFields), options, "prefer") };
  };
  let configured: CoreOptions = {};
  const configure = (options: object): void => {
    requireSetUp("configure");
    const checked = validate(z.strictObject({ ...coreOptionFields, ...driver.optionFields }), options, "configure");
    opened.configure(checked);
    configured = { ...configured, ...checked };
  };
  const context = { ...builder.declarations, ...opened.context, configure, prefer, asPack: builder.asPack, parameters };
  const setUp = new Activity();
  setUp.record(() => runBody(definition, opened, context));
  refuseUnmeetable(builder, driver);

  const { handlers, invariants, checks, sequences, starts, notes, doubts, watches, measures } = builder;
  const objectives = chooseObjectives(builder, overrides);
  // A budget's medians are those of ordinary cases.
  const flags = overrides.budget ? { ...overrides, guide: false } : overrides;
  // With nothing to do or to check, every case would be the same.
  const isEmpty = handlers.length + invariants.length + checks.length === 0;
  const settings = resolveSettings(
    { ...preferred, ...configured, ...(overrides.countsCases && { time: undefined }) },
    isEmpty ? { ...flags, cases: 1 } : flags,
    sequences.length,
  );
  if (!settings.guide) tracer?.close();
  const declared = { handlers, invariants, checks, sequences, starts, notes, doubts, watches, measures, objectives };
  const suite = {
    ...declared,
    milestones: overrides.budget ? [] : builder.milestones,
    hasState: opened.functions().some(({ isView }) => !isView),
    stage,
    start: (stage.start = stage.save()),
    blindSpot: setUp.blindSpot,
    settings,
    tracer: settings.guide ? tracer : undefined,
    onEnter,
  };
  return { suite, opened, provenance: opened.provenance(), location };
}
