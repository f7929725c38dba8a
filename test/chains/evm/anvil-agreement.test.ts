// The same random transactions go to Squall's EVM and to anvil, which must agree on all that they do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { AbiFunction, Hash } from "ox";
import { EvmCall } from "../../../engine/chains/evm/calls/evm-call.js";
import { nonceFor } from "../../../engine/chains/evm/creation.js";
import { addressOf, anyArguments, callsMadeBy, ether, fc, type World } from "../../../engine/chains/evm/index.js";
import type { AccountState } from "../../../engine/chains/evm/sandbox/replies.js";
import { type Rpc, startAnvil } from "../../support/foundry.js";
import { build } from "./support.js";

const SEEDS = [1, 2, 3];
const STEPS = 100;
const GAS = 3_000_000;
/** The system contract of EIP-2935, which Squall does not have. */
const BLOCK_HISTORY = "0x0000f90827f1c53a10cb7a02335b175320002935";

const quantity = (value: bigint | number) => `0x${value.toString(16)}`;
const hex = (bytes: unknown) => `0x${Buffer.from(bytes as Uint8Array).toString("hex")}`;

/** Deploys the lab, and calls it at random. Each transaction has a block of its own, as it has on anvil. */
function playOnSquall(world: World, seed: number) {
  const calls: EvmCall[] = [];
  const inNextBlock = (seconds: number, call: () => unknown) => {
    world.advance({ ledgers: 1, seconds });
    calls.push(...callsMadeBy(call).filter((made) => made instanceof EvmCall));
  };
  world.setTime({ block: 0, timestamp: 1000 });
  const actors = world.actors("alice", "bob");
  const senders = [...actors, world.deployer];
  inNextBlock(1, () => world.deploy("lab", "./Lab.sol", { start: 5n }, { value: 100n }));
  const lab = world.contract(world.address("lab"));
  inNextBlock(1, () => world.deploy("proxy", "./Lab.sol:Proxy", { code: lab }));
  const proxy = world.contract(world.address("proxy"), "./Lab.sol");
  const stranger = `0x${"5".repeat(40)}`;
  const anyone = fc.constantFrom(...senders, lab, proxy, stranger);
  const small = fc.bigInt(0n, 14n);
  const inner = (signature: string, ...args: unknown[]) =>
    AbiFunction.encodeData(AbiFunction.from<any>(`function ${signature}`), args as never);
  const data = fc.constantFrom(
    inner("check(bool)", false),
    inner("mark(uint64)", 3n),
    inner("unmark()"),
    inner("halt()"),
    "0x",
  );
  const chosen: Record<string, fc.Arbitrary<object>> = {
    withdraw: fc.record({ amount: small }),
    place: fc.record({ id: fc.constant(1n), amount: small, lasts: fc.bigInt(0n, 9000n) }),
    fill: fc.record({ holder: fc.constantFrom(...senders), id: fc.constant(1n) }),
    make: fc.record({ most: small }),
    makeSalted: fc.record({ salt: fc.bigInt(0n, 1n) }),
    bumpChild: fc.record({ index: fc.bigInt(0n, 1n), by: small }),
    relay: fc.record({ to: anyone, data, insists: fc.boolean() }),
    write: fc.record({ text: fc.string({ maxLength: 70, size: "max" }) }),
  };
  const payable = ["deposit", "make", "bumpChild", "tip", "bequeath"];
  const others = ["setTotal", "shut", "mark", "unmark", "check", "halt", "divide", "echo", "context", "digest"];
  const step = fc.constantFrom(...Object.keys(chosen), ...payable, ...others).chain((method) =>
    fc.record({
      method: fc.constant(method),
      on: fc.constantFrom(lab, lab, proxy),
      args: chosen[method] ?? anyArguments(lab, method, [...senders, lab, stranger]),
      from: fc.constantFrom(...senders),
      value: payable.includes(method) ? small : fc.constant(0n),
      seconds: fc.integer({ min: 1, max: 300 }),
    }),
  );
  for (const { method, on, args, from, value, seconds } of fc.sample(fc.noBias(step), { seed, numRuns: STEPS }))
    inNextBlock(seconds, () => on[method](args, { from, value }));
  return { calls, funded: senders.map(addressOf) };
}

async function compareCall(rpc: Rpc, call: EvmCall, label: string) {
  const { transaction, receipt } = call.sent;
  const { from, to, value, data, mode, commit } = transaction;
  const isDeployment = mode === "deploy";
  if (isDeployment) await rpc("anvil_setNonce", from, quantity(nonceFor(call.contractName)));
  await rpc("evm_setNextBlockTimestamp", Number(call.now.timestamp));
  const request = { from, to: isDeployment ? undefined : to, value: quantity(value), data: `0x${data}` };
  const theirs = await rpc("eth_sendTransactionSync", { ...request, gas: quantity(GAS), gasPrice: "0x0" });

  assert.equal(Number(theirs.blockNumber), call.now.ledger, label);
  assert.equal(theirs.status === "0x1", call.error === undefined, label);
  if (commit) assert.equal(Number(theirs.gasUsed), call.resources?.gas, label);
  if (isDeployment) assert.equal(theirs.contractAddress, call.contract, label);
  else {
    const { output = "0x" } = await rpc("debug_traceTransaction", theirs.transactionHash, { tracer: "callTracer" });
    assert.equal(output, `0x${call.error ? call.execution.frames[0].output : receipt.output}`, label);
  }
  assert.deepEqual(
    call.events.map(({ contract, topics, data }) => ({ address: contract, topics: topics.map(hex), data: hex(data) })),
    theirs.logs.map(({ address, topics, data }: Record<string, unknown>) => ({ address, topics, data })),
    label,
  );
  for (const { address, after, slots } of call.execution.changes) {
    assert.equal(BigInt(await rpc("eth_getBalance", address, "latest")), after.balance, label);
    for (const { slot, after } of slots)
      assert.equal(await rpc("eth_getStorageAt", address, `0x${slot}`, "latest"), `0x${after}`, label);
  }
}

interface DumpedAccount {
  nonce: number;
  balance: string;
  code: string;
  storage: Record<string, string>;
}

/** Every account and every slot, so that neither side can have one that the other lacks. */
async function compareState(rpc: Rpc, accounts: readonly AccountState[], senders: readonly string[]) {
  // No contract can read a sender's nonce, and Squall does not count the transactions that fail.
  const nonceOf = (address: string, nonce: bigint) => (senders.includes(address) ? undefined : nonce);
  const dump = JSON.parse(gunzipSync(Buffer.from((await rpc("anvil_dumpState")).slice(2), "hex")).toString());
  const theirs = Object.entries<DumpedAccount>(dump.accounts)
    .filter(([address]) => address !== BLOCK_HISTORY)
    .filter(([, { nonce, balance, code }]) => nonce > 0 || BigInt(balance) > 0n || code !== "0x")
    .map(([address, { nonce, balance, code, storage }]) => {
      const slots = Object.entries(storage).map(([slot, value]) => [BigInt(slot), BigInt(value)] as const);
      const held = new Map(slots.filter(([, value]) => value !== 0n));
      return [
        address,
        [nonceOf(address, BigInt(nonce)), BigInt(balance), Hash.keccak256(code as `0x${string}`), held],
      ] as const;
    });
  const ours = accounts.map(({ address, nonce, balance, codeHash, slots }) => {
    const held = new Map(slots.map(({ slot, value }) => [BigInt(`0x${slot}`), BigInt(`0x${value}`)]));
    return [address, [nonceOf(address, nonce), balance, `0x${codeHash}`, held]] as const;
  });
  assert.deepEqual(new Map(ours), new Map(theirs));
}

test("the EVM agrees with anvil on results, gas, logs and state", async (t) => {
  const outcomes = new Set<string>();
  for (const seed of SEEDS) {
    let played: ReturnType<typeof playOnSquall> | undefined;
    const { opened } = build(({ world, configure }) => {
      configure({ limits: { gas: GAS } });
      played = playOnSquall(world, seed);
    });
    assert.ok(played);
    const { rpc } = await startAnvil(t);
    for (const address of played.funded) await rpc("anvil_setBalance", address, quantity(ether(10_000)));
    for (const [index, call] of played.calls.entries()) {
      await compareCall(rpc, call, `seed ${seed}, call ${index}: ${call.reportBytes().text}`);
      outcomes.add(`${call.function} ${call.error?.name ?? "success"}`);
    }
    await compareState(rpc, opened.chain.sandbox.accounts(), played.funded);
  }
  const wanted = [
    ...["withdraw", "make", "makeSalted", "bumpChild", "bequeath", "fill", "relay", "write"].map(
      (it) => `${it} success`,
    ),
    ...[
      "bumpChild TooLarge",
      "fill late | or absent",
      "check AssertionFailed",
      "halt InvalidOpcode",
      "makeSalted CreateCollision",
    ],
  ];
  assert.deepEqual(
    wanted.filter((outcome) => !outcomes.has(outcome)),
    [],
    "the sequences should have met these",
  );
});
