import assert from "node:assert/strict";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Report } from "../../../engine/index.js";
import { openSuite } from "../../../engine/run/open-suite.js";
import { Pool } from "../../../engine/run/pool.js";
import { TypeCheck } from "../../../engine/run/type-check/type-check.js";
import { built, project, startSquall } from "../../support/project.js";

const IMPORTS = "addressOf, amount, assert, attempt, fc, least, nameOf, Refusal, suite, type Actor, type Contract";

/** The line on which a `typesSuite`'s body starts. */
export const BODY_LINE = 9;

/** A suite that holds, on the contract that has a value of every type. */
export const typesSuite = (body: string, name = "types") => `import { ${IMPORTS} } from "squall-fuzz";
suite("${name}", ({ world, handler, invariant, sequence }) => {
  const [alice, bob] = world.actors("alice", "bob");
  const c = world.deploy("c", "./types.wasm"), counter = world.deploy("counter", "./counter.wasm");
  const usdc = world.asset("USDC");
  const args = () => fc.record({ amount: amount(1n, 9n) });
  handler("increment", { actors: alice, args, call: () => counter.increment() });
  invariant("not negative", () => counter.count() >= 0);
${body}
});
`;

/** A project with those contracts, and a cache of its own. */
export function typesProject(t: TestContext, files: Record<string, string | Uint8Array>) {
  const made = project(t, {
    "types.wasm": built("test/contracts/types.wasm"),
    "counter.wasm": built("examples/counter/counter.wasm"),
    ...files,
  });
  const cacheHome = join(made.folder, "cache");
  const start = (flags: string[] = [], env: NodeJS.ProcessEnv = {}) =>
    startSquall(made.folder, ["run", "--seed", "1", "--cases", "2", "--no-save", "--json", "run.json", ...flags], {
      XDG_CACHE_HOME: cacheHome,
      ...env,
    });
  async function run(flags: string[] = [], env: NodeJS.ProcessEnv = {}) {
    const { status, stdout, stderr } = await start(flags, env).finished;
    assert.doesNotMatch(stderr, /^error/m, stdout);
    const reports = [made.report() as Report | Report[]].flat();
    return { status, stdout, reports, slips: reports.flatMap(slipsOf) };
  }
  return { ...made, cache: join(cacheHome, "squall", "type-check"), start, run };
}

export const slipsOf = ({ doubts }: Report) =>
  doubts
    .filter(({ kind }) => kind === "type_slip" || kind === "run_error")
    .map(({ location, message }) => `${location?.file}:${location?.line}: ${message}`);

/** Sets up each suite of these files and checks its types, with no search. */
export async function checkWithoutSearch(files: string[], patience?: number, signal = new AbortController().signal) {
  const pool = new Pool(1, () => undefined);
  const types = new TypeCheck(pool, signal, patience);
  const held = { outcome: { status: "held" }, doubts: [], invariants: [] } as unknown as Report;
  const reports: Report[] = [];
  try {
    for (const file of files) {
      const target = { kind: "suite", file } as const;
      const siblings = await pool.first.ask("list", { target, overrides: {} });
      for (const suite of siblings) {
        const assignment = { target, suite, siblings, overrides: {} };
        const opened = await openSuite(pool.workers, assignment);
        reports.push(await types.beside(assignment, opened, () => Promise.resolve(held)));
      }
    }
  } finally {
    await Promise.all([pool.close(), types.close()]);
  }
  return reports;
}
