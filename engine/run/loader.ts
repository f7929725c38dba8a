import { resolve, sep } from "node:path";
import { createJiti } from "jiti";
import { loadScaffolder } from "../chains/registry.js";
import type { PlannedTarget, ReadyTarget } from "../contract/target.js";
import { messageOf, SuiteError } from "../core/errors.js";
import { displayPath, locationOf } from "../core/location.js";
import { packagePath } from "../package/info.js";
import { collectSuites, collectSuitesNow, type SuiteDefinition } from "../contract/declare-suite.js";
import { readUpTo } from "../io/read-up-to.js";
import { evmBridgeSource, isEvmBridge } from "./intents/evm-bridges.js";
import { withProbedHelpers } from "./suite-code/common-js.js";
import { PROBES_MODULE } from "./suite-code/instrument.js";
import { SuiteMonitor } from "./suite-code/suite-monitor.js";
import { suppliedModules } from "../package/supplied-modules.js";
import { transpile, withProbes } from "./transpile.js";

const LARGEST_SUITE = 16 << 20;

function explain(thrown: unknown, file: string): SuiteError {
  if (thrown instanceof SuiteError) return thrown;
  const cause = messageOf(thrown).replace(/\nRequire stack:.*/s, "");
  return new SuiteError(`${displayPath(file)} could not be loaded: ${cause}`, locationOf(thrown) ?? null);
}

/** The text of each file that the loader compiled, by its absolute path. */
export type LoadedSources = ReadonlyMap<string, string>;

export interface LoadedSuites {
  readonly suites: SuiteDefinition[];
  /** They are what runs, however the files are edited afterwards. */
  readonly sources: LoadedSources;
  /** A suite that Squall wrote has none. */
  readonly monitor: SuiteMonitor | undefined;
}

/** Runs the source of a suite that Squall wrote. */
export function loadGenerated(source: string): SuiteDefinition[] {
  const jiti = createJiti(import.meta.url, {
    transform: (options) => transpile(options, (_, text) => text),
    fsCache: false,
    moduleCache: false,
    virtualModules: suppliedModules({}),
  });
  // It is placed inside the engine, so that no report points at a line that the user cannot open.
  return collectSuitesNow(() => jiti.evalModule(source, { filename: packagePath("dist/generated.ts") }));
}

async function loadPlanned(target: PlannedTarget): Promise<LoadedSuites> {
  const { generatedSource } = await import("./no-suite/generated-source.js");
  const source = isEvmBridge(target) ? await evmBridgeSource(target) : generatedSource(await loadScaffolder(), target);
  const suites = loadGenerated(source);
  return { suites, sources: new Map(), monitor: undefined };
}

async function loadFile(file: string): Promise<LoadedSuites> {
  const monitor = new SuiteMonitor();
  const instrument = (path: string, source: string): string =>
    path === file || !path.includes(`${sep}node_modules${sep}`) ? monitor.instrument(path, source) : source;
  const sources = new Map<string, string>();
  const probes = { probesOf: monitor.probesOf };
  const jiti = createJiti(import.meta.url, {
    transform(options) {
      if (options.filename) sources.set(resolve(options.filename), options.source);
      return transpile(options, instrument);
    },
    fsCache: false,
    moduleCache: false,
    virtualModules: suppliedModules({ [PROBES_MODULE]: probes }),
  });
  const text = readUpTo(LARGEST_SUITE, file, displayPath(file)).toString();
  // As TypeScript whatever its extension: Node's own loader would not know where `squall-fuzz` is.
  const suites = await withProbedHelpers(
    { suiteFile: file, sources, probes, instrument: (path, source) => withProbes(path, source, instrument) },
    () => collectSuites(() => jiti.evalModule(text, { filename: file, ext: ".ts", async: true })),
  );
  return { suites, sources, monitor };
}

/** Runs a suite file afresh. For contracts or a snapshot, runs the suite that `squall init` would write. */
export async function loadSuites(target: ReadyTarget): Promise<LoadedSuites> {
  const { file } = target;
  const loaded = await (target.kind === "suite" ? loadFile(file) : loadPlanned(target)).catch((thrown: unknown) => {
    throw explain(thrown, file);
  });
  if (loaded.suites.length > 0) return loaded;
  throw new SuiteError(
    `${displayPath(file)} declares no suite. Call suite("name", ({ world, handler }) => { ... }).`,
    null,
  );
}
