import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, encode, type SuiteContext } from "../../../engine/index.js";
import { policyBypass, type PolicyBypassOptions } from "../../../engine/packs/index.js";
import { build, fuzz, laboratory, story } from "../../support/in-process.js";
import { external, smartWallet } from "../../support/wallet.js";

type Arrange = (
  wallet: ReturnType<typeof smartWallet>,
  context: SuiteContext,
) => Partial<PolicyBypassOptions> | undefined;

const CAP = { amount: 100n, ledgers: 1000 };

/** An agent that is meant to spend 100 in 1,000 ledgers, with a rule that says so. */
const wallet = (arrange: Arrange) => (context: SuiteContext) => {
  context.configure({ auth: "real" });
  const made = smartWallet(context.world);
  made.addRule("session", [made.limit("limit", CAP.amount, CAP.ledgers)]);
  const { account, owner, agent, token } = made;
  policyBypass(context, {
    account,
    owner,
    agents: agent,
    token,
    caps: CAP,
    rotation: false,
    ...arrange(made, context),
  });
};

function laxPolicy({ world }: SuiteContext) {
  const policy = world.deploy("lax", "lax_policy.wasm");
  return [policy, encode(policy, "u32", 0)] as const;
}

function only(invariant: string, arrange: Arrange, cases = 40, guide = true) {
  const [finding, ...others] = fuzz(wallet(arrange), { only: [invariant], cases, guide }).findings;
  assert.deepEqual(others, []);
  return { steps: story(finding), message: finding.violation.message };
}

test("an account that enforces what was intended holds on all four invariants", () => {
  const { status, invariants } = fuzz(wallet(() => undefined));
  assert.deepEqual(
    [status, ...invariants.map(({ name }) => name)],
    ["held", "rolling_cap", "allowlist_only", "revoked_never_auths", "pinned_wasm"],
  );
});

test("rolling_cap finds a window that is one ledger short", () => {
  const { steps, message } = only("rolling_cap", () => ({ caps: { ...CAP, ledgers: 1001 } }));
  assert.deepEqual(steps, [
    "wallet.agent transfer(to: outsider, amount: 1n)",
    "+1000 wallet.agent transfer(to: outsider, amount: 100n)",
  ]);
  assert.equal(message, "0.0000101 USDC left wallet within 1,001 ledgers, and the cap is 0.00001 USDC");
});

test("rolling_cap finds an older rule that has no limit", () => {
  const { steps } = only("rolling_cap", ({ addRule, account, agent }) => {
    addRule("forgotten", []);
    return { agents: account.via(agent, { rule: "session" }) };
  });
  assert.deepEqual(steps, ["wallet.agent.session transfer_under_rule(rule: 2, unsigned: false, amount: 101n)"]);
});

test("rolling_cap counts what an approved spender takes", () => {
  const { steps } = only("rolling_cap", ({ token, wallet }, { world, handler }) => {
    const [spender] = world.actors("spender");
    token.fund(spender, 0n).approve({ from: wallet, spender, amount: 1000n, expiration_ledger: 100_000 });
    handler("pull", {
      actors: spender,
      call: () => token.transfer_from({ spender, from: wallet, to: spender, amount: 101n }),
    });
    return undefined;
  });
  assert.deepEqual(steps, ["spender pull()"]);
});

test("an agent that may approve gets past the cap through transfer_from", () => {
  const run = fuzz(
    wallet(({ addRule }, context) => void addRule("open", [laxPolicy(context)])),
    { only: ["pinned_wasm"] },
  );
  for (const name of ["approve", "transfer_from"])
    assert.ok(run.handlers.find((it) => it.name === name)?.outcomes.success, name);
});

test("what the owner spends counts against no cap", () => {
  const run = fuzz(
    wallet(({ account, owner, shop, pay }, { world, handler }) => {
      handler("relayed", {
        actors: shop,
        call: () =>
          world.submit(
            world.sign({ signers: [account.via(owner)] }, () => pay(200n)),
            () => pay(200n),
          ),
      });
      handler("owner pays", { actors: account.via(owner), call: () => pay(200n) });
      return undefined;
    }),
  );
  assert.equal(run.status, "held");
});

test("allowlist_only finds a recipient and a contract that are not on the list", () => {
  assert.deepEqual(
    only("allowlist_only", ({ shop }) => ({ allow: { recipients: [shop] } })),
    {
      steps: ["wallet.agent transfer_to_outsider(amount: 1n)"],
      message: "wallet.agent paid outsider, who is not on the allowlist",
    },
  );
  const { message } = only("allowlist_only", ({ addRule }) => void addRule("anything", [], undefined, null));
  assert.match(message, /^wallet\.agent\S* called (\w+)\.\w+, and \1 is not on the allowlist$/);
});

test("revoked_never_auths finds a policy that asks for no signer, and a rule that revoking missed", () => {
  // No coverage leads to this one, and few of so short a guided run's cases are drawn afresh.
  const lax = only(
    "revoked_never_auths",
    ({ addRule }, context) => void addRule("open", [laxPolicy(context)]),
    40,
    false,
  );
  assert.deepEqual(lax, {
    steps: ["wallet.owner revoke(key: agent)", "wallet.agent transfer_under_rule(rule: 2, unsigned: true, amount: 1n)"],
    message: "agent was revoked, and wallet still authorised its USDC.transfer with no signature at all",
  });
  const missed = only("revoked_never_auths", ({ addRule, wallet }) => {
    addRule("second", []);
    return { revoke: () => wallet.remove_context_rule({ context_rule_id: 1 }) };
  });
  assert.deepEqual(missed.steps, [
    "wallet.owner revoke(key: agent)",
    "wallet.agent transfer(to: outsider, amount: 1n)",
  ]);
});

test("pinned_wasm finds a policy that anyone can upgrade, and code that is not the audited one", () => {
  const upgraded = only("pinned_wasm", ({ addRule }, context) => void addRule("open", [laxPolicy(context)]));
  assert.match(
    upgraded.steps.join("\n"),
    /^wallet.agent call_other\(contract: lax, function: "upgrade", args: \{code: 0x\w{64}\}\)$/,
  );
  assert.match(upgraded.message, /^lax runs the Wasm \w{64}, and was pinned to \w{64}$/);
  const audited = only("pinned_wasm", ({ verifier }) => ({ pins: [[verifier, "AB".repeat(32)]] }), 1);
  assert.deepEqual(audited.steps, []);
});

test("rolling_cap finds a short window on a rule that expires before the intended one ends", () => {
  const { steps } = only("rolling_cap", ({ wallet }) => {
    wallet.update_context_rule_valid_until({ context_rule_id: 1, valid_until: 4000 });
    return { caps: { ...CAP, ledgers: 10_000 } };
  });
  assert.equal(steps.length, 2);
});

test("agents who share a rule sign together", () => {
  const { steps } = only("rolling_cap", ({ addRule, agent, verifier }, { world }) => {
    const [second] = world.actors("second");
    addRule(
      "both",
      [],
      [agent, second].map(({ publicKey }) => external(verifier, publicKey)),
    );
    return { agents: [agent, second], owner: undefined };
  });
  assert.match(steps.join("\n"), /^wallet.agent.second transfer.*101n\)$/);
});

test("a rule on another token, or for deploying, is found without being named", () => {
  const onEuros: Arrange = ({ addRule, wallet }, { world }) =>
    void addRule("euros", [], undefined, world.asset("EURC").fund(wallet, 5n));
  assert.match(only("allowlist_only", onEuros).message, /called EURC.\w+, and EURC is not on the allowlist/);
  const revoked = only("revoked_never_auths", ({ addRule, verifier }, { world }) => {
    const [former] = world.actors("former");
    addRule("euros", [], [external(verifier, former.publicKey)], world.asset("EURC"));
    return { revoked: [former] };
  });
  assert.match(revoked.message, /^former was revoked, and wallet still authorised its EURC/);
  const deploying = only(
    "allowlist_only",
    ({ wallet, verifier, agent }) => {
      const context_type = { tag: "CreateContract", values: [Buffer.alloc(32)] };
      wallet.add_context_rule({
        name: "factory",
        context_type,
        signers: [external(verifier, agent.publicKey)],
        policies: [],
      });
      return undefined;
    },
    1,
  );
  assert.match(deploying.message, /rule "factory" lets an agent deploy/);
});

test("cases that are far shorter than the window are inconclusive", () => {
  const run = fuzz(
    wallet((_, { configure }) => {
      configure({ advance: advance.fixed(1) });
      return undefined;
    }),
    { only: ["rolling_cap"], cases: 10 },
  );
  assert.equal(run.status, "inconclusive");
});

test("a cap that no case came near is inconclusive", () => {
  const { status, doubts } = fuzz(
    wallet(() => ({
      caps: [
        { amount: 100n, ledgers: 1 },
        { amount: 9000n, ledgers: 1000 },
      ],
    })),
  );
  assert.equal(status, "inconclusive");
  assert.match(doubts[0].message, /"rolling_cap" was never put to the test: no case spent enough/);
});

test("the pack says what it expected", () => {
  const refuses = (arrange: Arrange, message: RegExp) => assert.throws(() => build(wallet(arrange)), message);
  assert.throws(
    () =>
      build(
        wallet(() => undefined),
        { auth: "strict" },
      ),
    /needs real auth, and this run has strict. Leave out --auth strict/,
  );
  refuses((_, { configure }) => {
    configure({ auth: "mock" });
    return undefined;
  }, /needs real auth, and this run has mock/);
  refuses(
    (_, { world }) => ({ account: laboratory(world).lab }),
    /policyBypass expected an OpenZeppelin smart account.*__check_auth/,
  );
  refuses(
    ({ shop }) => ({ account: shop }),
    /policyBypass expected an OpenZeppelin smart account.*no contract at shop/,
  );
  refuses(
    ({ verifier }) => ({ token: verifier }),
    /expected a SEP-41 token, and verifier has no balance with 1 argument/,
  );
  refuses(() => ({ caps: { amount: 10_000n, ledgers: 1 } }), /no spending could pass a cap/);
  refuses(({ owner }) => ({ agents: owner }), /both an agent and the owner/);
  refuses(
    ({ addRule, shop, verifier }) => void addRule("old", [], [external(verifier, shop.publicKey)]),
    /rule 2 .* would go untried/,
  );
  refuses(({ shop }) => ({ agents: shop }), /shop is on none of the rules of wallet/);
  refuses(
    ({ addRule }, context) => (addRule("open", [laxPolicy(context)]), { rotation: true }),
    /cannot tell what to install lax with/,
  );
});
