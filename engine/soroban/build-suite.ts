import { createHash } from "node:crypto";
import * as z from "zod";
import { messageOf, SuiteError } from "../core/errors.js";
import { locationOf } from "../core/location.js";
import { coreOptionFields, resolveSettings, type SearchOptions } from "../core/settings.js";
import { Stage } from "../core/stage.js";
import type { Suite } from "../core/suite.js";
import { SuiteBuilder } from "../core/suite-builder.js";
import { rejectPromise } from "../core/synchronous.js";
import { integerToJson } from "../core/to-json.js";
import { validate } from "../core/validate.js";
import type { Report } from "../protocol/report.js";
import { SorobanChain } from "./chain.js";
import { type AuthMode, GENESIS, NETWORK_PASSPHRASE, networkOptionFields } from "./network.js";
import { addon } from "./sandbox/addon.js";
import { SetUp } from "./set-up.js";
import { SorobanWorld } from "./soroban-world.js";
import type { SuiteDefinition, SuiteOptions } from "./suite.js";

/** What a run may override in a suite. */
export interface Overrides extends SearchOptions {
  readonly auth?: AuthMode;
  /** Checks this invariant and no other. */
  readonly invariant?: string;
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
}

const suiteOptions = z.strictObject({ ...coreOptionFields, ...networkOptionFields });
const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function provenanceOf(setUp: SetUp): Provenance {
  const { auth, ttl, limits, directory, sandbox, now } = setUp.chain;
  const hash = createHash("sha256").update(`${now.ledger} ${now.timestamp}`);
  for (const { entry = "", liveUntil } of sandbox.entries()) hash.update(entry).update(`${liveUntil}`);
  return {
    settings: {
      auth,
      protocol: addon().protocol(),
      network_passphrase: NETWORK_PASSPHRASE,
      ttl: { name: ttl.name, min_persistent: ttl.minPersistent, min_temporary: ttl.minTemporary, max: ttl.max },
      limits: Object.fromEntries(Object.entries(limits).map(([name, limit]) => [snakeCase(name), limit as number])),
    },
    addresses: Object.fromEntries(directory.names),
    wasm: setUp.wasm,
    setup: { ledger_sequence: GENESIS.ledger, timestamp: integerToJson(GENESIS.timestamp), actions: setUp.describe() },
    fingerprint: hash.digest("hex"),
  };
}

/** Runs a suite's body on a new ledger. Paths in it are relative to `folder`. */
export function buildSuite(
  definition: SuiteDefinition,
  folder: string,
  overrides: Overrides,
  onEnter: Suite["onEnter"],
): BuiltSuite {
  const chain = new SorobanChain({ shortcuts: overrides.shortcuts ?? true });
  const [stage, setUp] = [new Stage(chain), new SetUp(chain)];
  const builder = new SuiteBuilder(setUp.require, overrides.invariant);
  let configured: SuiteOptions = {};
  const apply = (): void => {
    chain.configure({ ...configured, auth: overrides.auth ?? configured.auth });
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
  const context = { ...builder.declarations, world: new SorobanWorld(setUp, stage, folder), configure };
  try {
    apply();
    stage.within(setUp.scope, () => rejectPromise(definition.body(context), label, definition.location));
  } catch (thrown) {
    if (thrown instanceof SuiteError) throw thrown;
    throw new SuiteError(`${label} threw: ${messageOf(thrown)}`, locationOf(thrown) ?? definition.location);
  }
  const { handlers, invariants, watches } = builder;
  const settings = resolveSettings(configured, overrides);
  const suite = { stage, start: stage.save(), settings, handlers, invariants, watches, onEnter };
  return { suite, chain, provenance: provenanceOf(setUp) };
}
