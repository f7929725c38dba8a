// The quick part of `npm run bench:bugs -- --modes no-suite`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PROTOCOL_BUGS, wasmFilesOf } from "../../../bench/bugs/protocol-bugs.js";
import { run } from "../../../engine/index.js";
import { everyFinding } from "../../../engine/wording/every-finding.js";
import { ROOT } from "../../support/project.js";

for (const { name, foundBy, cases } of PROTOCOL_BUGS) {
  if (cases === undefined) continue;
  test(`with no suite, ${foundBy} finds the bug in ${name}, and nothing is found in its corrected version`, async () => {
    const findingsIn = async (isFixed: boolean) => {
      const files = wasmFilesOf(name, isFixed).map((file) => ROOT + file);
      const [report] = await run(files, { seed: 1, cases });
      return everyFinding(report.findings).map(({ violation }) => violation);
    };
    assert.ok((await findingsIn(false)).some(({ source }) => source === foundBy));
    assert.deepEqual(await findingsIn(true), []);
  });
}
