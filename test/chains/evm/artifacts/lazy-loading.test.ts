import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { labSuite, project, ROOT } from "../../../support/project.js";

test("the command, the library and a worker start with none of the EVM", (t) => {
  const { folder, read } = project(t);
  // V8's coverage names each function that ran, and the bundle has one for each module, named by its path.
  const hasEvm = (entry: string) => {
    const counts = `counts of ${entry}`;
    const env = { ...process.env, NODE_V8_COVERAGE: join(folder, counts), XDG_CACHE_HOME: folder };
    spawnSync(process.execPath, [join(ROOT, "dist/lib", entry), "--version"], { env });
    const scripts = readdirSync(join(folder, counts)).flatMap((file) => JSON.parse(read(join(counts, file))).result);
    const ran: string[] = scripts
      .flatMap(({ functions }) => functions)
      .flatMap(({ functionName, ranges }) => (ranges[0].count > 0 ? functionName : []));
    assert.ok(ran.includes("engine/core/errors.ts"), entry);
    return ran.some((name) => name.startsWith("engine/chains/evm/"));
  };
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
