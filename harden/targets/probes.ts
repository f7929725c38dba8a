// Adding probes to a suite, and reviewing its source. What compiles without probes must compile with them, line for line.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { ROOT } from "../../bench/figures.js";
import { SuiteError } from "../../engine/core/errors.js";
import { ContractCalls } from "../../engine/run/suite-code/contract-calls.js";
import { Excuses } from "../../engine/run/suite-code/excuses.js";
import { decidesOnlyToPass, idleStatements } from "../../engine/run/suite-code/idle-checks.js";
import { isFunction, locate, parseSource } from "../../engine/run/suite-code/source-file.js";
import { staleReads } from "../../engine/run/suite-code/stale-reads.js";
import { SuiteMonitor } from "../../engine/run/suite-code/suite-monitor.js";
import { expectedIn } from "../../engine/run/suite-code/unrun-code.js";
import { transpile } from "../../engine/run/transpile.js";
import { type MakeTarget, texts } from "../target.js";

const FILE = "/nowhere/a.squall.ts";
/** A run reviews only those that it entered. */
const MOST_FUNCTIONS = 8;
const SIGNATURES = [
  { name: "count", inputs: [], isView: true },
  { name: "transfer", inputs: ["from", "to", "amount"], isView: false },
];
const FORMS = `let a = 1, [b, { c = 2 }] = [3, {}]
export class A extends Object { constructor(private n = a) { super(n,) } get m() { return () => ({ b }) } }
const again = <T,>(it: T): T => again(it) as T, ok = (n) => n < 3 || x?.count()!.d
a < b && f()
switch (a) { case 1: const d = 4; g(() => d) }
try { if (x.count() > c) throw new Error(\`\${x.count()}\`) } catch { h(...[a], b) } finally { a++ }`;

function reviewedLines({ files, variables }: SuiteMonitor): number[] {
  const calls = new ContractCalls(files, variables, SIGNATURES);
  return files
    .flatMap(({ nodes }) => nodes.filter(isFunction).slice(0, MOST_FUNCTIONS))
    .flatMap((code) => [
      ...expectedIn(code, calls, new Excuses(calls, code, true, () => false), true),
      ...[decidesOnlyToPass(code, calls), idleStatements(code, calls, true), staleReads(code, calls)]
        .flat()
        .map(({ node }) => node),
    ])
    .map((node) => locate(node).line);
}

/** Why it is no program. Sucrase alone would let some mistakes through. */
function syntaxFault(source: string): string | undefined {
  try {
    transpile({ source, filename: FILE });
    parseSource(source);
    return undefined;
  } catch (error) {
    return error instanceof RangeError
      ? "the code is nested too deeply to read"
      : (error as Error).message.slice(0, 200);
  }
}

export const target: MakeTarget = (isPlanted) => ({
  seeds: [
    ...texts(FORMS),
    ...globSync("examples/*/*.squall.ts", { cwd: ROOT, absolute: true })
      .sort()
      .map((file) => readFileSync(file)),
  ],
  delimiters: texts("(", ")", "{", "}", ",", "`", "=>", "...", "?.", "!", " < ", "\n", ";", "f()", "await ", "new "),
  nested: (depth) => Buffer.from(`const f = () => ${"g(".repeat(depth)}1${")".repeat(depth)};`),
  evaluate(input) {
    const source = new TextDecoder().decode(input);
    const fault = syntaxFault(source);
    if (fault !== undefined) return { refusals: [fault] };
    const monitor = new SuiteMonitor();
    let probed: string;
    try {
      probed = transpile(
        { source, filename: FILE },
        (path, text) => (isPlanted ? "\n" : "") + monitor.instrument(path, text),
      ).code;
    } catch (error) {
      if (error instanceof SuiteError && error.message.includes("nested too deeply"))
        return { refusals: [error.message] };
      throw error;
    }
    assert.equal(
      probed.split("\n").length,
      transpile({ source, filename: FILE }).code.split("\n").length,
      "a line moved",
    );
    return { digest: reviewedLines(monitor) };
  },
});
