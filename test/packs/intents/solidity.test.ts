// `squall intents` on Solidity. The benchmark has every mutant, each alone.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GATED, SOLIDITY_BRIDGES, sourceOf } from "../../../bench/intents/solidity/catalogue.js";
import { readArtifact } from "../../../engine/chains/evm/artifacts/read-artifact.js";
import { forgeTest } from "../../support/foundry.js";
import { built } from "../../support/project.js";
import { replyWith, serving } from "../../support/servers.js";
import { bridgeProject } from "../../support/solidity-bridges.js";
import { sol } from "../../support/solidity.js";

const contract = (name: string) => built(`test/packs/intents/contracts/${name}.sol`).toString();

for (const { name, order, deposits, fills } of SOLIDITY_BRIDGES) {
  test(`${name} is recovered, and is clean and open`, async (t) => {
    const { intents, place } = bridgeProject(t);
    place(name);
    const { status, recovered, report, stdout } = await intents(`src/${name}.sol`);
    const named = (stage: string) => recovered.functions.filter((it) => it.stage === stage).map((it) => it.name);
    assert.deepEqual(
      [status, report.warnings, recovered.order, named("deposit").sort(), named("fill")],
      [0, [], order, deposits, fills],
    );
    assert.match(stdout, new RegExp(`guards seen to refuse:.* ${fills[0]} [1-9]\\d*/\\d+`));
  });
}

test("an ERC-7683 settler's guards are found missing in its payload, and behind its signature", async (t) => {
  const { intents, place } = bridgeProject(t);
  place("Settler", "swap.originDomain !=", "> order.openDeadline", "revert WrongDestination");
  assert.deepEqual((await intents("src/Settler.sol")).violated, [
    "fill.fill_wrong_chain",
    "open.deposit_wrong_chain",
    "openFor.deposit_expired",
    "openFor.deposit_wrong_chain",
  ]);
});

test("a guard that only ether lacks is found, replayed and accepted, and its Foundry test fails until it is back", async (t) => {
  const { intents, place, squall, folder, read, write } = bridgeProject(t);
  place("Depot", "token == address(0) && statusOf");
  assert.deepEqual((await intents("src")).violated, ["createOrder.deposit_replay"]);
  const [saved] = readdirSync(join(folder, "src")).flatMap((it) => (it.endsWith(".squall") ? `src/${it}` : []));
  assert.match(read(saved), /createOrder\(order: 1, native: true\)\nalice createOrder\(order: 1\)\nfound violation/);
  assert.equal((await squall("replay", saved)).status, 1);
  assert.equal((await squall("export", saved, "--out", "test/Replay.t.sol")).status, 0);
  assert.match((await forgeTest(folder)).output, /\[FAIL: createOrder.deposit_replay: createOrder took effect twice/);

  const found = read(saved);
  write(saved, `${found}accept createOrder.deposit_replay because "a top-up"\n`);
  assert.equal((await intents("src")).status, 0);
  write(saved, found);

  place("Depot");
  assert.match((await squall("replay", saved)).stdout, /fixed/);
  assert.match((await forgeTest(folder)).output, /\[PASS\] test_createOrder_deposit_replay/);
});

test("a bridge behind a proxy gets a messenger, a route and its fare, also in the suite that init writes", async (t) => {
  const { intents, place, squall, folder } = bridgeProject(t);
  place("Ferry", "not for here");
  const { violated, stdout } = await intents("src/Ferry.sol", "--no-save");
  assert.deepEqual(violated, ["deliver.fill_wrong_chain"]);
  assert.match(stdout, /new Ferry\(\), behind a proxy[^]*mailbox is a stand-in[^]*setPeer\(/);
  assert.equal((await squall("export", "--from", "run.json", "--out", "test/Misrouted.t.sol")).status, 0);
  assert.match((await forgeTest(folder)).output, /\[FAIL: deliver.fill_wrong_chain/);

  assert.equal((await squall("init", "--intents", "src/Ferry.sol")).status, 0);
  assert.match((await squall("run", "--cases", "1", "--no-save")).stdout, /deliver.fill_wrong_chain[^]*violated/);
  place("Ferry");
  assert.match((await forgeTest(folder)).output, /\[PASS\]/);
});

test("a fill is gated by an address, a signature or a role, and not by a list that anyone can join", async (t) => {
  const { squall, place, report } = bridgeProject(t);
  place("Depot");
  place("Gated");
  for (const [name, gate] of Object.entries(GATED)) {
    const { status } = await squall("intents", `src/Gated.sol:${name}`, "--cases", "1", "--json", "run.json");
    const warned = report().warnings.map(({ violation }) => /by (\w+):/.exec(violation.message)?.[1]);
    assert.deepEqual([status, warned], [0, gate ? [gate] : []], name);
  }
});

test("a guard that may be in a stand-in is in doubt, and is judged once that contract is given", async (t) => {
  const settler = sourceOf("Payments").replace(/library Payments[^]*/, "");
  const { intents } = bridgeProject(t, {
    "src/Adapter.sol": `${settler}
import {Pool} from "./Pool.sol";
contract Adapter {
  Pool private immutable pool;
  constructor(Pool pool_) { pool = pool_; }
  function deposit(address token, uint256 amount, address recipient, uint256 destinationChainId, uint32 deadline) external {
    require(IERC20(token).transferFrom(msg.sender, address(pool), amount));
    pool.note(recipient, destinationChainId, deadline);
  }
}`,
    "src/Pool.sol": sol(`contract Pool {
  uint256 private count;
  event Noted(uint256 orderId, address recipient, uint256 chain);
  function note(address recipient, uint256 chain, uint32 due) external {
    require(due >= block.timestamp, "late");
    emit Noted(++count, recipient, chain);
  }
}`),
  });
  const alone = await intents("src/Adapter.sol");
  assert.deepEqual([alone.status, alone.violated], [3, []]);
  assert.match(alone.doubts, /deposit_expired.*the guard may be in pool.note, which is a stand-in/);
  assert.equal((await intents("src/Adapter.sol", "src/Pool.sol")).statusOf("deposit.deposit_expired"), "held");
});

test("a fill that takes the packed bytes which a deposit emitted is tampered with inside them", async (t) => {
  const { intents, write } = bridgeProject(t);
  const source = contract("Packed");
  write("src/Packed.sol", source);
  const sound = await intents("src/Packed.sol");
  assert.deepEqual(
    [sound.status, ...["fill_wrong_chain", "fill_expired", "fill_replay"].map((it) => sound.statusOf(`relay.${it}`))],
    [0, "held", "held", "held"],
  );
  write("src/Packed.sol", source.replace(/.*"too late".*/, ""));
  assert.deepEqual((await intents("src/Packed.sol")).violated, ["relay.fill_expired"]);
});

test("a secret may be a number, a lock may prepay, and what repays only after the deadline is a refund", async (t) => {
  const { intents } = bridgeProject(t, { "src/Swaps.sol": contract("Swaps") });
  const { recovered, violated, report } = await intents("src/Swaps.sol");
  assert.deepEqual(Object.fromEntries(recovered.functions.map(({ name, stage }) => [name, stage])), {
    lock: "deposit",
    lockAndPrepay: "deposit",
    claim: "fill",
    withdraw: "refund",
  });
  assert.deepEqual(violated, ["claim.fill_expired"]);
  assert.match(report.findings[0].violation.message, /1 block after the order's deadline, block \d+/);
});

test("a bridge's own count, its settings and a messenger's hook are taken for no fault and no gate", async (t) => {
  const { intents } = bridgeProject(t, { "src/Quotes.sol": contract("Quotes") });
  const { status, report, statusOf, stdout } = await intents("src/Quotes.sol");
  assert.deepEqual([status, report.warnings], [0, []], stdout);
  for (const name of ["deposit.deposit_replay", "deposit.deposit_expired", "fillWrapped.fill_wrong_chain"])
    assert.equal(statusOf(name), "held", name);
});

test("a payout from a vault is a settlement, and an early refund is a fault only if the depositor can make it", async (t) => {
  const { intents, write } = bridgeProject(t, { "src/Vaults.sol": contract("Vaults") });
  const { status, recovered, stdout } = await intents("src/Vaults.sol");
  assert.deepEqual(Object.fromEntries(recovered.functions.map(({ name, stage }) => [name, stage])), {
    fund: "deposit",
    withdraw: "settlement",
    cancel: "refund",
  });
  assert.equal(status, 0, stdout);
  assert.match(stdout, /warning from "cancel.early_refund".*\n.*It needed the signature of bob/);
  write("src/Vaults.sol", contract("Vaults").replace("rolesOf[msg.sender] != 0", "true"));
  assert.deepEqual((await intents("src/Vaults.sol")).violated, ["cancel.early_refund"]);
});

test("a refund that makes its owner wait is tried early by everyone else", async (t) => {
  const { intents, write } = bridgeProject(t);
  const standingWith = async (exempt: string) => {
    const guard = `${exempt} || block.timestamp > bounty.deadline`;
    write("src/Vaults.sol", contract("Vaults").replace("rolesOf[msg.sender] != 0", guard));
    const { violated, report } = await intents("src/Vaults.sol");
    return [
      violated,
      report.warnings.map(({ violation }) => /It needed the signature of \w+/.exec(violation.message)?.[0]),
    ];
  };
  assert.deepEqual(await standingWith("false"), [[], []]);
  assert.deepEqual(await standingWith("msg.sender == owner"), [[], ["It needed the signature of deployer"]]);
  assert.deepEqual(await standingWith("msg.sender != makerOf[keccak256(abi.encode(bounty))]"), [
    ["cancel.early_refund"],
    [],
  ]);
});

test("a withdrawal that only ever pays nothing is inconclusive, from its source and from its artifact", async (t) => {
  const source = contract("Vaults")
    .replace("end(id, bounty.token, IProver(prover).claimantOf(id));", "end(~id, bounty.token, prover);")
    // It also gets through after this, which pays nothing in.
    .replace(
      "function fund(",
      "uint count; function post(Bounty calldata bounty) external { count++; } function fund(",
    );
  const { intents, write, folder } = bridgeProject(t, { "src/Vaults.sol": source });
  const { abi, creationCode } = readArtifact(join(folder, "src/Vaults.sol"));
  write("Vaults.json", JSON.stringify({ abi, bytecode: creationCode }));
  for (const file of ["src/Vaults.sol", "Vaults.json"]) {
    const { status, doubts, stdout } = await intents(file);
    assert.equal(status, 3, stdout);
    assert.match(doubts, /no honest call of withdraw succeeded: it paid nothing/);
  }
});

test("a model's arguments get a stuck fill through, and are saved beside the source", async (t) => {
  const { intents, write, read } = bridgeProject(t);
  const word = 'require(keccak256(bytes(word)) == keccak256(abi.encodePacked("open", bytes1(0x21))), "wrong word");';
  write(
    "src/Quotes.sol",
    contract("Quotes").replace(
      "(Quote calldata quote) external {",
      `(Quote calldata quote, string calldata word) external {${word}`,
    ),
  );
  const content = '{"arguments": {"word": "open!"}}';
  const url = await serving(t, (_, response) => replyWith(response, { choices: [{ message: { content } }] }));
  const { status, stderr } = await intents("src/Quotes.sol", "--model-url", url, "--model", "small");
  assert.equal(status, 0);
  assert.match(stderr, /arguments for fillWrapped were accepted/);
  assert.match(read("src/Quotes.hints.json"), /open!/);
});

test("a token and an AMM have no order, and a source that cannot be compiled is an error with its place", async (t) => {
  const { squall } = bridgeProject(t, {
    "src/Pair.sol": contract("Pair"),
    "src/Token.sol": built("mocks/evm/Token.sol").toString(),
    "src/Signatures.sol": built("mocks/evm/Signatures.sol").toString(),
    "bad/Typo.sol": sol("contract Typo {\n  uint x = y;\n}"),
    "bad/Lost.sol": sol('\nimport "./Gone.sol";\ncontract Lost {}'),
    "bad/Old.sol": sol("contract Old {}", "^0.7.1"),
  });
  const expected: [string, number, RegExp][] = [
    ["src/Pair.sol", 3, /no order found/],
    ["src/Token.sol", 3, /no order found/],
    ["bad/Typo.sol", 2, /Typo.sol:\d+[^]*Undeclared identifier|Undeclared identifier[^]*Typo.sol:\d+/],
    ["bad/Lost.sol", 2, /Lost.sol:\d+[^]*Gone.sol|Gone.sol[^]*Lost.sol:\d+/],
    ["bad/Old.sol", 2, /Old.sol:1 asks for solc \^0.7.1/],
  ];
  for (const [file, wanted, text] of expected) {
    const { status, stdout, stderr } = await squall("intents", file);
    assert.equal(status, wanted, stdout + stderr);
    assert.match(stdout + stderr, text);
  }
});
