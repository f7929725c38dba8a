import { resolve, sep } from "node:path";
import { createJiti } from "jiti";
import { messageOf, SuiteError } from "../core/errors.js";
import { displayPath, locationOf } from "../core/location.js";
import { packagePath } from "../package/info.js";
import type { Overrides } from "../contract/overrides.js";
import { collectSuites, type SuiteDefinition } from "../contract/declare-suite.js";
import { readUpTo } from "../io/files.js";
import { isScript } from "./inputs.js";
import { PROBES_MODULE } from "./suite-code/instrument.js";
import { SuiteMonitor } from "./suite-code/suite-monitor.js";
import { suppliedModules } from "../package/supplied-modules.js";
import { transpile } from "./transpile.js";

const LARGEST_SUITE = 16 << 20;

function explain(thrown: unknown, file: string): SuiteError {
  if (thrown instanceof SuiteError) return thrown;
  const cause = messageOf(thrown).replace(/\nRequire stack:.*/s, "");
  return new SuiteError(`${displayPath(file)} could not be loaded: ${cause}`, locationOf(thrown) ?? null);
}

/** Learning takes a second or so, and a worker loads its suite several times. */
const learned = new Map<string, string>();

type Bare = Pick<Overrides, "others" | "pack" | "hints" | "deployed">;

async function generate(file: string, { others = [], pack, hints, deployed }: Bare): Promise<string> {
  const key = JSON.stringify([file, others, pack, hints, deployed]);
  const bare = await import("./bare-suite.js");
  const layoutOf = ({ path }: { path: string }): { path: string } => ({ path });
  const write = async (): Promise<string> => {
    if (deployed) return bare.suiteSourceOf(bare.survey(file, deployed.contracts, others), layoutOf, deployed.upgrade);
    const contracts = bare.readContracts([file, ...others]);
    if (!pack) return bare.suiteFor(contracts, layoutOf).source;
    return (await import("./intents/bridge-suite.js")).bridgeSuiteFor(contracts, layoutOf, hints).source;
  };
  const source = learned.get(key) ?? (await write());
  learned.set(key, source);
  return source;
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

/** Runs a suite file afresh. For a contract or a snapshot, runs the suite that `squall init` would write. */
export async function loadSuites(file: string, bare: Bare = {}): Promise<LoadedSuites> {
  const monitor = isScript(file) ? new SuiteMonitor() : undefined;
  const instrument = (path: string, source: string): string =>
    monitor && (path === file || !path.includes(`${sep}node_modules${sep}`))
      ? monitor.instrument(path, source)
      : source;
  const sources = new Map<string, string>();
  const jiti = createJiti(import.meta.url, {
    transform(options) {
      if (isScript(file) && options.filename) sources.set(resolve(options.filename), options.source);
      return transpile(options, instrument);
    },
    fsCache: false,
    moduleCache: false,
    virtualModules: suppliedModules({ [PROBES_MODULE]: { probesOf: monitor?.probesOf } }),
  });
  // As TypeScript whatever its extension: Node's own loader would not know where `squall-fuzz` is.
  const load = (): unknown =>
    jiti.evalModule(readUpTo(LARGEST_SUITE, file, displayPath(file)).toString(), {
      filename: file,
      ext: ".ts",
      async: true,
    });
  // A generated suite is placed inside the engine, so that no report points at a line that the user cannot open.
  const loadBare = async (): Promise<unknown> =>
    jiti.evalModule(await generate(file, bare), { filename: packagePath("dist/generated.ts") });
  const suites = await collectSuites(() => (isScript(file) ? load() : loadBare())).catch((thrown: unknown) => {
    throw explain(thrown, file);
  });
  if (suites.length > 0) return { suites, sources, monitor };
  throw new SuiteError(
    `${displayPath(file)} declares no suite. Call suite("name", ({ world, handler }) => { ... }).`,
    null,
  );
}
