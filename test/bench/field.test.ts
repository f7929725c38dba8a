// Other people's production contracts, as their crates ship them: each protocol comes up, and none holds untried.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import type { ProtocolFigures } from "../../bench/field/protocol.js";
import { built, project, ROOT } from "../support/project.js";

/** Which files are whose, and how many of their state-changing functions a short run must exercise. */
const PROTOCOLS = {
  axelar: { files: /^stellar_/, floor: 32 },
  blend: { files: /^(backstop|comet|emitter|pool)/, floor: 48 },
  mocks: { files: /^mock_/, floor: 11 },
  soroswap: { files: /^soroswap_/, floor: 10 },
};
const CASES = 40;
const EXPECTED_DOUBTS = ["handler_never_succeeded", "functions_unexercised", "invariant_undecided"];

const bench = (...words: string[]) =>
  promisify(execFile)(process.execPath, ["--import", "tsx", "bench/field/main.ts", ...words], { cwd: ROOT });

test("each published protocol is exercised as far as its floor, and a run names what it left", async (t) => {
  const { folder, write, read } = project(t);
  for (const file of readdirSync(`${ROOT}bench/published`)) {
    const name = Object.entries(PROTOCOLS).find(([, { files }]) => files.test(file))?.[0];
    assert.ok(name, `${file} is of no protocol`);
    write(`field/${name}/${file}`, built(`bench/published/${file}`));
  }
  const { stdout } = await bench(join(folder, "field"), `--cases=${CASES}`, "--json", join(folder, "field.json"));
  t.diagnostic(stdout);
  const protocols = JSON.parse(read("field.json")) as ProtocolFigures[];
  for (const [name, { floor }] of Object.entries(PROTOCOLS)) {
    const { contracts, status, doubts, findings } = protocols.find((it) => it.name === name) as ProtocolFigures;
    const exercised = contracts.flatMap((it) => it.exercised);
    const unexercised = contracts.flatMap((it) => it.unexercised);
    assert.ok(exercised.length >= floor, `${name} has ${exercised.length} functions exercised, and needs ${floor}`);
    assert.deepEqual([findings, doubts.filter(({ kind }) => !EXPECTED_DOUBTS.includes(kind))], [[], []], name);
    assert.ok(status === "inconclusive" || unexercised.length === 0, name);
    for (const idle of unexercised)
      assert.ok(
        doubts.some(({ source }) => source?.split(".").at(-1) === idle),
        `${idle} is not named`,
      );
    assert.match(stdout, new RegExp(`^ *${name} +${exercised.length}/${exercised.length + unexercised.length} `, "m"));
  }
});

test("the functions of code that cannot be deployed count as unexercised, and a broken file is an error", async (t) => {
  const { folder, write } = project(t);
  write("field/stuck/picky.wasm", built("test/contracts/picky.wasm"));
  write("field/torn/torn.wasm", "no code");
  await assert.rejects(bench(join(folder, "field"), "--cases=1"), ({ code, stdout }) => {
    assert.match(stdout, /picky +0\/[1-9][^]*set-up is stuck[^]*torn: error: .*torn\.wasm/);
    return code === 1;
  });
});
