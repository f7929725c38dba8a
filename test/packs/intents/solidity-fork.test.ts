import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { AbiParameters } from "ox";
import { readArtifact } from "../../../engine/chains/evm/artifacts/read-artifact.js";
import { forgeTest, startAnvil } from "../../support/foundry.js";
import { bridgeProject } from "../../support/solidity-bridges.js";

const DEPLOYER = `0x${"d".repeat(40)}`;

/** A depot that takes a second fill, on a chain of its own. */
async function deployed(t: TestContext) {
  const user = bridgeProject(t);
  const anvil = await startAnvil(t, 1_800_000_000);
  user.place("Depot", "revert Done");
  const { creationCode, abi } = readArtifact(join(user.folder, "src/Depot.sol"));
  const data = creationCode + AbiParameters.encode([{ type: "uint32" }], [30_101]).slice(2);
  const hash = await anvil.rpc("eth_sendTransaction", { from: DEPLOYER, data, gasPrice: "0x0" });
  await anvil.rpc("evm_mine");
  const address: string = (await anvil.rpc("eth_getTransactionReceipt", hash)).contractAddress;
  user.write("Depot.json", JSON.stringify(abi));
  const onFork = (fork: string, ...more: string[]) => ["Depot.json", "--fork", fork, "--contract", address, ...more];
  return { ...user, anvil, address, onFork, cache: `Depot.${address.slice(2, 10)}.fork.json` };
}

test("a fork finds a deployed bridge's violation by reading alone, and again with its server stopped", async (t) => {
  const { anvil, intents, squall, onFork, cache, folder, read } = await deployed(t);
  const askedBefore = anvil.methods.length;
  assert.deepEqual((await intents(...onFork(anvil.url))).violated, ["fulfillOrder.fill_replay"]);
  const asked = anvil.methods.slice(askedBefore);
  assert.ok(asked.includes("eth_getStorageAt"));
  assert.deepEqual(
    asked.filter((it) => !/^eth_(get|chainId)/.test(it)),
    [],
  );
  assert.ok(!read(cache).includes(anvil.url));
  assert.equal((await squall("export", "--from", "run.json", "--out", "test/Fork.t.sol")).status, 0);
  assert.match((await forgeTest(folder, { RPC_URL: anvil.url })).output, /\[FAIL: fulfillOrder.fill_replay/);

  await anvil.stop();
  assert.deepEqual((await intents(...onFork(cache, "--no-replay"))).violated, ["fulfillOrder.fill_replay"]);
  const unchecked = await intents(...onFork(anvil.url, "--no-replay"));
  assert.deepEqual(unchecked.violated, ["fulfillOrder.fill_replay"]);
  assert.match(unchecked.stdout + unchecked.stderr, /did not answer, so the network may have changed/);
  const [saved] = readdirSync(folder).filter((name) => name.endsWith(".squall"));
  assert.equal((await squall("replay", saved)).status, 1);
});

test("a cache whose contract has changed is refused until it is refreshed, and so is an address with no code", async (t) => {
  const { anvil, intents, squall, onFork, address } = await deployed(t);
  await intents(...onFork(anvil.url, "--no-save"));
  await anvil.rpc("anvil_setCode", address, "0x");
  await anvil.rpc("evm_mine");
  const stale = await squall("intents", ...onFork(anvil.url));
  const refreshed = await squall("intents", ...onFork(anvil.url, "--refresh"));
  assert.deepEqual([stale.status, refreshed.status], [2, 2]);
  assert.match(stale.stderr, /have since changed. To replace it with the latest state, add --refresh/);
  assert.match(refreshed.stderr, /there is no contract at 0x/);
});
