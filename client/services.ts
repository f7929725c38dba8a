import type { Engine } from "./engine.js";
import type { History } from "./history.js";
import type { LanguageServer } from "./language.js";
import type { Runs } from "./runs.js";
import type { Survivors } from "./survivors.js";
import type { TestTree } from "./tests/tree.js";

/** What the extension has one of. */
export interface Services {
  readonly engine: Engine;
  readonly history: History;
  readonly server: LanguageServer;
  readonly runs: Runs;
  readonly survivors: Survivors;
  readonly tree: TestTree;
}
