// `suite()`, for any chain.
import * as z from "zod";
import type { ChainTypes } from "../core/chain/call.js";
import { SuiteError } from "../core/errors.js";
import { callerLocation } from "../core/location.js";
import type { Declarations } from "../core/suite/declarations.js";
import type { CoreOptions } from "../core/suite/settings.js";
import { declaredName, duplicateName } from "../core/suite/suite-builder.js";
import { rejectAsync } from "../core/synchronous.js";
import { validate } from "../core/validate.js";
import type { SourceLocation } from "../protocol/report.js";
import type { ChainDriver, OpenChain } from "./driver.js";

/** What a suite's body is given on every chain. */
export interface CommonContext<Types extends ChainTypes = ChainTypes> extends Declarations<Types> {
  readonly world: object;
  /** For packs: settings that hold unless the suite configures its own. */
  readonly prefer: (options: CoreOptions) => void;
  /** For packs: `--profile` lists under this name whatever `declare` declares. */
  readonly asPack: (name: string, declare: () => void) => void;
  /** What a program gave `run` as `parameters`. A repro does not keep them. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface SuiteDefinition<Opened extends OpenChain = OpenChain> {
  readonly name: string;
  readonly location: SourceLocation | undefined;
  readonly driver: ChainDriver<Opened>;
  /** The context's type is the driver's own. */
  readonly body: (context: never) => unknown;
}

const suiteBody = z.custom<SuiteDefinition["body"]>((body) => typeof body === "function", "expected a function");

let collected: SuiteDefinition[] | undefined;

/** What each chain's `suite` does. */
export function declareSuite(driver: ChainDriver, name: string, body: SuiteDefinition["body"]): void {
  if (!collected) throw new SuiteError("suite() belongs at the top level of a file that `squall run` loads");
  const label = `suite ${JSON.stringify(validate(declaredName, name, "suite"))}`;
  const namesake = collected.find((definition) => definition.name === name);
  if (namesake) throw duplicateName(label, namesake.location);
  rejectAsync(validate(suiteBody, body, label), `the body of ${label}`);
  collected.push({ name, location: callerLocation(), driver, body });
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

/** As `collectSuites`, for a module that awaits nothing. */
export function collectSuitesNow(load: () => unknown): SuiteDefinition[] {
  const definitions: SuiteDefinition[] = (collected = []);
  try {
    load();
    return definitions;
  } finally {
    collected = undefined;
  }
}
