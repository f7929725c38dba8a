// The language server's reading of a suite, which it never runs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { ROOT } from "../../bench/figures.js";
import { discover } from "../../server/discovery/discover.js";
import { Sources } from "../../server/sources.js";
import { type MakeTarget, texts } from "../target.js";

const FILE = "/nowhere/a.squall.ts";
const HEAD = 'import { suite } from "squall-fuzz";\n';
const LOOPS = `${HEAD}const names = ["a", "b"], again = (f) => again(f);
for (const name of names) suite(\`s \${name}\`, ({ world, handler, invariant, ...rest }) => {
  const [x, ...y] = world.actors(...names);
  names.forEach((it) => handler(it + name, { actors: [x, ...y], call() {} }));
  while (true) invariant(again(name) ?? "i", () => true);
});`;

export const target: MakeTarget = (isPlanted) => ({
  seeds: [
    ...texts(LOOPS),
    ...globSync("examples/*/*.squall.ts", { cwd: ROOT, absolute: true })
      .sort()
      .map((file) => readFileSync(file)),
  ],
  delimiters: texts("(", ")", "{", "}", "[", "]", "`", "${", '"', "=>", "...", ".a", "/*", "\n", ";", "<", "x+", "f()"),
  nested: (depth) => Buffer.from(`${HEAD}suite("s", ${"(".repeat(depth)}() => {}${")".repeat(depth)});`),
  evaluate(input) {
    const text = new TextDecoder().decode(input);
    const sources = new Sources();
    sources.open.set(FILE, isPlanted ? `\n\n${text}` : text);
    const { suites, syntaxError, isComplete } = discover(FILE, (path) =>
      path === FILE ? sources.syntax(path) : undefined,
    );
    const declared = suites.flatMap((suite) => [suite, ...suite.handlers, ...suite.invariants, ...suite.gauges]);
    const lines = text.split(/\r\n|[\r\n\u2028\u2029]/);
    for (const { range } of [
      ...declared.flatMap(({ site, nameSite }) => [site, nameSite]),
      ...(syntaxError ? [syntaxError.site] : []),
    ]) {
      for (const { line, character } of [range.start, range.end])
        assert.ok(character <= (lines[line]?.length ?? -1), "a place is outside the text");
    }
    if (!syntaxError)
      return {
        digest: [
          declared.map(({ kind, name }) => [kind, name]),
          suites.flatMap(({ handlers }) => handlers.map((it) => it.args())),
        ],
      };
    assert.ok(!isComplete && suites.every((suite) => !suite.isComplete), "a broken file is taken to be complete");
    return { refusals: [syntaxError.message] };
  },
});
