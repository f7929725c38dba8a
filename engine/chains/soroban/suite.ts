import * as z from "zod";
import type { Declarations } from "../../core/suite/declarations.js";
import { SuiteError } from "../../core/errors.js";
import { callerLocation } from "../../core/location.js";
import type { CoreOptions } from "../../core/suite/settings.js";
import { declaredName, duplicateName } from "../../core/suite/suite-builder.js";
import { rejectAsync } from "../../core/synchronous.js";
import { validate } from "../../core/validate.js";
import type { SourceLocation } from "../../protocol/report.js";
import type { AuthMode, NetworkOptions } from "./network.js";
import type { World } from "./world.js";

export interface SuiteOptions extends CoreOptions, NetworkOptions {}

/** What a suite's body is given. */
export interface SuiteContext extends Declarations {
  readonly world: World;
  /** Flags on the command line override it. Call it before anything is deployed. */
  readonly configure: (options: SuiteOptions) => void;
  /** For packs: settings that hold unless the suite configures its own. */
  readonly prefer: (options: CoreOptions) => void;
  /** For packs: the suite is refused, for this reason, if it ends up under another auth mode. */
  readonly requireAuth: (mode: AuthMode, reason: string) => void;
  /** What a program gave `run` as `parameters`. A repro does not keep them. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface SuiteDefinition {
  readonly name: string;
  readonly location: SourceLocation | undefined;
  readonly body: (context: SuiteContext) => unknown;
}

const suiteBody = z.custom<SuiteDefinition["body"]>((body) => typeof body === "function", "expected a function");

let collected: SuiteDefinition[] | undefined;

/** Declares a suite. Its body runs once in each worker, and what it leaves is the start of every case. */
export function suite(name: string, body: (context: SuiteContext) => void): void {
  if (!collected) throw new SuiteError("suite() belongs at the top level of a file that `squall run` loads");
  const label = `suite ${JSON.stringify(validate(declaredName, name, "suite"))}`;
  const twin = collected.find((definition) => definition.name === name);
  if (twin) throw duplicateName(label, twin.location);
  rejectAsync(validate(suiteBody, body, label), `the body of ${label}`);
  collected.push({ name, location: callerLocation(), body });
}

/** The suites that are declared while `load` runs. */
export async function collectSuites(load: () => unknown): Promise<SuiteDefinition[]> {
  const definitions: SuiteDefinition[] = (collected = []);
  try {
    await load();
    return definitions;
  } finally {
    collected = undefined;
  }
}
