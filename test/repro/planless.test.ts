// Repros of the first release that were found with no suite, and so name no set-up.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test } from "node:test";
import { BUGS } from "../../bench/bugs/catalogue.js";
import { replay } from "../../engine/index.js";
import { planlessSamples } from "../support/planless-samples.js";

const corrected = (wasm: string) =>
  BUGS.some(({ name }) => `${name}.wasm` === wasm) ? wasm.replace(".wasm", "_fixed.wasm") : wasm;

test("each sample shows the violation that it was saved for", async (t) => {
  const { folder, files, read } = planlessSamples(t);
  assert.equal(files.length, 27);
  const replays = await replay(files.map((file) => join(folder, file)));
  assert.deepEqual(
    replays.map(({ status, findings, problems }, at) => [files[at], status, findings[0]?.violation.source, problems]),
    files.map((file) => [file, "violated", /^found violation (.+)/m.exec(read(file))?.[1], []]),
  );
});

test("on corrected code a sample is neither violated nor, until it is confirmed, fixed", async (t) => {
  const { folder, files } = planlessSamples(t, corrected);
  const chosen = files.filter((file) => /^(cbs7|custody|crowdfund|share_vault|swap_pair)/.test(basename(file)));
  const paths = chosen.map((file) => join(folder, file));
  assert.deepEqual(
    (await replay(paths)).map(({ status, unconfirmed }) => [status, unconfirmed !== undefined]),
    chosen.map(() => ["stale", true]),
  );
  const [confirmed] = await replay(paths[1], { confirm: true });
  assert.deepEqual([confirmed.status, confirmed.confirmed], ["passed", true]);
});
