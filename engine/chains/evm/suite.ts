import { type CommonContext, declareSuite } from "../../contract/declare-suite.js";
import type { CoreOptions } from "../../core/suite/settings.js";
import type { EvmTypes } from "./calls/call-types.js";
import { evmDriver } from "./driver.js";
import type { EvmOptions } from "./options.js";
import type { World } from "./world.js";

export interface SuiteOptions extends CoreOptions, EvmOptions {}

/** What a suite's body is given. */
export interface SuiteContext extends CommonContext<EvmTypes> {
  readonly world: World;
  /** Flags on the command line override it. Call it before anything is deployed. */
  readonly configure: (options: SuiteOptions) => void;
}

/** Declares a suite on the EVM. Its body runs once in each worker, and what it leaves is the start of every case. */
export function suite(name: string, body: (context: SuiteContext) => void): void {
  declareSuite(evmDriver, name, body);
}
