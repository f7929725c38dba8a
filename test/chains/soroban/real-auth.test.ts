import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { authorizeEntry, Keypair, Networks, xdr } from "@stellar/stellar-sdk";
import { type Address, attempt, encode, entryToXdr, type SuiteContext } from "../../../engine/index.js";
import { build, fuzz, inSetUp, laboratory, refusalOf } from "../../support/in-process.js";
import { delegated, external, smartWallet } from "../../support/wallet.js";

/** `as` makes calls under real auth, and rolls them back. */
function underReal<T>(body: (context: SuiteContext & { as: <R>(signers: Address[], calls: () => R) => R }) => T): T {
  return inSetUp((context) => {
    context.configure({ auth: "real" });
    return body({ ...context, as: (signers, calls) => context.world.probe({ signers }, calls) });
  });
}

const keypairOf = (name: string) =>
  Keypair.fromRawEd25519Seed(createHash("sha256").update(`squall actor ${name}`).digest());

for (const credentials of ["address", "address_v2"] as const) {
  test(`${credentials} entries are byte for byte those of authorizeEntry, and the host takes them`, async () => {
    const signed = underReal(({ world }) => {
      const { lab, alice, bob } = laboratory(world);
      const asset = world.asset("USDC").fund(alice, 10n);
      const calls = [
        () => lab.pay({ asset, from: alice, amount: 3n }),
        () => lab.add_together({ first: alice, second: bob }),
      ];
      return calls.flatMap((call) => {
        const entries = world.sign({ signers: [alice, bob], credentials }, call);
        world.submit(entries, call);
        return entries.map((entry) => ({ entry, name: entry.address === alice.address ? "alice" : "bob" }));
      });
    });
    assert.deepEqual(
      signed.map(({ name }) => name),
      ["alice", "alice", "bob"],
    );
    const subCalls = [];
    for (const { entry, name } of signed) {
      const blank = { ...entry, expiration: 0, signature: xdr.ScVal.scvVoid().toXdr() };
      const unsigned = xdr.SorobanAuthorizationEntry.fromXdr(entryToXdr(blank));
      const theirs = await authorizeEntry(unsigned, keypairOf(name), entry.expiration, Networks.TESTNET);
      assert.equal(
        theirs.credentials.type,
        credentials === "address" ? "sorobanCredentialsAddress" : "sorobanCredentialsAddressV2",
      );
      assert.deepEqual(entryToXdr(entry), Buffer.from(theirs.toXdr()));
      subCalls.push(theirs.rootInvocation.subInvocations.length);
    }
    assert.deepEqual(subCalls, [1, 0, 0]);
  });
}

test("the host refuses a wrong key, a reused nonce, and an expired, altered or missing entry", () => {
  underReal(({ world }) => {
    const { lab, admin, alice } = laboratory(world);
    const add = (amount: bigint) => () => lab.admin_add({ amount });
    const refusal = (entries: Parameters<typeof world.submit>[0], call = add(1n)) => {
      const { kind, message } = refusalOf(() => world.submit(entries, call));
      assert.equal(kind, "unauthorized");
      return message;
    };
    const [entry] = world.sign({ signers: [admin], expiration: world.now.ledger + 5 }, add(1n));
    const [byAlice] = world.sign({ signers: [alice, admin], credentials: "address" }, () =>
      lab.add_together({ first: alice, second: admin }),
    );
    assert.equal(lab.total(), 0n);

    assert.match(
      refusal([{ ...entry, signature: byAlice.signature }]),
      /was not authorised: failed ED25519 verification/,
    );
    assert.match(refusal([{ ...entry, nonce: entry.nonce + 1n }]), /failed ED25519 verification/);
    assert.match(refusal([entry], add(2n)), /needs the signature of admin/);
    assert.match(refusal([]), /needs the signature of admin/);
    assert.match(
      world.probe({ signers: [], after: 6 }, () => refusal([entry])),
      /signature has expired/,
    );
    world.advance(5);
    assert.equal(world.submit([entryToXdr(entry).toString("base64")], add(1n)), 1n);
    assert.match(refusal([entry]), /nonce already exists/);
    assert.throws(() => world.submit(["AAAA"], add(1n)), /entry 0 is not a SorobanAuthorizationEntry/);
  });
});

test("each signing has nonces of its own, even for the same call", () => {
  underReal(({ world }) => {
    const { lab, admin } = laboratory(world);
    const signers = [admin];
    const add = () => lab.admin_add({ amount: 1n });
    const entries = [...world.sign({ signers }, add), ...world.sign({ signers }, () => [add(), add()])];
    assert.deepEqual(
      entries.map((entry) => world.submit([entry], add)),
      [1n, 2n, 3n],
    );
  });
});

test("one suite gives the same outcomes under strict and real auth, and only real auth has entries", () => {
  const body = ({ world, handler, invariant }: SuiteContext) => {
    const { lab, admin, alice, bob } = laboratory(world);
    const relay = world.deploy("relay", "relay.wasm");
    const asset = world.asset("USDC").fund([alice, bob], 10n);
    const actors = [admin, alice, bob];
    const inner = { target: lab, function: "admin_add", args: [encode(lab, "i128", 1n)] };
    handler("pay", { actors: [alice, bob], call: (from) => lab.pay({ asset, from, amount: 4n }) });
    handler("together", { actors, signers: () => [bob], call: () => lab.add_together({ first: alice, second: bob }) });
    handler("twice", { actors, call: () => [lab.admin_add({ amount: 1n }), lab.admin_add({ amount: 1n })] });
    handler("forward", { actors, call: () => relay.forward(inner) });
    handler("survive", { actors, call: () => relay.survive(inner) });
    handler("trap", { actors, call: () => lab.admin_trap() });
    invariant("no nonce shows", ({ step }) => step?.storage.every(({ kind }) => kind !== "temporary") ?? true);
    invariant("small", () => lab.total() + BigInt(relay.survived()) < 6n);
  };
  const strict = fuzz(body, { auth: "strict" });
  const real = fuzz(body, { auth: "real" });
  assert.deepEqual(real.handlers, strict.handlers);
  assert.deepEqual(real.invariants, strict.invariants);
  assert.deepEqual(real.findings.map(({ violation }) => violation.source).sort(), ["small", "trap"]);
  assert.ok(
    real.handlers.every(({ name, outcomes }) => outcomes.unauthorized > 0 || name === "pay" || name === "survive"),
  );
  const entriesOfTrap = (run: typeof real) =>
    run.findings.find(({ violation }) => violation.kind === "panic")?.log.steps[0].calls[0].xdr.auth;
  assert.deepEqual([entriesOfTrap(strict), entriesOfTrap(real)?.length], [undefined, 1]);
});

test("an account with a threshold needs enough weight from its own signers", () => {
  underReal(({ world, as }) => {
    const [a, b, c, stranger] = world.actors("a", "b", "c", "stranger");
    const treasury = world.multisig("treasury", { signers: [[a, 2], b, c], threshold: 3 });
    const lab = world.deploy("lab", "lab.wasm", { admin: treasury });
    const outcome = (signer: Address) => as([signer], () => attempt(() => lab.admin_add({ amount: 1n }))).error;
    for (const enough of [treasury, treasury.via([a, b]), treasury.via([c, a])])
      assert.equal(outcome(enough), undefined);
    assert.match(outcome(treasury.via([b, c]))?.message ?? "", /weight is lower than threshold/);
    const { kind, code, message } = outcome(treasury.via([a, stranger])) ?? {};
    // The host's code for this must not be read as one of the lab's.
    assert.deepEqual(
      [kind, code, message],
      ["unauthorized", undefined, "lab.admin_add was not authorised: signer does not belong to account"],
    );
  });
});

test("a custom account signs through its function, may delegate, and refuses by name", () => {
  underReal(({ world, as }) => {
    const [holder, guardian] = world.actors("holder", "guardian");
    const contract = world.deploy("keyed", "key_account.wasm", { key: holder.publicKey, guardian });
    const token = world.asset("USDC").fund(contract, 5n).fund(holder, 0n);
    const seen: string[] = [];
    const signingWith = (key: typeof holder, name?: string) =>
      world.account(contract, {
        name,
        sign: ({ payload, contexts }) => {
          seen.push(contexts[0].function);
          return { tag: "Key", values: [key.sign(payload)] };
        },
      });
    const guarded = world.account(contract, {
      name: "guarded",
      sign: ({ payload, delegate }) => {
        delegate(guardian, [encode(contract, "Bytes", payload)]);
        return { tag: "Guardian" };
      },
    });
    const pay = (amount: bigint) => () => token.transfer({ from: contract, to: holder, amount });
    assert.throws(() => as([contract], pay(1n)), /keyed must sign, and Squall has no key for it/);
    const account = signingWith(holder);
    const forged = signingWith(guardian, "forged");
    for (const signer of [account, contract, guarded]) as([signer], pay(1n));
    assert.deepEqual(seen, ["transfer", "transfer"]);
    assert.equal(refusalOf(() => as([forged], pay(1n))).kind, "unauthorized");
    const {
      kind,
      name,
      contract: origin,
    } = refusalOf(() => as([account], () => token.burn({ from: contract, amount: 1n })));
    assert.deepEqual([kind, name, origin], ["unauthorized", "NoBurning", "keyed"]);
    // The signature is checked before the balance, as on the network.
    assert.deepEqual(
      [forged, account].map((signer) => refusalOf(() => as([signer], pay(6n))).kind),
      ["unauthorized", "contract_error"],
    );
  });
});

test("an OpenZeppelin account runs its policies, whose refusals come by name", () => {
  underReal(({ world, as }) => {
    const { account, agent, owner, shop, limit, addRule, pay, token, wallet } = smartWallet(world);
    const rule = addRule("session", [limit("limit", 100n, 1728)]);
    for (const session of [account.via(agent), account.via(agent, { rule }), account.via(agent, { rule: "session" })]) {
      as([session], () => {
        pay(49n);
        pay(49n);
        assert.deepEqual(
          refusalOf(() => pay(49n)),
          {
            kind: "unauthorized",
            contract: "limit",
            function: "enforce",
            code: 3221,
            name: "SpendingLimitExceeded",
            message: "limit.enforce refused with SpendingLimitExceeded (#3221)",
          },
        );
        world.probe({ signers: [session], after: 1728 }, () => [49n, 49n].map(pay));
      });
    }
    const nameOfRefusal = (signer: Address, call: () => unknown) => refusalOf(() => as([signer], call)).name;
    // More than it holds: the policy speaks before the token does.
    assert.equal(
      nameOfRefusal(account.via(agent), () => pay(20_000n)),
      "SpendingLimitExceeded",
    );
    assert.equal(
      nameOfRefusal(account.via(owner), () => pay(20_000n)),
      "BalanceError",
    );
    assert.equal(
      nameOfRefusal(account.via(shop, { rule }), () => pay(1n)),
      "UnauthorizedSigner",
    );
    assert.equal(
      nameOfRefusal(account.via(agent), () => wallet.remove_context_rule({ context_rule_id: rule })),
      "UnvalidatedContext",
    );
    as([account.via(owner)], () => {
      pay(5000n);
      wallet.remove_context_rule({ context_rule_id: rule });
      assert.equal(token.balance({ id: shop }), 5000n);
    });
  });
});

test("an OpenZeppelin rule may need a passkey, an Ed25519 key and a delegated multisig together", () => {
  underReal(({ world, as }) => {
    const { account, agent, shop, addRule, verifier, token, wallet } = smartWallet(world);
    const [phone, a, b] = world.actors("phone", "a", "b");
    const board = world.multisig("board", { signers: [a, b], threshold: 2 });
    const passkeys = world.deploy("passkeys", "passkey_verifier.wasm");
    const key = Buffer.concat([phone.passkey, Buffer.from("credential id")]);
    const rule = addRule(
      "all",
      [],
      [external(passkeys, key), external(verifier, agent.publicKey), delegated(board)],
      null,
    );
    const lab = world.deploy("lab", "lab.wasm", { admin: shop });
    const nested = () => lab.pay({ asset: token, from: wallet, amount: 1n });
    const signers = [account.via([phone, agent, board])];
    as(signers, nested);
    assert.deepEqual(world.sign({ signers, nonce: 1n }, nested), world.sign({ signers, nonce: 1n }, nested));
    assert.equal(refusalOf(() => as([account.via([agent, board], { rule })], nested)).name, "UnvalidatedContext");
    assert.match(
      refusalOf(() => as([account.via([phone, agent, board.via(a)])], nested)).message,
      /lower than threshold/,
    );
  });
});

test("world.account says what it expected of another kind of contract", () => {
  assert.throws(
    () => build(({ world }) => world.account(laboratory(world).lab)),
    /expected a custom account, which exports __check_auth/,
  );
  assert.throws(
    () =>
      build(({ world }) => {
        const [holder] = world.actors("holder");
        world.account(world.deploy("keyed", "key_account.wasm", { key: holder.publicKey, guardian: holder }));
      }),
    /expected an OpenZeppelin smart account, but the __check_auth of keyed takes Proof/,
  );
});

test("a suite with an account whose keys decide gets real auth, unless it or the run says otherwise", () => {
  const paying = (auth?: "strict") => (context: SuiteContext) => {
    const { world, handler, configure } = context;
    const [alice, bob] = world.actors("alice", "bob");
    const treasury = world.multisig("treasury", { signers: [alice, bob], threshold: 2 });
    const usdc = world.asset("USDC").fund(treasury, 1000n).fund(bob, 0n);
    configure({ auth, steps: 1 });
    handler("pay", {
      actors: treasury.via(bob),
      expect: "unauthorized",
      call: (from) => usdc.transfer({ from, to: bob, amount: 1n }),
    });
  };
  const statuses = [fuzz(paying()), fuzz(paying("strict")), fuzz(paying(), { auth: "strict" })].map((it) => it.status);
  assert.deepEqual(statuses, ["held", "violated", "violated"]);
  const authAfter = (setUp: (context: SuiteContext) => unknown) => build(setUp).provenance.settings.auth;
  assert.equal(
    authAfter(({ world }) => laboratory(world)),
    "strict",
  );
  assert.equal(
    authAfter(({ world }) => smartWallet(world)),
    "real",
  );
});
