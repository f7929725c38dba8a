// The templates on a chain that is not Soroban: hex addresses, camel case, one sender, and no view of comparisons.
import assert from "node:assert/strict";
import { test } from "node:test";
import { intents } from "../../../engine/packs/intents/intents.js";
import type { IntentsOptions } from "../../../engine/packs/intents/options.js";
import type { RecoveredBridge } from "../../../engine/packs/intents/suite/notes.js";
import {
  ADDRESS,
  BYTES32,
  fuzzInMemory,
  type MemoryContract,
  tokenCode,
  UINT,
  UINT64,
} from "../../support/memory-chain/index.js";

type Flaw = "fillReplay" | "replayByAnother" | "wrongChain" | "lateFill" | "earlyRefund" | "ownerFills";

const TERMS = { orderId: BYTES32, token: ADDRESS, amount: UINT, recipient: ADDRESS, fillDeadline: UINT64 };

function bridgeCode(flaw?: Flaw): MemoryContract {
  return {
    construct: {
      run(env) {
        env.set("owner", env.sender);
        env.set("chainId", 77n);
      },
    },
    functions: {
      openOrder: {
        inputs: { ...TERMS, destinationChainId: UINT64 },
        run(env, { orderId, token, amount, fillDeadline }) {
          env.require(!env.get(["opened", orderId]), "AlreadyOpened");
          env.require(env.now.timestamp <= fillDeadline, "Expired");
          env.call(token, "transferFrom", { from: env.sender, to: env.self, value: amount });
          env.set(["opened", orderId], true);
          env.set(["escrows", orderId], new Map(Object.entries({ payer: env.sender, token, amount, fillDeadline })));
        },
      },
      fillOrder: {
        inputs: { ...TERMS, originChainId: UINT64, destinationChainId: UINT64 },
        run(env, { orderId, token, amount, recipient, fillDeadline, originChainId, destinationChainId }) {
          const key = ["filled", orderId, flaw === "replayByAnother" && env.sender] as const;
          env.require(flaw !== "ownerFills" || env.sender === env.get("owner"), "NotOwner");
          env.require(originChainId !== env.get("chainId"), "WrongOrigin");
          env.require(flaw === "wrongChain" || destinationChainId === env.get("chainId"), "WrongChain");
          env.require(flaw === "lateFill" || env.now.timestamp <= fillDeadline, "Expired");
          env.require(flaw === "fillReplay" || !env.get(key), "AlreadyFilled");
          env.set(key, true);
          env.call(token, "transferFrom", { from: env.sender, to: recipient, value: amount });
        },
      },
      // No word of its name says that it refunds, and anyone may call it.
      windDown: {
        inputs: { orderId: BYTES32 },
        run(env, { orderId }) {
          const escrow = env.get(["escrows", orderId]);
          env.require(escrow, "UnknownOrder");
          env.require(flaw === "earlyRefund" || env.now.timestamp > escrow.get("fillDeadline"), "TooEarly");
          env.set(["escrows", orderId], undefined);
          env.call(escrow.get("token"), "transfer", { to: escrow.get("payer"), value: escrow.get("amount") });
        },
      },
    },
  };
}

function examine(flaw?: Flaw, code = bridgeCode(flaw), options: Partial<IntentsOptions> = {}) {
  const result = fuzzInMemory((context) => {
    const { world } = context;
    const [owner, ...actors] = world.actors("owner", "alice", "bob", "carol", "dave");
    const token = world.deploy("token", tokenCode(), {}, owner);
    const contract = world.deploy("bridge", code, {}, owner);
    for (const to of [owner, ...actors]) token.mint({ to, value: 10n ** 15n }, owner);
    // The pack must give the others their allowances, though the owner could already make every call.
    token.approve({ spender: contract, value: 10n ** 15n }, owner);
    intents(context, { contract, actors, admins: owner, tokens: token, ...options });
  });
  const sourcesOf = (all: typeof result.findings) => all.map(({ violation }) => violation.source);
  return { ...result, violated: sourcesOf(result.findings), warned: sourcesOf(result.warnings) };
}

test("a correct bridge holds, with each function classed by what it does", () => {
  const { status, warned, notes, invariants } = examine();
  assert.deepEqual([status, warned], ["held", []]);
  assert.deepEqual(
    (notes[0].data as RecoveredBridge).functions.map(({ name, stage }) => `${name} ${stage}`),
    ["openOrder deposit", "windDown refund", "fillOrder fill"],
  );
  assert.deepEqual(
    invariants.filter((it) => it.status === "held").map(({ name }) => name),
    [
      "openOrder.deposit_replay",
      "openOrder.deposit_expired",
      "windDown.early_refund",
      "windDown.refund_replay",
      "fillOrder.fill_replay",
      "fillOrder.fill_wrong_chain",
      "fillOrder.fill_expired",
      "gated_fill",
    ],
  );
});

const CAUGHT_AS: [Flaw, string][] = [
  ["fillReplay", "fillOrder.fill_replay"],
  ["replayByAnother", "fillOrder.fill_replay"],
  ["wrongChain", "fillOrder.fill_wrong_chain"],
  ["lateFill", "fillOrder.fill_expired"],
  ["earlyRefund", "windDown.early_refund"],
];

for (const [flaw, invariant] of CAUGHT_AS) {
  test(`${flaw} is caught as ${invariant}`, () => {
    const { violated, warned } = examine(flaw);
    assert.deepEqual([violated, warned], [[invariant], []]);
  });
}

test("a fill that only the owner can send is sent by the owner, and is a warning", () => {
  const { status, warned, invariants } = examine("ownerFills");
  const replay = invariants.find(({ name }) => name === "fillOrder.fill_replay");
  assert.deepEqual([status, warned, replay?.status], ["held", ["gated_fill"], "held"]);
});

type Guard = (env: any, args: any) => unknown;

/** A bridge that is only a fill, with these further parameters and this one guard besides that on replays. */
function fillWith(inputs: object, guard: Guard, options?: Partial<IntentsOptions>) {
  const run = (env: any, args: any) => {
    guard(env, args);
    env.require(!env.get(["filled", args.orderId]), "Done");
    env.set(["filled", args.orderId], true);
    env.call(args.token, "transferFrom", { from: env.sender, to: args.recipient, value: args.amount });
  };
  const order = { orderId: BYTES32, token: ADDRESS, amount: UINT, recipient: ADDRESS };
  const functions = { fillOrder: { inputs: { ...order, ...inputs }, run } };
  const { status, doubts } = examine(undefined, { ...bridgeCode(), functions }, options);
  return [status, ...doubts.map(({ message }) => message)].join("\n");
}

test("a guard is not skipped for want of a field that may be in bytes which the contract reads", () => {
  const inputs = { originChainId: UINT64, extra: { kind: "bytes" } };
  // A version, a destination and a deadline, of which it checks only the first.
  const unpack: Guard = (env, { extra }) => env.require(extra.length === 17 && extra[0] === 1, "Malformed");
  const given = { arguments: { fillOrder: { extra: Buffer.alloc(17, 1) } } };
  assert.match(
    fillWith(inputs, unpack, given),
    /^inconclusive\n.*fill_wrong_chain.*destination chain may be in extra.*\n.*fill_expired.*deadline may be in extra/,
  );
  assert.equal(fillWith(inputs, unpack, { ...given, fields: { extra: "other" } }), "held");
  assert.equal(
    fillWith(inputs, () => undefined, given),
    "held",
    "a memo",
  );
  const password: Guard = (env, { extra }) => env.require(Buffer.alloc(17, 1).equals(extra), "Wrong");
  assert.equal(fillWith(inputs, password, given), "held", "a password");
});

test("a chain that names no side, and that the contract does not check, leaves its guard in doubt", () => {
  const inputs = { originChainId: UINT64, chainId: UINT64 };
  assert.match(
    fillWith(inputs, () => undefined),
    /^inconclusive\n.*fill_wrong_chain.*chainId does not say which side/,
  );
  assert.match(
    fillWith(inputs, () => undefined, { fields: { chainId: "destination chain" } }),
    /^violated/,
  );
  assert.equal(
    fillWith(inputs, (env, { chainId }) => env.require(chainId === env.get("chainId"), "Elsewhere")),
    "held",
  );
});
