import type { AuthorizedCall } from "../../../core/chain/call.js";
import { addressToXdr } from "../address.js";
import { XdrWriter } from "../sandbox/xdr.js";
import { decodeBytes } from "../spec/decode.js";

/** A tree of calls that one signature covers. */
export interface Invocation {
  readonly xdr: Uint8Array;
  readonly tree: AuthorizedCall;
}

/** One that Squall puts together itself. Its arguments are XDR. */
export interface XdrInvocation {
  readonly contract: string;
  readonly function: string;
  readonly args: readonly Uint8Array[];
  readonly calls: XdrInvocation[];
}

const CONTRACT_FUNCTION = 0;

function write(out: XdrWriter, { contract, function: name, args, calls }: XdrInvocation): XdrWriter {
  out.u32(CONTRACT_FUNCTION).raw(addressToXdr(contract)).string(name).u32(args.length);
  for (const arg of args) out.raw(arg);
  out.u32(calls.length);
  for (const call of calls) write(out, call);
  return out;
}

function decode(node: XdrInvocation): AuthorizedCall {
  return { ...node, args: node.args.map((arg) => decodeBytes(Buffer.from(arg))), calls: node.calls.map(decode) };
}

export function invocationOf(node: XdrInvocation): Invocation {
  return { xdr: write(new XdrWriter(), node).finish(), tree: decode(node) };
}

/** The calls of a tree in the order in which `__check_auth` receives them. */
export function contextsOf(tree: AuthorizedCall): AuthorizedCall[] {
  return [tree, ...tree.calls.flatMap(contextsOf)];
}

const sameFunction = (left: XdrInvocation, right: XdrInvocation): boolean =>
  left.contract === right.contract && left.function === right.function;

/**
 * Adds the last call of a path to one signer's trees, below the nearest of its callers that they hold.
 * It returns false if the call is there already.
 */
export function graft(roots: XdrInvocation[], path: readonly XdrInvocation[]): boolean {
  let siblings = roots;
  for (const caller of path.slice(0, -1))
    siblings = siblings.findLast((it) => sameFunction(it, caller))?.calls ?? siblings;
  const call = path.at(-1) as XdrInvocation;
  const isSame = (it: XdrInvocation): boolean =>
    sameFunction(it, call) && Buffer.concat(it.args).equals(Buffer.concat(call.args));
  if (siblings.some(isSame)) return false;
  siblings.push(call);
  return true;
}
