import { type CommonContext, declareSuite } from "../../contract/declare-suite.js";
import type { CoreOptions } from "../../core/suite/settings.js";
import type { SorobanTypes } from "./call-types.js";
import { sorobanDriver } from "./driver.js";
import type { AuthMode, NetworkOptions } from "./network.js";
import type { World } from "./world.js";

export interface SuiteOptions extends CoreOptions, NetworkOptions {}

/** What a suite's body is given. */
export interface SuiteContext extends CommonContext<SorobanTypes> {
  readonly world: World;
  /** Flags on the command line override it. Call it before anything is deployed. */
  readonly configure: (options: SuiteOptions) => void;
  /** For packs: the suite is refused, for this reason, if it ends up under another auth mode. */
  readonly requireAuth: (mode: AuthMode, reason: string) => void;
}

/** Declares a suite. Its body runs once in each worker, and what it leaves is the start of every case. */
export function suite(name: string, body: (context: SuiteContext) => void): void {
  declareSuite(sorobanDriver, name, body);
}
