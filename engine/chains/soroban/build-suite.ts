import { createHash } from "node:crypto";
import * as z from "zod";
import { takeBlindSpot } from "../../core/verdict/blind-spots.js";
import { messageOf, SuiteError } from "../../core/errors.js";
import { callerLocation, locationOf } from "../../core/location.js";
import { coreOptionFields, type CoreOptions, resolveSettings, type SearchOptions } from "../../core/suite/settings.js";
import { Stage } from "../../core/chain/stage.js";
import type { Gauge, Suite } from "../../core/suite/suite.js";
import { SuiteBuilder } from "../../core/suite/suite-builder.js";
import { rejectPromise } from "../../core/synchronous.js";
import { integerToJson } from "../../core/values/to-json.js";
import { suggest, validate } from "../../core/validate.js";
import type { ForkLink } from "../../protocol/fork.js";
import type { Report, SourceLocation } from "../../protocol/report.js";
import { slug } from "../../wording/text.js";
import { SorobanChain } from "./chain.js";
import { type AuthMode, networkOptionFields, type NetworkOptions } from "./network.js";
import { addon } from "./sandbox/addon.js";
import { SetUp } from "./set-up.js";
import { SorobanWorld } from "./soroban-world.js";
import type { SuiteDefinition, SuiteOptions } from "./suite.js";
import { SorobanTracer } from "./tracer.js";

/** What to check in a snapshot. */
export interface Deployed {
  /** The first is the target. The rest are called too. */
  readonly contracts: readonly string[];
  /** The absolute path of new code to compare the target's with. */
  readonly upgrade?: string;
}

/** What a run may override in a suite. */
export interface Overrides extends SearchOptions, Pick<NetworkOptions, "auth" | "credentials" | "ttl"> {
  /** For a Wasm file that is run with no suite: the absolute paths of those given with it. */
  readonly others?: readonly string[];
  /** For a Wasm file that is run with no suite: the pack to apply, in place of the checks that need no model. */
  readonly pack?: "intents";
  /** With that pack: arguments to try first, by function and then by path, in place of those saved beside the Wasm. */
  readonly hints?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** For a snapshot that is run with no suite. */
  readonly deployed?: Deployed;
  /** Checks this invariant, or runs this check, and no other. */
  readonly invariant?: string;
  /** What the suite's body is given as `parameters`. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** Meters each step, as the budget pack does, and checks no invariant. It can maximise one resource or `maximize`. */
  readonly budget?: { readonly maximize?: string };
  /** False turns off the read cache and every other saving. It is slower and gives the same report. */
  readonly shortcuts?: boolean;
}

/** The parts of a report that come from the chain. */
export interface Provenance extends Pick<Report, "addresses" | "wasm" | "setup"> {
  readonly settings: Omit<Report["settings"], "steps" | "advance" | "panics">;
  /** A hash of the starting ledger, by which workers are seen to agree. */
  readonly fingerprint: string;
}

export interface BuiltSuite {
  readonly suite: Suite;
  readonly chain: SorobanChain;
  readonly provenance: Provenance;
  readonly location: SourceLocation | undefined;
}

const suiteOptions = z.strictObject({ ...coreOptionFields, ...networkOptionFields });
const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function provenanceOf(setUp: SetUp): Provenance {
  const { auth, credentials, ttl, limits, directory, sandbox, now, network } = setUp.chain;
  const { start, origins } = setUp;
  const hash = createHash("sha256").update(`${now.ledger} ${now.timestamp}`);
  for (const { entry = "", liveUntil } of sandbox.entries(false)) hash.update(entry).update(`${liveUntil}`);
  return {
    settings: {
      auth,
      credentials,
      protocol: addon().protocol(),
      network_passphrase: network.passphrase ?? `(the network whose id is ${network.id.toString("hex")})`,
      ttl: { name: ttl.name, min_persistent: ttl.minPersistent, min_temporary: ttl.minTemporary, max: ttl.max },
      limits: Object.fromEntries(Object.entries(limits).map(([name, limit]) => [snakeCase(name), limit as number])),
    },
    addresses: Object.fromEntries(directory.names),
    wasm: setUp.wasm,
    setup: {
      ledger_sequence: start.ledger,
      timestamp: integerToJson(start.timestamp),
      origins: origins.length > 0 ? origins : undefined,
      actions: setUp.describe(),
    },
    fingerprint: hash.digest("hex"),
  };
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

/** Runs a suite's body on a new ledger. Paths in it are relative to `folder`. */
export function buildSuite(
  definition: SuiteDefinition,
  folder: string,
  overrides: Overrides,
  onEnter: Suite["onEnter"],
  link?: ForkLink,
): BuiltSuite {
  const chain = new SorobanChain(overrides.shortcuts);
  const stage = new Stage(chain);
  const setUp = new SetUp(chain);
  const tracer = new SorobanTracer(chain, setUp);
  tracer.open();
  const builder = new SuiteBuilder(
    setUp.require,
    (name) => !overrides.budget && (overrides.invariant ?? name) === name,
  );
  let configured: SuiteOptions = {};
  let preferred: CoreOptions = {};
  const prefer = (options: CoreOptions): void => {
    setUp.require("prefer");
    preferred = { ...preferred, ...validate(z.strictObject(coreOptionFields), options, "prefer") };
  };
  const required: {
    readonly mode: AuthMode;
    readonly reason: string;
    readonly location: SourceLocation | undefined;
  }[] = [];
  const requireAuth = (mode: AuthMode, reason: string): void => {
    setUp.require("requireAuth");
    required.push({ mode, reason, location: callerLocation() });
  };
  const apply = (): void => {
    const { auth = configured.auth, credentials = configured.credentials, ttl = configured.ttl } = overrides;
    chain.configure({ ...configured, auth, credentials, ttl });
  };
  const configure = (options: SuiteOptions): void => {
    setUp.require("configure");
    const checked = validate(suiteOptions, options, "configure");
    if (checked.ttl && setUp.hasCalled)
      throw new SuiteError("configure({ ttl }) must come before anything is deployed");
    configured = { ...configured, ...checked };
    apply();
  };

  const label = `the set-up of suite ${JSON.stringify(definition.name)}`;
  const context = {
    ...builder.declarations,
    world: new SorobanWorld(setUp, stage, { folder, defaultCache: `${slug(definition.name)}.fork.json`, link }),
    configure,
    prefer,
    requireAuth,
    parameters: overrides.parameters ?? {},
  };
  try {
    apply();
    takeBlindSpot();
    stage.within(setUp.scope, () => {
      rejectPromise(definition.body(context), label, definition.location);
      setUp.finishing?.();
    });
    chain.fetcher.isListing = false;
  } catch (thrown) {
    if (thrown instanceof SuiteError) throw thrown;
    throw new SuiteError(`${label} threw: ${messageOf(thrown)}`, locationOf(thrown) ?? definition.location);
  }
  const unmet = required.find(({ mode }) => mode !== chain.auth);
  if (unmet) {
    const advice = overrides.auth ? `Leave out --auth ${overrides.auth}.` : `Add configure({ auth: "${unmet.mode}" }).`;
    throw new SuiteError(
      `${unmet.reason}. It needs ${unmet.mode} auth, and this run has ${chain.auth}. ${advice}`,
      unmet.location ?? null,
    );
  }
  const { handlers, invariants, checks, sequences, notes, doubts, watches, measures } = builder;
  const objectives = chooseObjectives(builder, overrides);
  // A budget's medians are those of ordinary cases.
  const flags = overrides.budget ? { ...overrides, guide: false } : overrides;
  // With nothing to do or to check, every case would be the same.
  const isEmpty = handlers.length + invariants.length + checks.length === 0;
  const settings = resolveSettings(
    { ...preferred, ...configured },
    isEmpty ? { ...flags, cases: 1 } : flags,
    sequences.length,
  );
  if (!settings.guide) tracer.close();
  const declared = { handlers, invariants, checks, sequences, notes, doubts, watches, measures, objectives };
  const suite = {
    ...declared,
    hasState: chain.directory.specsInUse.some(({ callable, views }) =>
      callable.some(({ name }) => !views.includes(name)),
    ),
    stage,
    start: stage.save(),
    blindSpot: takeBlindSpot(),
    settings,
    tracer: settings.guide ? tracer : undefined,
    onEnter,
  };
  return { suite, chain, provenance: provenanceOf(setUp), location: definition.location };
}
