import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { amount, days, fc, type SuiteContext, ZERO_ADDRESS } from "../../../engine/chains/evm/index.js";
import { story } from "../../support/in-process.js";
import { project, withoutTiming } from "../../support/project.js";
import { build, CONTRACTS, fuzz, laboratory } from "./support.js";

type Body = (parts: ReturnType<typeof laboratory>, context: SuiteContext) => void;

const fuzzLab = (body: Body, cases = 30) => fuzz((context) => body(laboratory(context.world), context), { cases });

test("a suite on the EVM sends as the step's actor, and reads as nobody and without a trace", () => {
  const { status } = fuzzLab(({ world, alice, bob, lab }, { handler, invariant }) => {
    const paid = world.ghost(new Map([alice, bob].map((actor) => [actor, 0n])));
    handler("deposit", {
      actors: [alice, bob],
      when: () => lab.check({ holds: true }) === undefined,
      args: () => fc.record({ value: amount(0n, 100n) }),
      call(actor, { value }) {
        lab.deposit({}, { value });
        paid.value.set(actor, (paid.value.get(actor) ?? 0n) + value);
      },
    });
    invariant("credited", () => [...paid.value].every(([actor, value]) => lab.deposits({ arg0: actor }) === value));
    invariant("untouched", () => lab.total() === 5n && lab.context().sender === ZERO_ADDRESS);
  });
  assert.equal(status, "held");
});

test("a suite on the EVM sends as another only if the handler lists it among its signers", () => {
  const statuses = [false, true].map((isListed) => {
    const result = fuzzLab(({ world, alice, lab }, { handler }) => {
      handler("set", {
        actors: alice,
        signers: () => (isListed ? [world.deployer] : []),
        expect: "success",
        call: () => lab.setTotal({ value: 1n }, { from: world.deployer }),
      });
    }, 3);
    return result.findings[0]?.violation.message ?? result.status;
  });
  assert.match(statuses[0], /lab.setTotal cannot be sent from deployer/);
  assert.equal(statuses[1], "held");
});

test("a suite on the EVM meets an expected error by its name or its text, and refuses to expect what cannot happen", () => {
  const { status } = fuzzLab(({ alice, lab }, { handler }) => {
    handler("set", { actors: alice, expect: { error: "NotOwner" }, call: () => lab.setTotal({ value: 1n }) });
    handler("fill", {
      actors: alice,
      expect: { error: "late | or absent" },
      call: () => lab.fill({ holder: alice, id: 1n }),
    });
  });
  assert.equal(status, "held");
  const unauthorized = () =>
    fuzzLab(({ alice, lab }, { handler }) => {
      handler("set", { actors: alice, expect: "unauthorized", call: () => lab.setTotal({ value: 1n }) });
    });
  assert.throws(unauthorized, /handler "set" expects "unauthorized". On the EVM/);
});

test("a suite on the EVM finds a failed assert, and shows the calls that led to it", () => {
  const { findings } = fuzzLab(({ alice, lab }, { handler }) => {
    const child = lab.make({ most: 5n });
    const data = `0x241c5912${"0".repeat(64)}`;
    handler("relay", { actors: alice, call: () => lab.relay({ to: child, data, insists: true }) });
  });
  assert.equal(findings[0].violation.kind, "panic");
  const [root] = findings[0].log.steps[0].calls[0].tree;
  assert.deepEqual([root.function, root.error], ["relay", "refused with CallFailed()"]);
  assert.deepEqual([root.calls[0].function, root.calls[0].args], ["check", { holds: false }]);
});

test("a suite on the EVM is inconclusive when no call succeeds, or an invariant reads nothing", () => {
  const { status, doubts } = fuzzLab(({ alice, lab }, { handler, invariant }) => {
    handler("set", { actors: alice, call: () => lab.setTotal({ value: 1n }) });
    invariant("blind", () => true);
  });
  assert.equal(status, "inconclusive");
  assert.match(doubts.map(({ message }) => message).join("\n"), /never succeeded.*NotOwner \(lab\)/);
  assert.ok(doubts.some(({ source }) => source === "blind"));
});

test("a suite on the EVM aims the default gaps at a deadline that is only in storage", () => {
  const { findings } = fuzzLab(({ alice, lab }, { handler }) => {
    lab.place({ id: 1n, amount: 1n, lasts: BigInt(days(400) * 5) }, { from: alice });
    handler("fill", { actors: alice, expect: "success", call: () => lab.fill({ holder: alice, id: 1n }) });
  });
  assert.deepEqual(story(findings[0]), [`+${days(400) + 1} alice fill()`]);
});

test("a suite on the EVM refuses a source that only a step names, since its workers would differ", () => {
  const late = () =>
    fuzzLab(({ world, alice, lab }, { handler }) => {
      handler("make", { actors: alice, call: () => world.contract(lab.make({ most: 1n }), "./Lab.sol:Child") });
    });
  assert.throws(late, /Add world.artifact\("\.\/Lab.sol:Child"\) to the suite's body/);
});

test("a suite on the EVM tells workers apart whose set-up differs", () => {
  const fingerprint = (start: bigint) =>
    build(({ world }) => world.deploy("lab", "./Lab.sol", { start })).provenance.fingerprint;
  assert.equal(fingerprint(1n), fingerprint(1n));
  assert.notEqual(fingerprint(1n), fingerprint(2n));
});

const FACTORY_SUITE = `
import { amount, fc, suite } from "squall-fuzz/evm";

suite("children", ({ world, handler, invariant }) => {
  const actors = world.actors("alice", "bob");
  const lab = world.deploy("lab", "./Lab.sol", { start: 0n });
  const children = () =>
    Array.from({ length: Number(lab.childCount()) }, (_, arg0) => world.contract(lab.children({ arg0 })));
  handler("make", { actors, when: () => lab.childCount() < 3n, call: () => lab.make({ most: 100n }, { value: 2n }) });
  handler("bump", {
    actors,
    when: () => lab.childCount() > 0n,
    args: () => fc.record({ child: fc.constantFrom(...children()), by: amount(0n, 200n) }),
    call: (_, { child, by }) => child.bump({ by }),
  });
  invariant("counts are low", () => children().every((child) => child.count() < 70n));
});
`;

test("the command on an EVM suite finds, shrinks, saves and replays, with the same report on one worker and on two", async (t) => {
  const source = readFileSync(join(CONTRACTS, "Lab.sol"), "utf8");
  const { squall, report, read, write } = project(t, { "Lab.sol": source, "lab.squall.ts": FACTORY_SUITE });
  const search = ["run", "lab.squall.ts", "--seed", "1", "--cases", "40", "--no-replay"];
  const first = await squall(...search, "--workers", "1", "--json", "one.json", "--html", "one.html");
  assert.equal(first.status, 1, first.stderr);
  const one = report("one.json");
  assert.deepEqual([one.chain, one.wasm.map(({ file }) => file)], ["evm", ["Lab.sol"]]);
  assert.match(
    story(one.findings[0]).join("\n"),
    /^alice make\(\)\nalice bump\(child: Child@0x[\da-f]{40}, by: 70n\)$/,
  );
  const [make] = one.findings[0].log.steps;
  assert.deepEqual(Object.keys(make.actor), ["name", "address"]);
  assert.deepEqual(Object.keys(make.resources), ["gas"]);
  assert.equal(make.calls[0].text, "lab.make{value: 2n}(most: 100n)");
  assert.match(first.stdout, /alice +bump\(child: Child, by: 70n\)/);
  assert.match(read("one.html"), /Bumped/);

  await squall(...search, "--workers", "2", "--json", "two.json");
  assert.deepEqual(withoutTiming(report("two.json")), withoutTiming(one));

  const [, repro = ""] = /Saved (\S+)/.exec(first.stderr) ?? [];
  assert.match(read(repro), /bump\(child: Child@0x/);
  const replayed = await squall("replay", repro);
  assert.equal(replayed.status, 1, replayed.stderr);
  write("Lab.sol", source.replace("count += by;", "count += by / 2;"));
  const mended = await squall("replay", repro);
  assert.equal(mended.status, 0, mended.stdout + mended.stderr);

  const foreign = await squall(...search, "--auth", "mock");
  assert.deepEqual([foreign.status, /has no "auth" setting/.test(foreign.stderr)], [2, true]);
});

test("an assert that its caller survives is no finding, and is one once the caller fails", () => {
  const statusWith = (insists: boolean) =>
    fuzz(({ world, handler, invariant }) => {
      const { alice, lab } = laboratory(world);
      const data = `0x241c5912${"0".repeat(64)}`; // check(false)
      handler("relay", { actors: alice, call: () => lab.relay({ to: lab, data, insists }) });
      invariant("counted", () => lab.total() >= 5n);
    }).status;
  assert.deepEqual([statusWith(false), statusWith(true)], ["held", "violated"]);
});
