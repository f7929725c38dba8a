import assert from "node:assert/strict";
import { test } from "node:test";
import { merkleRootOf } from "../../../engine/infer/proofs/index.js";
import { airdropOf } from "../../support/airdrop.js";
import { inSetUp } from "../../support/in-process.js";

const NAMES = ["alice", "bob", "carol", "dave", "erin"];
const flat = (to: unknown) => ({ index: 9, to, amount: 500n, proof: [] });
const nested = (to: unknown) => ({ grant: { index: 9, to, amount: 500n }, path: [Buffer.alloc(32, 1)] });

/** What each user gained once every claim of the tree was made. */
const gainsFrom = (name: string, args: (to: unknown) => object, count: number) =>
  inSetUp(({ world }) => {
    const { airdrop, claims, users, usd } = airdropOf(world, name, args, NAMES.slice(0, count));
    for (const claim of claims) airdrop[name](claim);
    return users.map((id) => usd.balance({ id }) - 10n ** 9n);
  });

test("every user can claim from a tree of sorted pairs, or of pairs in the order of an index", () => {
  for (const count of [1, 2, 3, 5]) {
    assert.deepEqual(gainsFrom("claim", flat, count), Array(count).fill(500n));
    assert.deepEqual(gainsFrom("claim_by_index", nested, count), Array(count).fill(500n));
  }
});

test("a contract that shows no hash below its root gets a tree of one claim", () => {
  assert.deepEqual(gainsFrom("claim_at_depth", nested, 3), [500n, 0n, 0n]);
});

test("a call that is refused before its proof is checked shows no root", () => {
  inSetUp(({ world }) => {
    const { airdrop, claims, port } = airdropOf(world, "claim", flat);
    const request = { contract: airdrop, function: "claim", args: claims[0] };
    assert.ok(merkleRootOf(port, request));
    airdrop.claim(claims[0]);
    assert.equal(merkleRootOf(port, request), undefined);
  });
});
