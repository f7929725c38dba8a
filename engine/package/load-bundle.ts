// Loads the engine's one bundle. Each entry point in dist/lib is a stub that asks this module, so all share one engine.
// It is a script because Node 20 can keep no bytecode for an ES module.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import * as fastCheck from "fast-check";
import { CacheFolder } from "../io/cache-folder.js";
import { packagePath } from "./info.js";

/** Each runs the modules of one entry point, unless another has, and gives its exports. */
type EntryPoints = Readonly<Record<string, () => object>>;
type Bundle = (require: NodeJS.Require, url: string, sharedFastCheck: object) => EntryPoints;

const BUNDLE = packagePath("dist/lib/bundle.js");
/** V8 compiles a function when it is first called, so this many processes each add those that they used. */
const MOST_ADDITIONS = 6;

const cache = new CacheFolder("bytecode", { mostEntries: 16 });
let entryPoints: EntryPoints | undefined;

const compile = (cachedData?: Buffer): Script =>
  new Script(readFileSync(BUNDLE, "latin1"), { filename: BUNDLE, cachedData });

/** Bytecode holds for one program's V8 flags, and keeps the path by which stack frames are known for the engine's. */
function entryOf(program: string): string {
  const build = readFileSync(packagePath("dist/lib/build.txt"), "utf8");
  const identity = JSON.stringify([BUNDLE, build, process.versions.v8, process.arch]);
  return `${program}-${createHash("sha256").update(identity).digest("hex")}`;
}

function compileWithCache(program: string): Script {
  const entry = entryOf(program);
  const stored = cache.read(entry);
  const script = compile(stored?.subarray(1));
  // The first byte counts the processes that have added to it.
  const additions = script.cachedDataRejected ? 0 : (stored?.[0] ?? 0);
  if (additions < MOST_ADDITIONS)
    process.on("exit", () => cache.write(entry, Buffer.concat([Buffer.of(additions + 1), script.createCachedData()])));
  return script;
}

function entryPointsOf(script: Script): EntryPoints {
  return (script.runInThisContext() as Bundle)(createRequire(BUNDLE), pathToFileURL(BUNDLE).href, fastCheck);
}

/** Gives a library's exports. The process is someone else's, so nothing is added to its exit. */
export function load(library: string): object {
  entryPoints ??= entryPointsOf(compile());
  return (entryPoints[library] as () => object)();
}

/** Runs one of Squall's own programs, with the bytecode that its earlier processes left. */
export function start(program: string): void {
  entryPoints ??= entryPointsOf(compileWithCache(program));
  load(program);
}
