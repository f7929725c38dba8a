import assert from "node:assert/strict";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { portOf } from "../../../engine/contract/index.js";
import { fc, type Operands, type Participant, type SuiteContext, type World } from "../../../engine/index.js";
import { fuzz, inSetUp, laboratory } from "../../support/in-process.js";
import { notaryOf } from "../../support/notary.js";
import { built, project } from "../../support/project.js";

const NOTHING = {
  comparisons: [],
  signatures: [],
  digests: [],
  entries: [],
  members: [],
  signers: [],
  readsClock: false,
};
const PREIMAGE = Buffer.from("an order");
const DIGEST = createHash("sha256").update(PREIMAGE).digest();
const ZEROS = Buffer.alloc(32);

const gateOf = (world: World) => world.deploy("gate", "gate.wasm");

/** All that `value` was compared with. */
const partnersOf = (value: unknown, { comparisons }: Pick<Operands, "comparisons">) =>
  comparisons.flatMap(({ left, right }) => {
    const isIt = (side: unknown) =>
      Buffer.isBuffer(side) ? Buffer.isBuffer(value) && side.equals(value) : side === value;
    return isIt(left) ? [right] : isIt(right) ? [left] : [];
  });

test("operandsOf tells what an argument of each kind was compared with", () => {
  inSetUp(({ world }) => {
    const gate = gateOf(world);
    const maze = world.deploy("maze", "maze.wasm");
    const [alice] = world.actors("alice");
    const cases: [given: unknown, wanted: unknown, call: () => unknown][] = [
      [ZEROS, DIGEST, () => gate.digest({ id: ZEROS, preimage: PREIMAGE })],
      [77n, 1500n, () => gate.chain({ id: 77 })],
      ["other", "stellar:testnet", () => gate.name({ name: "other" })],
      ["other", "stellar", () => gate.short({ name: "other" })],
      ["other", "stellar_testnet", () => gate.long({ name: "other" })],
      [alice.address, world.address("gate"), () => gate.is_self({ address: alice })],
      [77n, 4_000_000_007n, () => maze.narrow({ key: 77 })],
      [77n << 70n, -123_456_789_012_345_678_901_234_567n, () => maze.wide({ key: 77n << 70n })],
      [77n, (7n << 128n) + (11n << 64n) + 13n, () => maze.huge({ key: 77n })],
    ];
    for (const [given, wanted, call] of cases) {
      const partners = partnersOf(given, world.operandsOf(call));
      assert.deepEqual(Buffer.isBuffer(wanted) ? partners : partners.filter((it) => it === wanted).slice(-1), [wanted]);
    }
    const { comparisons, signatures } = world.operandsOf(() => gate.chain({ id: 77 }));
    assert.deepEqual([comparisons.filter(({ left }) => typeof left !== "bigint"), signatures], [[], []]);
  });
});

test("comparisons come in order, and say whether they tested an order", () => {
  inSetUp(({ world }) => {
    const gate = gateOf(world);
    const { comparisons } = world.operandsOf(() => gate.returns({ n: 500 }));
    assert.deepEqual(
      comparisons.filter(({ left }) => left === 500n).map(({ isEquality }) => isEquality),
      [false, false, true],
    );
  });
});

test("a signature is reported whether or not it verifies, and its message can be signed", () => {
  inSetUp(({ world }) => {
    const gate = gateOf(world);
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    const key = publicKey.export({ format: "der", type: "spki" }).subarray(-32);
    const verify = (signature: Buffer) => () => gate.verify({ key, message: PREIMAGE, signature });
    const { signatures, comparisons } = world.operandsOf(verify(Buffer.alloc(64)));
    assert.deepEqual(signatures, [{ key, message: Buffer.from("an order!") }]);
    assert.deepEqual(partnersOf(key, { comparisons }), []);
    const signed = verify(sign(null, signatures[0].message, privateKey));
    signed();
    assert.deepEqual(world.operandsOf(signed).signatures, signatures);
  });
});

test("an ECDSA check is reported with its digest, though it then fails", () => {
  inSetUp(({ world }) => {
    const { notary, carol } = notaryOf(world);
    const signature = Buffer.alloc(64);
    const [recovered] = world.operandsOf(() => notary.attest({ value: 1, signature, recovery_id: 0 })).digests;
    const { digest } = recovered;
    assert.deepEqual(recovered, { curve: "secp256k1", digest, signature });
    assert.deepEqual(world.operandsOf(() => notary.tap({ value: 1, signature })).digests, [
      { curve: "secp256r1", key: carol.passkey, digest },
    ]);
    const signed = carol.secp256k1.sign(digest);
    notary.attest({ value: 1, signature: signed.subarray(0, 64), recovery_id: signed[64] });
  });
});

test("it tells what was looked for in storage and in a list, and whose authority was asked", () => {
  inSetUp(({ world }) => {
    const { notary, admin, bob, carol } = notaryOf(world);
    const airdrop = world.deploy("airdrop", "merkle_drop.wasm", {
      root: DIGEST,
      token: world.asset("EUR"),
      funder: world.address("airdrop"),
      funding: 0n,
    });
    const contract = world.address("airdrop");
    assert.deepEqual(world.operandsOf(() => airdrop.claim({ index: 7, to: bob, amount: 1n, proof: [] })).entries, [
      { contract, key: ["Claimed", 7], isFound: false },
      { contract, key: ["Root"], isFound: true },
    ]);
    const votes = [{ key: ZEROS, seal: { tag: "Absent" } }];
    const guardians = [bob.publicKey, carol.publicKey].sort((left, right) => left.compare(right));
    const { members, signers } = world.operandsOf(() => notary.set_fee({ fee: 1, votes }));
    assert.deepEqual([members, signers], [[{ collection: guardians, sought: ZEROS }], []]);
    assert.deepEqual(world.operandsOf(() => notary.shut_down()).signers, [admin.address]);
  });
});

test("it tells whether the clock was read", () => {
  inSetUp(({ world }) => {
    const { lab } = laboratory(world);
    assert.equal(world.operandsOf(() => lab.now()).readsClock, true);
    assert.equal(world.operandsOf(() => lab.add({ amount: 1n })).readsClock, false);
  });
});

test("an interface tells which functions verify a signature, and which deploy a contract", () => {
  inSetUp(({ world }) => {
    const namesOf = (contract: Participant, flag: "verifies" | "creates") =>
      portOf(world, "a test")
        .interfaceOf(contract)
        .functions.filter((it) => it[flag])
        .map(({ name }) => name)
        .sort();
    const { notary } = notaryOf(world);
    assert.deepEqual(namesOf(gateOf(world), "verifies"), ["verify"]);
    assert.deepEqual(
      ["attest", "tap", "deposit"].map((name) => namesOf(notary, "verifies").includes(name)),
      [true, true, false],
    );
    assert.deepEqual(namesOf(notary, "creates"), []);
    const codes = { first_code: world.uploadBlank({ start: 0 }), second_code: world.uploadBlank({ start: 2 }) };
    assert.deepEqual(namesOf(world.deploy("nursery", "nursery.wasm", codes), "creates"), ["adopt"]);
  });
});

test("only the last call is traced, in the state that it met, and all are rolled back", () => {
  inSetUp(({ world }) => {
    const maze = world.deploy("maze", "maze.wasm");
    const operands = world.operandsOf(() => {
      maze.narrow({ key: 77 });
      maze.store({ key: 4242n });
      maze.stored();
    });
    assert.deepEqual([partnersOf(77n, operands), partnersOf(555_444_333_222n, operands)], [[], [4242n]]);
    assert.equal(maze.code(), 1_000_003n);
  });
});

test("with no call, or no Wasm that takes probes, there are no operands", (t) => {
  const wasm = Buffer.from(built("test/contracts/gate.wasm"));
  wasm.write("\x06memoir", wasm.indexOf("\x06memory"));
  const { folder } = project(t, { "sealed.wasm": wasm });
  inSetUp(({ world }) => {
    const sealed = world.deploy("sealed", join(folder, "sealed.wasm"));
    const usd = world.asset("USD");
    for (const calls of [() => undefined, () => sealed.chain({ id: 7 }), () => usd.decimals()])
      assert.deepEqual(world.operandsOf(calls), NOTHING);
  });
});

test("it nests, and passes on any error but a refusal", () => {
  inSetUp(({ world }) => {
    const gate = gateOf(world);
    const ask = () => world.operandsOf(() => gate.chain({ id: 77 }));
    assert.throws(() => world.operandsOf(() => assert.fail("mine")), /mine/);
    assert.throws(() => world.operandsOf(() => Promise.resolve()), /world\.operandsOf/);
    assert.throws(() => world.operandsOf(7 as never), /world\.operandsOf/);
    assert.deepEqual(world.probe({ signers: [] }, ask), ask());
    assert.deepEqual(
      world.operandsOf(() => [ask(), world.operandsOf(() => undefined)]),
      ask(),
    );
  });
});

test("it works in handlers and invariants under any auth, and leaves the search as it was", () => {
  const body =
    (asks: boolean) =>
    ({ world, handler, invariant }: SuiteContext) => {
      const gate = gateOf(world);
      const { lab, users } = laboratory(world);
      const ask = () => {
        if (!asks) return world.now.ledger > 0;
        const operands = world.operandsOf(() => [
          lab.add({ amount: 1n }),
          gate.digest({ id: ZEROS, preimage: PREIMAGE }),
        ]);
        assert.deepEqual(partnersOf(ZEROS, operands), [DIGEST]);
        return true;
      };
      ask();
      handler("returns", {
        actors: users,
        args: () => fc.record({ n: fc.nat(2000) }),
        call: (_, args) => [ask(), gate.returns(args), ask()],
      });
      invariant("asks", ask);
    };
  for (const overrides of [{}, { guide: false }, { auth: "real" }] as const) {
    const [asked, plain] = [true, false].map((asks) => {
      const { status, handlers, coverage, traces, steps } = fuzz(body(asks), { cases: 12, ...overrides });
      return { status, handlers, coverage, traces, steps };
    });
    assert.deepEqual(asked, plain);
    assert.equal(asked.status, "held");
  }
});
