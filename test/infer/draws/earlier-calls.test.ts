// Arguments that come from the calls of set-up and of the case's earlier steps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptedRandom } from "../../../engine/core/guide/script.js";
import { attempt, spell } from "../../../engine/core/index.js";
import { randomFrom } from "../../../engine/core/values/random.js";
import { liveArguments } from "../../../engine/infer/values/index.js";
import { ADDRESS, bytes, FLAG, I128, list, record, TEXT, U32, U64 } from "../../support/forms.js";
import { story } from "../../support/in-process.js";
import { fuzzInMemory } from "../../support/memory-chain/index.js";
import { sha256 } from "../../support/memory-chain/values.js";
import { accepting, assertShares, READ, staged } from "./support.js";

const WRITE = () => ({ access: "write", signers: undefined, calls: [] }) as const as any;

test("a struct of another type is filled from an earlier call, field by field and at any depth", () => {
  const member = record({ key: bytes(4), weight: U64 });
  const members = [1, 2].map((at) => ({ key: Buffer.of(at, 9, 9, 9), weight: BigInt(at * 37) }));
  const committee = { members, quorum: 61n, salt: "pepper" };
  const { draw } = staged({
    inputs: { votes: record({ members: list(record({ member, agrees: FLAG })), quorum: U64, salt: TEXT }) },
    functions: { appoint: accepting({ committees: list(record({ members: list(member), quorum: U64, salt: TEXT })) }) },
    setUp: ({ other }) => other.appoint({ committees: [committee] }),
  });
  const isTheCommittee = ({ votes }: any) =>
    spell({ ...votes, members: votes.members.map((it: any) => it.member) }) === spell(committee);
  assertShares(draw(), [["the committee", isTheCommittee, 35, 65]]);
});

test("an id that a call returned goes with that call's arguments", () => {
  const { draw } = staged({
    inputs: { ticket_id: U64, label: TEXT },
    functions: { issue: accepting({ label: TEXT }, 777_001n) },
    setUp: ({ contract }) => contract.issue({ label: "matinee" }),
  });
  assertShares(draw(), [["both", (it) => it.ticket_id === 777_001n && it.label === "matinee", 35, 65]]);
});

test("an accepted call comes again as the actor's own, with its deadline renewed and a part changed", () => {
  const { draw, stage, alice, world } = staged({
    inputs: { payee: ADDRESS, magic: I128, amount: I128, deadline: U64 },
    setUp: ({ contract, bob, world }) =>
      contract.act({ payee: bob, magic: 123_456_789n, amount: 5000n, deadline: world.now.timestamp + 77n }, bob),
  });
  stage.chain.advance({ ledgers: 200, seconds: 1000 });
  const repeats = draw(600).filter((it) => it.magic === 123_456_789n);
  assert.ok(repeats.length > 50 && repeats.length < 150, `${repeats.length}`);
  assertShares(repeats, [
    ["the actor in the caller's place", (it) => it.payee === alice, 60, 95],
    ["as long a time to go", (it) => it.deadline === world.now.timestamp + 77n, 55, 90],
    ["another amount", (it) => it.amount !== 5000n, 35, 80],
  ]);
});

test("a call that was refused, rolled back or undone by a checkpoint is forgotten", () => {
  const refuse = { inputs: { code: TEXT }, run: (env: any) => env.require(false, "No") };
  const { draw, stage, contract } = staged({
    inputs: { code: TEXT },
    functions: { note: accepting({ code: TEXT }), refuse },
  });
  const codes = () => new Set(draw(60).map(({ code }) => code));
  const before = codes();
  const start = stage.save();
  stage.within(WRITE(), () => {
    contract.note({ code: "kept" });
    attempt(() => [contract.note({ code: "rolled back" }), contract.refuse({ code: "refused" })]);
    stage.probe(undefined, { ledgers: 0, seconds: 0 }, () =>
      stage.callsMadeBy(() => contract.note({ code: "probed" })),
    );
  });
  assert.deepEqual(
    ["kept", "rolled back", "refused", "probed"].filter((it) => codes().has(it)),
    ["kept"],
  );
  stage.restore(start);
  assert.deepEqual(codes(), before);
});

test("choices that end with the last parameter's give the values that they name, unrevised", () => {
  const { stage, arbitrary } = staged({ inputs: { min_out: I128, amount: I128 } });
  for (let seed = 0; seed < 20; seed++) {
    const random = new ScriptedRandom(randomFrom(seed), [55n, 66n]);
    const { value } = stage.within(READ, () => arbitrary().generate(random, undefined));
    assert.deepEqual(value, { min_out: 55n, amount: 66n });
  }
});

test("a search opens what only a hash records, and shrinks the finding to the two steps", () => {
  const terms = { label: TEXT, round_id: U32, amount: I128 };
  const keyOf = (args: object) => ["Sealed", sha256(spell(args))] as const;
  const { findings } = fuzzInMemory(({ world, handler, invariant }) => {
    const actors = world.actors("alice");
    const box = world.deploy("box", {
      functions: {
        seal: { inputs: terms, run: (env, args) => env.set(keyOf(args), args.amount > 1000n) },
        unseal: {
          inputs: terms,
          run(env, args) {
            env.require(env.get(keyOf(args)), "Unknown");
            env.set("opened", true);
          },
        },
        opened: { isView: true, run: (env) => env.get("opened") },
      },
    });
    const live = liveArguments(world, { actors });
    for (const name of ["seal", "unseal"])
      handler(name, { actors, args: (actor) => live(box, name, actor), call: (_, args) => box[name](args) });
    invariant("shut", () => !box.opened());
  });
  assert.deepEqual(
    story(findings[0]).map((line) => line.replace(/^\+\d+ |label: .*?, /g, "")),
    ["seal", "unseal"].map((name) => `alice ${name}(round_id: 0, amount: 1001n)`),
  );
});
