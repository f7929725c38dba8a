// Builds a Merkle tree with the contract's own hashing, so neither its leaves' encoding nor its pairing need be known.
// With no proof it compares a leaf's hash with its root, with one hash it compares their parent, and so on up.
import type { CallRequest, WorldPort } from "../../contract/index.js";
import { isParticipant } from "../../core/chain/participant.js";
import type { Fields } from "../../core/values/plain-data.js";
import { integerAs } from "../values/likely/candidates.js";
import { meaningOfNumber } from "../values/likely/numbers.js";
import { says, type Topic } from "../words/says.js";
import { Claim, fillers, merkleRootOf } from "./merkle-root.js";
import { functionOf, mapParts } from "./parts.js";

/** A contract is mostly funded with one likely amount, which must cover every claim. */
const LARGEST_CLAIM = 100_000n;

type Callee = Omit<CallRequest, "args">;

export interface MerkleTree {
  readonly root: Buffer;
  /** The whole arguments of each claim that it has, in the order given. */
  readonly claims: readonly Fields[];
}

/** Undefined if the contract does not show some node. */
function wholeTree(claims: readonly Claim[], present: Buffer): MerkleTree | undefined {
  const proofs = claims.map((): Buffer[] => []);
  const nodeAbove = (leaf: number): Buffer | undefined => claims[leaf]?.hashWith(proofs[leaf] ?? [], present);
  for (let width = 1; width < claims.length; width *= 2) {
    const nodes = Array.from({ length: Math.ceil(claims.length / width) }, (_, at) => nodeAbove(at * width));
    if (nodes.includes(undefined)) return undefined;
    for (const [leaf, proof] of proofs.entries())
      proof.push(nodes[Math.floor(leaf / width) ^ 1] ?? (fillers(1, width)[0] as Buffer));
  }
  // They disagree if the contract pairs by an index that is not the claim's place.
  const [root, ...others] = claims.map((_, leaf) => nodeAbove(leaf));
  if (!root || !others.every((other) => other?.equals(root))) return undefined;
  return { root, claims: claims.map((claim, leaf) => claim.argsWith(proofs[leaf] ?? [])) };
}

/** Any proof of one claim leads to some root. */
function treeOfOne(claim: Claim, present: Buffer): MerkleTree | undefined {
  const proof = fillers(claim.comparedRoot()?.depth ?? 0, 1);
  const root = claim.hashWith(proof, present);
  return root && { root, claims: [claim.argsWith(proof)] };
}

/**
 * A tree for set-up to give its root in place of the present one. It has only the first claim if the contract refuses
 * a short proof unseen, as one does whose depth is fixed, or that bounds the index by the proof's length.
 * @param claims Arguments that get as far as the check, whatever their proofs. An index must be the claim's place.
 */
export function growMerkleTree(
  port: WorldPort,
  callee: Callee,
  claims: readonly Fields[],
  presentRoot: Uint8Array,
): MerkleTree | undefined {
  const all = claims.flatMap((args) => Claim.of(port, { ...callee, args }) ?? []);
  const present = Buffer.from(presentRoot);
  return all[0] && (wholeTree(all, present) ?? treeOfOne(all[0], present));
}

/** The call once for each person, who stands for every account in it, with its index counting from zero and a modest amount. */
export function claimsFor(port: WorldPort, request: CallRequest, people: readonly string[]): Fields[] {
  const { isAddress, isAccount, baseOf } = port.addresses;
  const inputs = functionOf(port, request)?.inputs ?? [];
  const isPerson = (value: unknown): boolean => (isParticipant(value) || isAddress(value)) && isAccount(baseOf(value));
  const numberedBy = (...topics: Topic[]): Fields[] =>
    people.map((person, place) =>
      mapParts(inputs, request.args, ({ form, name, value }) => {
        if (form.kind === "address" && isPerson(value)) return person;
        if (form.kind !== "integer") return value;
        if (says(name, ...topics)) return integerAs(form, BigInt(place));
        const isLarge = typeof value === "bigint" && value > LARGEST_CLAIM && meaningOfNumber(form, name) === "amount";
        return isLarge ? LARGEST_CLAIM : value;
      }),
    );
  // An id may be the claim's own, or that of a campaign which all of them share.
  const numbered = numberedBy("index", "item's id");
  return numbered.every((args) => merkleRootOf(port, { ...request, args })) ? numbered : numberedBy("index");
}
