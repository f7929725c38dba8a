import assert from "node:assert/strict";
import { test } from "node:test";
import { globSync } from "tinyglobby";
import { ROOT } from "../../support/project.js";
import { checkWithoutSearch, slipsOf } from "./support.js";

test("no example, benchmark or suite of a planted bug has a slip", async () => {
  const files = globSync("{examples,bench}/**/*.squall.ts", { cwd: ROOT, absolute: true, ignore: ["**/target/**"] });
  const reports = await checkWithoutSearch(files.sort());
  assert.ok(reports.length > 60);
  assert.deepEqual(reports.flatMap(slipsOf), []);
});
