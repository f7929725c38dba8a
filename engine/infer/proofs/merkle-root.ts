// The root that a contract works out from a Merkle proof, and the one that it compares that with.
import type { CallRequest, FunctionForm, NamedForm, WorldPort } from "../../contract/index.js";
import type { Fields } from "../../core/values/plain-data.js";
import { says } from "../words/says.js";
import { functionOf, type Part, partsOf, withParts } from "./parts.js";
import { traceCall } from "./trace.js";

const HASH_BYTES = 32;

/** For a tree that may have any depth one will do. The rest are usual fixed depths. */
const DEPTHS = [1, 2, 3, 4, 5, 8, 10, 16, 20, 32];

const isHashList = ({ form }: NamedForm): boolean =>
  form.kind === "list" && form.item.kind === "bytes" && (form.item.length ?? HASH_BYTES) === HASH_BYTES;

function hasHashList(input: NamedForm, depth = 0): boolean {
  const { name, form } = input;
  if (form.kind === "optional") return hasHashList({ name, form: form.item }, depth);
  if (form.kind === "record") return depth < 2 && form.fields.some((field) => hasHashList(field, depth + 1));
  return isHashList(input);
}

/** Whether it takes a list of hashes. Only a probe can tell whether that is a proof. */
export const mayTakeMerkleProof = ({ inputs }: FunctionForm): boolean => inputs.some((input) => hasHashList(input));

/** Hashes of nothing in a tree. Those of each series are unlike any other, and unlike any likely argument. */
export const fillers = (count: number, series: number): Buffer[] =>
  Array.from({ length: count }, (_, at) => Buffer.alloc(HASH_BYTES, Buffer.of(0xee, series, at)));

/** One call of a function that takes a proof. */
export class Claim {
  private constructor(
    private readonly port: WorldPort,
    private readonly request: CallRequest,
    private readonly inputs: readonly NamedForm[],
    private readonly proof: Part,
  ) {}

  /** Undefined if its arguments have no list of hashes. */
  static of(port: WorldPort, request: CallRequest): Claim | undefined {
    const called = functionOf(port, request);
    if (!called || !mayTakeMerkleProof(called)) return undefined;
    const lists = partsOf(called.inputs, request.args).filter(isHashList);
    const proof = lists.find(({ name }) => says(name, "Merkle proof")) ?? lists.at(-1);
    return proof && new Claim(port, request, called.inputs, proof);
  }

  /** The length of the proof that it was given. */
  get depth(): number {
    return Array.isArray(this.proof.value) ? this.proof.value.length : 0;
  }

  argsWith(proof: readonly Buffer[]): Fields {
    return withParts(this.inputs, this.request.args, new Map([[this.proof.path, [...proof]]]));
  }

  /** What the contract makes of the leaf and this proof, if it comes to compare that with the root. */
  hashWith(proof: readonly Buffer[], root: Buffer): Buffer | undefined {
    return this.comparedHashes(proof).findLast(([, other]) => other.equals(root))?.[0];
  }

  /** The hash that stays the same when the proof changes, while what it is compared with does not. */
  comparedRoot(depths: readonly number[] = DEPTHS): ComparedRoot | undefined {
    for (const depth of depths) {
      const first = this.comparedHashes(fillers(depth, 1));
      const second = first.length > 0 ? this.comparedHashes(fillers(depth, 2)) : [];
      const isIn = (hash: Buffer): boolean => second.some(([other]) => other.equals(hash));
      const pair = first.findLast(([computed, root]) => isIn(root) && !isIn(computed));
      if (pair) return { root: pair[1], depth };
    }
    return undefined;
  }

  /** Each pair both ways round. A contract that sorts compares the proof's own hashes too, and those are left out. */
  private comparedHashes(proof: readonly Buffer[]): (readonly [Buffer, Buffer])[] {
    const { operands } = traceCall(this.port, { ...this.request, args: this.argsWith(proof) });
    const isHash = (value: unknown): value is Buffer =>
      Buffer.isBuffer(value) && value.length === HASH_BYTES && !proof.some((hash) => hash.equals(value));
    return operands.comparisons.flatMap(({ left, right }) =>
      isHash(left) && isHash(right) ? [[left, right] as const, [right, left] as const] : [],
    );
  }
}

export interface ComparedRoot {
  readonly root: Buffer;
  /** The length of the proofs that showed it. */
  readonly depth: number;
}

/** Undefined unless the call gets as far as to check a Merkle proof against a root. */
export const merkleRootOf = (port: WorldPort, request: CallRequest): Buffer | undefined =>
  Claim.of(port, request)?.comparedRoot()?.root;
