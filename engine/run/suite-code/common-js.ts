// jiti leaves CommonJS files to Node, so a suite's helpers of that kind get their probes as Node compiles them.
import { createRequire } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { isRecord } from "../../core/values/plain-data.js";
import { foldersAbove, jsonOf } from "../../io/optional-reads.js";
import { PROBES_MODULE } from "./instrument.js";

/** What Node's loader has and does not declare. */
interface LoadingModule {
  readonly parent?: { readonly filename: string } | null;
  require(id: string): unknown;
  _compile(source: string, filename: string, format?: string): unknown;
}

type Loaders = Record<".js", (module: LoadingModule, filename: string) => unknown>;

export interface HelperLoading {
  readonly suiteFile: string;
  /** The text of each file of the suite so far, by its path. Each helper is added. */
  readonly sources: Map<string, string>;
  readonly probes: object;
  instrument(path: string, source: string): string;
}

function packageOf(file: string): string | undefined {
  return foldersAbove(dirname(file)).find((folder) => {
    const manifest = jsonOf(join(folder, "package.json"));
    return isRecord(manifest) && manifest.name !== undefined;
  });
}

/** Runs `load` with probes in the CommonJS files that the suite requires. A linked package is a library, and gets none. */
export async function withProbedHelpers<T>(loading: HelperLoading, load: () => Promise<T>): Promise<T> {
  const { suiteFile, sources, probes } = loading;
  const { cache, extensions: loaders } = createRequire(suiteFile) as unknown as { cache: object; extensions: Loaders };
  const nodesOwn = loaders[".js"];
  const isHelper = ({ parent }: LoadingModule, file: string): boolean =>
    sources.has(resolve(parent?.filename ?? "")) &&
    !file.includes(`${sep}node_modules${sep}`) &&
    packageOf(file) === packageOf(suiteFile);
  const helpers: string[] = [];
  loaders[".js"] = (module, file): unknown => {
    if (!isHelper(module, file)) return nodesOwn(module, file);
    const compile = module._compile.bind(module);
    const require = module.require.bind(module);
    module.require = (id): unknown => (id === PROBES_MODULE ? probes : require(id));
    module._compile = (source, filename, format): unknown => {
      sources.set(file, source);
      return compile(format === "module" ? source : loading.instrument(file, source), filename, format);
    };
    helpers.push(file);
    return nodesOwn(module, file);
  };
  try {
    return await load();
  } finally {
    loaders[".js"] = nodesOwn;
    // Their probes report to this load alone.
    for (const file of helpers) Reflect.deleteProperty(cache, file);
  }
}
