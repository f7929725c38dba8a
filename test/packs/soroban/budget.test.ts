import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { advance, type Call, fc, type SuiteContext } from "../../../engine/index.js";
import { budget } from "../../../engine/packs/index.js";
import { build, fuzz, laboratory, story } from "../../support/in-process.js";
import { labSuite, project } from "../../support/project.js";
import { smartWallet } from "../../support/wallet.js";

/** Makes calls as these signers, and has the host simulate each request just before the sandbox runs it. */
function besideSimulation(t: any, body: (context: SuiteContext) => [signers: any[], call: () => unknown][]) {
  let planned: ReturnType<typeof body> = [];
  const { chain, suite } = build((context) => void (planned = body(context)));
  let simulated: any;
  const invoke = chain.sandbox.invoke.bind(chain.sandbox);
  t.mock.method(Object.getPrototypeOf(chain.sandbox), "invoke", (tape: Buffer, start: number, end: number) => {
    simulated = JSON.parse(chain.sandbox.simulate(tape.subarray(start, end)));
    return invoke(tape, start, end);
  });
  const pairs = planned.map(([signers, call]) => {
    const calls: Call[] = [];
    chain.advance({ ledgers: 60, seconds: 300 });
    suite.stage.within({ access: "write", signers, calls: calls as any }, call);
    return [calls[0], simulated.resources] as const;
  });
  t.mock.restoreAll();
  // Only now are they asked for, when the ledger has moved on.
  return pairs.map(([{ resources }, expected]) => {
    assert.ok(resources);
    assert.ok(
      Math.abs(resources.instructions / expected.instructions - 1) < 0.05,
      `${resources.instructions} against ${expected.instructions}`,
    );
    for (const name of ["diskReadBytes", "writeEntries", "writeBytes", "footprintEntries", "eventBytes"] as const)
      assert.equal(resources[name], expected[name], name);
    return resources;
  });
}

test("resources agree with simulation, for small calls and for restored code", (t) => {
  const [first, restoring, , transfer] = besideSimulation(t, ({ world, configure }) => {
    configure({ auth: "mock", ttl: { minPersistent: 100, minTemporary: 16 } });
    const { lab, alice, bob } = laboratory(world);
    const usdc = world.asset("USDC").fund([alice, bob], 10n);
    const keep = () => lab.keep_many({ count: 3 });
    return [keep, keep, () => lab.total(), () => usdc.transfer({ from: alice, to: bob, amount: 1n })].map((call) => [
      [alice],
      call,
    ]);
  });
  assert.deepEqual([first.diskReadEntries, restoring.diskReadEntries, transfer.diskReadEntries], [0, 2, 2]);
  assert.ok(first.rentFee > 0 && first.fee > first.rentFee && restoring.fee > first.fee);
});

test("under real auth a smart account's cost includes its policies, as enforcing simulation has it", (t) => {
  const [mocked, bare, limited] = (["mock", "real"] as const).flatMap((auth) =>
    besideSimulation(t, ({ world, configure }) => {
      configure({ auth });
      const { account, agent, addRule, limit, pay } = smartWallet(world);
      const rules = [addRule("bare", []), addRule("limited", [limit("limit", 100n, 10)])];
      return rules.slice(auth === "mock" ? 1 : 0).map((rule) => [[account.via(agent, { rule })], () => pay(1n)]);
    }),
  );
  const instructions = [mocked, bare, limited].map((it) => it.instructions);
  assert.ok(instructions[0] < instructions[2] && instructions[1] + 500_000 < instructions[2], instructions.join());
  assert.equal(limited.writeEntries, bare.writeEntries + 1);
});

const keeping = (limits?: object) => (context: SuiteContext) => {
  const { lab, alice } = laboratory(context.world);
  context.configure({ advance: advance.fixed(1) });
  context.handler("keep", {
    actors: alice,
    args: () => fc.record({ count: fc.constantFrom(1, 2, 2, 2, 5) }),
    call: (_, args) => lab.keep_many(args),
  });
  budget(context, { limits });
};

test("the pack reports each handler's median and worst, and holds steps to its limits", () => {
  const { handlers, status } = fuzz(keeping({ write_entries: 5 }), { cases: 10 });
  const { median, worst } = handlers[0].measures.find(({ name }) => name === "write_entries") ?? {};
  assert.deepEqual([status, median, worst], ["held", 2, 5]);
  const [finding] = fuzz(keeping({ write_entries: 4 }), { cases: 10 }).findings;
  assert.deepEqual(
    [story(finding), finding.violation.message],
    [["alice keep(count: 5)"], "keep used 5 write_entries, and the budget is 4"],
  );
});

const KEEP = (count: number, name = "keep") =>
  labSuite(`handler(${JSON.stringify(name)}, { actors: users, call: () => lab.keep_many({ count: ${count} }) });
  handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
  invariant("ignored", () => false);`);

test("squall budget writes a file, and --check exits 0, 1 for growth and 2 for a file that is out of date", async (t) => {
  const { squall, write, read } = project(t, { "lab.squall.ts": KEEP(10) });
  const check = async (...flags: string[]) => {
    const { status, stdout, stderr } = await squall("budget", "--check", ...flags);
    return `${status} ${stdout}${stderr}`;
  };
  assert.match(await check(), /^2 .*there is no lab.budget.json/);
  assert.equal((await squall("budget", "--cases", "4")).status, 0);
  const written = read("lab.budget.json");
  assert.match(
    written,
    /"format": "squall-budget-v1"[^]*"keep": \{[^]*"write_entries": \{ "median": 10, "worst": 10 \}/,
  );
  await squall("budget", "--workers", "3");
  assert.equal(read("lab.budget.json"), written);

  write("lab.budget.json", `\uFEFF${written.replaceAll("\n", "\r\n")}`);
  assert.match(await check(), /^0 [^]*no growth: none of 36 figures/);
  write("lab.squall.ts", KEEP(11));
  const grown = await check();
  assert.match(grown, /^1 [^]*handler "keep": the worst write_entries grew from 10 to 11 \(\+10.0%\)/);
  assert.match(await check("--tolerance", "50%"), /^0/);
  write(
    "lab.squall.ts",
    KEEP(10).replace(
      "lab.add({ amount: 1n })",
      "lab.add({ amount: 1n }) > 2n && lab.divide({ dividend: 1, divisor: 0 })",
    ),
  );
  assert.match(await check(), /^3 [^]*handler "add" has a finding, so its figures may be incomplete/);
  write("lab.squall.ts", KEEP(201));
  assert.match(await check(), /^1 [^]*over a limit in "keep"/);
  write("lab.squall.ts", KEEP(10, "store"));
  assert.match(await check(), /^2 [^]*handler "keep" is gone[^]*handler "store" is new/);
  write("lab.budget.json", written.replace("-v1", "-v2"));
  assert.match(await check(), /^2 .*newer format squall-budget-v2/);
  assert.equal((await squall("budget")).status, 2);
});

test("an optimisation climbs far past what random cases reach, the same on any number of workers", async (t) => {
  const gain = labSuite(`
    configure({ steps: [1, 12] });
    handler("win", { actors: users, args: () => fc.record({ n: amount(0n, 1000n) }), call: (_, { n }) => lab.add({ amount: n }) });
    handler("lose", { actors: users, weight: 4, call: () => lab.add({ amount: -1000n }) });
    maximize("gain", () => lab.total());`).replace("watch,", "maximize,");
  const { squall, report } = project(t, { "gain.squall.ts": gain });
  const { stdout } = await squall("run", "--seed", "1", "--cases", "200", "--workers", "1", "--json", "run.json");
  assert.match(stdout, /the greatest "gain" that was found: 12,000/);
  assert.deepEqual(story(report().optima[0] as any), Array(12).fill("alice win(n: 1000n)"));
  await squall("run", "--seed", "1", "--cases", "200", "--workers", "3", "--json", "again.json");
  assert.deepEqual(report("again.json").optima, report().optima);
});

test("squall budget --maximize finds the costliest step", async (t) => {
  const suite = labSuite(
    `handler("keep", { actors: users, args: () => fc.record({ count: fc.nat(20) }), call: (_, args) => lab.keep_many(args) });`,
  );
  const { squall } = project(t, { "lab.squall.ts": suite });
  const { status, stdout } = await squall("budget", "--maximize", "write_entries", "--cases", "8");
  assert.equal(status, 0);
  assert.match(stdout, /"write_entries" that was found: 20\b.*\n +0 +alice +keep\(count: 20\).*\n\n/);
  assert.match((await squall("budget", "--maximize", "instruction")).stderr, /Did you mean "instructions"/);
});

test("a suite with only checks has nothing to meter, and its checks are not run", async (t) => {
  const suite = `import { suite } from "squall-fuzz";
    suite("shop", ({ check }) => check("open", { run: () => { console.log("it ran"); return true; } }));`;
  const { squall, folder } = project(t, { "shop.squall.ts": suite });
  const { status, stdout, stderr } = await squall("budget");
  assert.deepEqual(readdirSync(folder), ["lab.wasm", "shop.squall.ts"]);
  assert.equal(status, 3);
  assert.match(stdout, /nothing to meter/);
  assert.doesNotMatch(stdout + stderr, /it ran/);
});
