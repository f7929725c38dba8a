import assert from "node:assert/strict";
import { test } from "node:test";
import { Address } from "ox";
import { addressOf, attempt, days, ether, nameOf, ZERO_ADDRESS } from "../../../engine/chains/evm/index.js";
import { build, fuzz, inLab, laboratory, refusalOf } from "./support.js";

test("an EVM world deploys as the deployer, or as whoever is named, with any value", () => {
  inLab(({ world, alice, lab }) => {
    assert.equal(lab.owner(), world.deployer.address);
    assert.equal(lab.total(), 5n);
    assert.equal(world.actors("deployer")[0], world.deployer);
    const other = world.deploy("other", "./Lab.sol:Lab", { start: 0n }, { from: alice, value: 7n });
    assert.equal(other.owner(), alice.address);
    assert.equal(world.balance(other), 7n);
    assert.equal(world.balance(alice), ether(10_000) - 7n);
  });
});

test("an EVM world gives a contract an address that is known beforehand, and that other deployments do not move", () => {
  const addresses = [0, 2].map((earlier) => {
    let predicted = "";
    build(({ world }) => {
      for (let index = 0; index < earlier; index++) world.deploy(`child ${index}`, "./Lab.sol:Child", { most: 1n });
      predicted = world.address("lab");
      assert.equal(addressOf(laboratory(world).lab), predicted);
    });
    return predicted;
  });
  assert.equal(addresses[0], addresses[1]);
});

test("an EVM world deploys and links a contract's libraries", () => {
  inLab(({ world }) => {
    for (const name of ["first", "second"])
      assert.equal(world.deploy(name, "./Lab.sol:Linked").twice({ number: 21n }), 42n);
  });
});

test("an EVM world spells every address in lower case, and refuses a wrong checksum", () => {
  inLab(({ world, alice, lab }) => {
    const checksummed = Address.checksum(alice.address);
    assert.notEqual(checksummed, alice.address);
    assert.equal(lab.context({}, { from: checksummed }).sender, alice.address);
    assert.equal(nameOf(lab.context({}, { from: alice }).sender), "alice");
    const mistyped = checksummed.replace(/[a-f]/, (digit) => digit.toUpperCase());
    assert.throws(() => world.balance(mistyped), /world.balance: expected an actor.*checksum/);
  });
});

test("an EVM world sends ether and raw data", () => {
  inLab(({ world, alice, bob, lab }) => {
    world.send(bob, { value: ether("0.5"), from: alice });
    assert.equal(world.balance(bob), ether("10000.5"));
    assert.equal(refusalOf(() => world.send(lab, { value: 1n })).message, "lab.receive reverted with no reason");
    assert.equal(refusalOf(() => world.send(bob, { value: ether(10_001) })).name, "OutOfFunds");
    assert.equal(world.send(lab, { data: "0x2ddbd13a" })?.toString("hex"), "5".padStart(64, "0"));
    assert.equal(refusalOf(() => world.send(bob, { data: "0x2ddbd13a" })).name, "NoCode");
    world.setBalance(lab, 9n);
    assert.equal(world.balance(lab), 9n);
    assert.equal(world.storageAt(lab, 1n), 5n);
    assert.equal(world.code(bob).length, 0);
    assert.ok(world.code(lab).length > 1000);
  });
});

test("an EVM world has a client for what a factory made, by its code, and for a proxy, by its source", () => {
  inLab(({ world, alice, lab }) => {
    const address = lab.make({ most: 9n });
    const child = world.contract(address);
    assert.equal(child.MOST(), 9n);
    assert.equal(nameOf(child), "Child");
    assert.equal(world.contract(address), child);

    const proxy = world.deploy("proxy", "./Lab.sol:Proxy", { code: lab });
    const behind = world.contract(proxy, "./Lab.sol");
    behind.deposit({}, { from: alice, value: 3n });
    assert.deepEqual([behind.deposits({ arg0: alice }), lab.deposits({ arg0: alice })], [3n, 0n]);
    assert.equal(
      refusalOf(() => behind.setTotal({ value: 1n })).message.split("(")[0],
      "proxy.setTotal refused with NotOwner",
    );
    assert.throws(() => world.contract(alice, "./Lab.sol"), /there is no code at alice on chain 31337/);
  });
});

test("an EVM world sets the time, the block and the chain id, and lets time pass", () => {
  build(({ world, configure }) => {
    configure({ chainId: 10 });
    const { lab } = laboratory(world);
    world.setTime({ block: 100, timestamp: 2000n });
    world.advance(days(1));
    world.advance({ ledgers: 1, seconds: 12 });
    const expected = { sender: world.deployer.address, number: 17_381n, time: 88_412n, chainId: 10n };
    assert.deepEqual(lab.context(), expected);
    assert.deepEqual(world.now, { ledger: 17_381, block: 17_381n, timestamp: 88_412n });
    assert.throws(() => configure({ chainId: 11 }), /must come before anything is deployed/);
  });
});

test("an EVM world keeps two chains apart, with one clock and one checkpoint", () => {
  inLab(({ world, alice, lab }) => {
    const other = world.addChain({ chainId: 8453, block: 7 });
    const [carol] = world.actors("carol");
    const far = other.deploy("far", "./Lab.sol", { start: 0n });
    far.deposit({}, { from: alice, value: 4n });
    assert.deepEqual([world.balance(alice), other.balance(alice)], [ether(10_000), ether(10_000) - 4n]);
    assert.equal(other.balance(carol), ether(10_000));
    assert.equal(other.code(addressOf(lab)).length, 0);
    assert.throws(() => world.balance(far), /far is on chain 8453/);

    world.advance(2);
    const clocks = () => [lab, far].map((it) => [it.context().chainId, it.context().number]);
    assert.deepEqual(clocks(), [
      [31_337n, 1_000_002n],
      [8453n, 9n],
    ]);
    world.setTime({ block: 1 });
    assert.deepEqual(clocks(), [
      [31_337n, 1n],
      [8453n, 9n],
    ]);

    const undone = attempt(() => {
      lab.setTotal({ value: 1n });
      far.setTotal({ value: 2n });
      far.check({ holds: false });
    });
    assert.deepEqual([undone.ok, lab.total(), far.total()], [false, 5n, 0n]);
    assert.throws(() => world.addChain({ chainId: 8453 }), /already has a chain with the id 8453/);
  });
});

test("an EVM world rolls a probe back, with its time and its ghosts", () => {
  inLab(({ world, alice, bob, lab }) => {
    const ghost = world.ghost(0);
    const { timestamp } = world.now;
    const seen = world.probe({ from: alice, after: 2 }, () => {
      lab.deposit({}, { value: 8n });
      ghost.value++;
      assert.throws(() => lab.deposit({}, { from: bob }), /cannot be sent from bob/);
      return [lab.deposits({ arg0: alice }), lab.context().time];
    });
    assert.deepEqual(seen, [8n, timestamp + 10n]);
    assert.deepEqual([lab.deposits({ arg0: alice }), lab.context().time, ghost.value], [0n, timestamp, 0]);
  });
});

test("an EVM world gives actors keys that ecrecover knows", () => {
  inLab(({ alice, lab }) => {
    for (const fill of [1, 2, 3, 4]) {
      const hash = Buffer.alloc(32, fill);
      const { r, s, v, bytes } = alice.sign(hash);
      assert.equal(lab.recover({ hash, r, s, v }), alice.address);
      assert.deepEqual(bytes, Buffer.concat([r, s, Buffer.of(Number(v))]));
    }
  });
});

test("an EVM world lets any address act, a contract's too", () => {
  inLab(({ world, lab }) => {
    const nobody = world.actor(ZERO_ADDRESS, { name: "nobody" });
    world.setBalance(nobody, 2n);
    lab.deposit({}, { from: nobody, value: 2n });
    assert.equal(lab.deposits({ arg0: ZERO_ADDRESS }), 2n);
    lab.place({ id: 1n, amount: 1n, lasts: 1n }, { from: lab });
    assert.equal(lab.orders({ holder: lab, id: 1n }).maker, addressOf(lab));
  });
});

test("an EVM world refuses another chain's settings, and a name that is taken", () => {
  assert.throws(() => build(() => undefined, { chain: { auth: "mock" } }), /runs on the EVM, which has no "auth"/);
  build(() => undefined, { chain: { auth: undefined } });
  assert.throws(() => build(({ configure }) => configure({ ttl: "mainnet" } as never)), /has no option "ttl"/);
  assert.throws(() => inLab(({ world }) => world.actors("lab")), /duplicate name/);
});

test("a finding lists the balances and slots that its invariant read", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const { alice, bob, lab } = laboratory(world);
    world.setBalance(bob, 0n);
    handler("pay", { actors: alice, call: () => world.send(bob, { value: 3n }) });
    invariant("unpaid", () => world.storageAt(lab, 99n) + world.balance(bob) === 0n);
  });
  assert.deepEqual(
    findings[0].reads.map(({ text, result }) => `${text} = ${result}`),
    ["slot 99 of lab = 0n", "the balance of bob = 3n"],
  );
});
