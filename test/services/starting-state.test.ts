// The ledger that the RPC server begins from.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { Asset, Contract, Keypair, Networks, Operation, scValToNative } from "@stellar/stellar-sdk";
import { labSuite, project } from "../support/project.js";
import { network } from "../support/rpc.js";
import { tokenSnapshot, UNKNOWN } from "../support/snapshots.js";
import { actor } from "../support/rpc-lab.js";

test("it begins from a suite's set-up, any step of a repro, or a snapshot", async (t) => {
  const { made, json } = tokenSnapshot();
  const network_id = createHash("sha256").update(Networks.PUBLIC).digest("hex");
  const { folder, start, squall } = project(t, {
    "a.squall.ts": labSuite(`
      lab.add({ amount: 10n });
      world.multisig("board", { signers: world.actors("one", "two", "three"), threshold: 2 });
      handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
      invariant("small", () => lab.total() < 12n);`),
    "a.squall":
      'squall 1\nsuite "lab" from "./a.squall.ts"\nalice add()\nwait 1d\nbob add()\nalice add()\nfound violation small\n',
    "s.json": json((all) => all.map((it) => ({ ...it, live_until: UNKNOWN })), { network_id }),
  });
  const read = async (options: object, address: string, name: string) => {
    const { served, server, draft } = await network(t, options);
    const simulation = await server.simulateTransaction(
      await draft(Keypair.random(), new Contract(served.addresses[address] ?? address).call(name)),
    );
    return [scValToNative((simulation as any).result.retval), served.now.ledger, served.passphrase];
  };
  const total = async (file: string, step?: unknown) =>
    (await read({ from: `${folder}/${file}`, step }, "lab", "total")).slice(0, 2);
  assert.deepEqual(await total("a.squall.ts"), [10n, 1000]);
  assert.deepEqual(await total("a.squall", "start"), [10n, 1000]);
  assert.deepEqual(await total("a.squall", 0), [11n, 1000]);
  assert.deepEqual(await total("a.squall", 1), [12n, 18_280]);
  assert.deepEqual(await total("a.squall"), [13n, 18_280]);
  // Nothing that is signed for it may be valid on the public network.
  assert.deepEqual(await read({ from: `${folder}/s.json` }, made.token, "supply"), [
    2n ** 70n + 3n,
    6000,
    Networks.TESTNET,
  ]);

  const { served, draft, send } = await network(t, { from: `${folder}/a.squall.ts` });
  const spend = () =>
    draft(
      Keypair.fromPublicKey(served.addresses.board),
      Operation.payment({ destination: served.addresses.bob, asset: Asset.native(), amount: "1" }),
    );
  assert.equal((await send(await spend(), actor("one"), actor("one"))).code, "tx_bad_auth");
  assert.equal((await send(await spend(), actor("one"), actor("three"))).status, "SUCCESS");

  const command = start("rpc", "a.squall", "--step=0", "--port=0", "--keys");
  await command.printed("Listening on http://127.0.0.1:");
  process.kill(command.pid, "SIGINT");
  const { status, stdout } = await command.finished;
  assert.equal(status, 0);
  assert.match(stdout, new RegExp(`alice +${actor("alice").publicKey()} +${actor("alice").secret()}`));
  const refusals: [string[], RegExp][] = [
    [["a.squall", "--step=3"], /has no step 3\. It has 3/],
    [["a.squall.ts", "--step=0"], /--step needs a \.squall file/],
    [["nothing.json"], /nothing\.json does not exist/],
    [[`--port=${new URL(served.url).port}`], /port \d+ of 127\.0\.0\.1 cannot be used: address already in use/],
  ];
  for (const [args, message] of refusals) assert.match((await squall("rpc", ...args)).stderr, message);
});
