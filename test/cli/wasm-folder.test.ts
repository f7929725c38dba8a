import assert from "node:assert/strict";
import { test } from "node:test";
import { built, project } from "../support/project.js";

const token = built("examples/token/token.wasm");
const relay = built("test/contracts/relay.wasm");

test("a folder of Wasm is one protocol, to run and to init, unless it has a suite", async (t) => {
  const { squall, report, read, write } = project(t, {
    "audit/old_acme_coin.wasm": token,
    "audit/old_acme_coin.optimized.wasm": token,
    "audit/old_acme_relay.wasm": relay,
    "audit/older/coin.wasm": token,
  });
  const inputs = async () => {
    await squall("run", "audit", "--cases=1", "--no-save", "--json=run.json");
    return [report().file, ...(report().others ?? [])];
  };
  assert.ok(token.length > relay.length);
  assert.deepEqual(await inputs(), ["audit/old_acme_coin.wasm", "audit/old_acme_relay.wasm"]);

  assert.equal((await squall("init", "audit")).status, 0);
  const suite = read("old_acme_coin.squall.ts");
  assert.match(suite, /const coin = world\.deploy<[^]*handler\("old_acme_relay\.\w+", calling\(relay, /);

  write("audit/mine.squall.ts", 'import { suite } from "squall-fuzz";\nsuite("mine", () => {});');
  assert.deepEqual(await inputs(), ["audit/mine.squall.ts"]);
});

test("a folder with neither suites nor Wasm is refused", async (t) => {
  const { squall } = project(t, { "audit/deeper/coin.wasm": token });
  for (const command of ["run", "init"]) {
    const { status, stderr } = await squall(command, "audit");
    assert.equal(status, 2);
    assert.match(stderr, /no Wasm directly in/);
  }
});
