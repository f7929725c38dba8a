import assert from "node:assert/strict";
import { test } from "node:test";
import { built, labSuite, project } from "../../../support/project.js";

/** The text of a bundle and of all that it imports as it starts. */
function loadedWith(entry: string) {
  const files = new Set([entry]);
  let text = "";
  for (const file of files) {
    const own = built(`dist/lib/${file}`).toString();
    for (const [, imported] of own.matchAll(/\b(?:from|import)\s*"\.\/([\w-]+\.js)"/g)) files.add(imported);
    text += own;
  }
  return text;
}

test("the command, the library and a worker start with none of the EVM", () => {
  const hasEvm = (entry: string) => /evm\.wasm|soljson/.test(loadedWith(entry));
  assert.deepEqual(["evm.js", "cli.js", "index.js", "worker.js"].filter(hasEvm), ["evm.js"]);
});

test("a worker loads the EVM only for a suite that imports it, if only through a helper", async (t) => {
  const TELL = `import { createRequire } from "node:module";
console.log("loaded:", Object.keys(createRequire(import.meta.url).cache).some((it) => it.endsWith("evm.js")));\n`;
  const suite = labSuite('handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });');
  const { squall } = project(t, {
    "plain.squall.ts": TELL + suite,
    "helped.squall.ts": `import "./helper.js";\n${TELL}${suite}`,
    "helper.ts": 'export { ether } from "squall-fuzz/evm";',
  });
  for (const [name, isLoaded] of Object.entries({ plain: false, helped: true })) {
    const { stdout, stderr } = await squall("run", `${name}.squall.ts`, "--cases", "1");
    assert.ok((stdout + stderr).includes(`loaded: ${isLoaded}`), stdout + stderr);
  }
});
