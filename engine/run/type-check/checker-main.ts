// The checker's process. It reads a suite's source with the TypeScript compiler, and never runs it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { packagePath } from "../../package/info.js";
import { checkerCache } from "./checker-cache.js";
import type * as Checker from "./checker/index.js";
import type { FromChecker, ToChecker } from "./messages.js";

const BUNDLE = packagePath("dist/type-check/checker.cjs");
/** V8's bytecode for the bundle, which saves a third of a check. */
const BYTECODE = `bytecode-${process.versions.v8}-${process.arch}`;

// Ctrl-C reaches every process of the group, and it is for the parent to decide what stops.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);

// Node 20 has no compile cache for `require`, so the bundle is given by hand what a CommonJS module expects.
const source = `(function (module, require, __filename, __dirname) {${readFileSync(BUNDLE, "utf8")}\n})`;
const script = new Script(source, { filename: BUNDLE, cachedData: checkerCache.read(BYTECODE) });
const bundle = { exports: {} as typeof Checker };
(script.runInThisContext() as (...args: unknown[]) => void)(bundle, createRequire(BUNDLE), BUNDLE, dirname(BUNDLE));
let isBytecodeCached = script.cachedDataRejected === false;

let library: Checker.Library | undefined;

function answer({ folder, request }: ToChecker): FromChecker {
  try {
    library ??= new bundle.exports.Library(dirname(BUNDLE));
    const result = bundle.exports.checkSuite(folder, request, library);
    // V8 compiles a function when it is first called, so only now does it have those that a check needs.
    if (!isBytecodeCached) checkerCache.write(BYTECODE, script.createCachedData());
    isBytecodeCached = true;
    return { result };
  } catch (error) {
    return { fault: error instanceof Error ? error.message : String(error) };
  }
}

process.on("message", (question: ToChecker) => process.send?.(answer(question)));
