import { type Actor, addressOf, amount, assert, fc, suite, type SuiteContext } from "squall-fuzz";
import type { Token, TokenConstructor } from "./token.contract.js";

const MOST = 1_000_000_0000000n;

function tokenSuite(wasm: string): (context: SuiteContext) => void {
  return ({ world, handler, invariant, watch }) => {
    const [admin] = world.actors("admin");
    const users = world.actors("alice", "bob", "carol");
    const token = world.deploy<Token, TokenConstructor>("token", wasm, { admin });
    const issued = world.ghost(0n, "issued");
    const anyone = fc.constantFrom(...users);

    handler("mint", {
      actors: admin,
      args: () => fc.record({ to: anyone, amount: amount(1n, MOST) }),
      call: (_, args) => {
        token.mint(args);
        issued.value += args.amount;
      },
    });

    handler("burn", {
      actors: users,
      args: (actor) => fc.record({ amount: amount(1n, token.balance({ id: actor })) }),
      call: (actor, args) => {
        token.burn({ from: actor, ...args });
        issued.value -= args.amount;
      },
    });

    handler("transfer", {
      actors: users,
      args: (actor) => fc.record({ to: anyone, amount: amount(1n, token.balance({ id: actor })) }),
      call: (actor, args) => token.transfer({ from: actor, ...args }),
    });

    handler("approve", {
      actors: users,
      args: () => fc.record({ spender: anyone, amount: amount(1n, MOST) }),
      call: (actor, args) => token.approve({ from: actor, ...args }),
    });

    const spendable = (from: Actor, spender: Actor): bigint => {
      const balance = token.balance({ id: from });
      const allowance = token.allowance({ from, spender });
      return balance < allowance ? balance : allowance;
    };
    const owners = (spender: Actor): Actor[] => users.filter((from) => spendable(from, spender) > 0n);

    handler("transfer_from", {
      actors: users,
      weight: 2,
      when: (actor) => owners(actor).length > 0,
      args: (actor) =>
        fc
          .constantFrom(...owners(actor))
          .chain((from) =>
            fc.record({ from: fc.constant(from), to: anyone, amount: amount(1n, spendable(from, actor)) }),
          ),
      call: (actor, args) => token.transfer_from({ spender: actor, ...args }),
    });

    handler("stranger_mints", {
      actors: users,
      weight: 0.2,
      expect: "unauthorized",
      call: (actor) => token.mint({ to: actor, amount: 1n }),
    });

    const held = (): bigint => users.reduce((sum, id) => sum + token.balance({ id }), 0n);

    invariant("balances sum to the supply", () => held() === token.supply());
    invariant("only mint and burn change the supply", () => {
      assert.equal(token.supply(), issued.value);
    });
    invariant("whoever acts signs for it", ({ step }) => {
      if (step?.outcome.kind !== "success") return;
      assert(step.auth.some(({ signer }) => signer === addressOf(step.actor)));
    });
    invariant("an allowance is what was approved, less what was spent", ({ step, before }) => {
      if (step?.outcome.kind !== "success") return;
      const { from, spender, amount } = step.args as { from: Actor; spender: Actor; amount: bigint };
      if (step.handler === "approve") assert.equal(token.allowance({ from: step.actor, spender }), amount);
      const allowed = (): bigint => token.allowance({ from, spender: step.actor });
      if (step.handler === "transfer_from") assert.equal(allowed(), before(allowed) - amount);
    });
    watch("held", held);
  };
}

suite("token", tokenSuite("./token.wasm"));
suite("token-fixed", tokenSuite("./token_fixed.wasm"));
