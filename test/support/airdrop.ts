import assert from "node:assert/strict";
import { portOf } from "../../engine/contract/index.js";
import type { World } from "../../engine/index.js";
import { claimsFor, growMerkleTree, merkleRootOf } from "../../engine/infer/proofs/index.js";

/** The airdrop contract, with the root of a tree that was grown on a first deployment: a claim like `args` for each name. */
export function airdropOf(world: World, name: string, args: (to: unknown) => object, names = ["alice", "bob"]) {
  const [admin, ...users] = world.actors("admin", ...names);
  const usd = world.asset("USD").fund([admin, ...users], 10n ** 9n);
  const deploy = (as: string, root: Buffer) =>
    world.deploy(as, "merkle_drop.wasm", { root, token: usd, funder: admin, funding: 10n ** 6n });
  const port = portOf(world, "a test");
  const placeholder = Buffer.alloc(32, 1);
  const request = { contract: deploy("draft", placeholder), function: name, args: { ...args(admin) } };
  assert.deepEqual(merkleRootOf(port, request), placeholder);
  const people = users.map(({ address }) => address);
  const tree = growMerkleTree(port, request, claimsFor(port, request, people), placeholder);
  assert.ok(tree);
  return { admin, users, usd, port, claims: tree.claims, airdrop: deploy("airdrop", tree.root) };
}
