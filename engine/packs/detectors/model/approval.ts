// Authority that a call carries in its arguments: a signature by a key that the contract knows, or a Merkle proof.
import type { CallRequest, Effects, FunctionForm } from "../../../contract/index.js";
import {
  checksIn,
  Claim,
  isAccepted,
  mayTakeMerkleProof,
  partsOf,
  rolesOf,
  signArguments,
  takesSignatures,
  traceCall,
} from "../../../infer/proofs/index.js";
import { changesIn, isSameScalar, type SlotChange } from "../../../infer/state/index.js";
import { addressesIn, type CallArguments, scalarsOf, withAddressReplaced, withBaseAddresses } from "../../arguments.js";
import type { CheckedContract } from "./checked-contract.js";

/** No actor has their keys, and no step signs with them. */
const FORGERS = ["(forger)", "(second forger)", "(third forger)"];

export interface Approval {
  readonly by: "signature" | "Merkle proof";
  /** False if it would serve for other addresses too. It then gives no authority over these. */
  readonly coversAddresses: boolean;
}

/** The same call, as one who has none of the contract's keys could have made it. */
export interface Forgery {
  /** Whether that changes this slot too. A record that is filed under the signer's own key is out of its reach. */
  readonly reaches: (change: SlotChange) => boolean;
  /** Whether it took this value from the real call, and did not make its own. */
  readonly needs: (value: unknown) => boolean;
  /** Signs other arguments in the same way, in the present state. */
  readonly sign: (args: CallArguments) => CallArguments;
}

export interface CarriedAuthority {
  readonly approval?: Approval;
  readonly forgery?: Forgery;
}

export const NO_AUTHORITY: CarriedAuthority = {};

const placeOf = ({ write, slot }: SlotChange): string => write.contract + slot.path;

/** A root that the caller chose proves nothing. */
function hasMerkleProof({ port }: CheckedContract, request: CallRequest): boolean {
  const claim = Claim.of(port, request);
  const root = claim?.comparedRoot([Math.max(1, claim.depth)])?.root;
  if (!root || scalarsOf(request.args).some(({ value }) => isSameScalar(value, root))) return false;
  return traceCall(port, request).operands.comparisons.some(
    ({ left, right }) => isSameScalar(left, root) && isSameScalar(right, root),
  );
}

function forgeryOf(
  checked: CheckedContract,
  called: FunctionForm,
  request: CallRequest,
  real: Effects,
): Forgery | undefined {
  const { port } = checked;
  const forge = (args: CallArguments): CallArguments =>
    signArguments(port, { ...request, args }, { holders: FORGERS })?.args ?? args;
  const placesChangedBy = ({ writes }: Effects): string[] =>
    writes.flatMap((write) => changesIn(write, port.addresses.isAddress)).map(placeOf);
  const args = forge(request.args);
  const places = checked.probe(() => {
    const forged = port.call({ ...request, args });
    return forged.error || forged.upgraded.length < real.upgraded.length ? undefined : placesChangedBy(forged);
  });
  // A contract may answer a bad signature by doing less, and not by refusing.
  if (!places || places.length < placesChangedBy(real).length) return undefined;
  const kept = partsOf(called.inputs, args).filter((part) => !rolesOf(called).isSignature(part));
  return {
    reaches: (change) => places.includes(placeOf(change)),
    needs: (value) => kept.some((part) => isSameScalar(part.value, value)),
    sign: forge,
  };
}

/**
 * For a call to any checked contract that has succeeded.
 * @param before Runs code in the state that the call met.
 */
export function authorityCarriedBy(
  effects: Effects,
  checked: CheckedContract,
  before: (code: () => CarriedAuthority) => CarriedAuthority,
): CarriedAuthority {
  const { port, people } = checked;
  const contract = checked.contracts.get(effects.contract);
  const called = contract && port.interfaceOf(contract).functions.find(({ name }) => name === effects.function);
  if (!called || !port.operandsOf || !(takesSignatures(called) || mayTakeMerkleProof(called))) return NO_AUTHORITY;
  const args = withBaseAddresses(effects.args, port.addresses);
  const request = { contract, function: called.name, args };

  function approvedBy(by: Approval["by"]): CarriedAuthority {
    const named = new Set(
      addressesIn(args, port.addresses).filter((address) => !effects.authorizers.includes(address)),
    );
    const servesAnother = (address: string): boolean =>
      isAccepted(port, { ...request, args: withAddressReplaced(args, [address], people.newcomer(0)) });
    return { approval: { by, coversAddresses: ![...named].some(servesAnother) } };
  }

  return before(() => {
    if (hasMerkleProof(checked, request)) return approvedBy("Merkle proof");
    if (!takesSignatures(called)) return NO_AUTHORITY;
    const forgery = forgeryOf(checked, called, request, effects);
    if (forgery) return { forgery };
    return checksIn(traceCall(port, request)) > 0 ? approvedBy("signature") : NO_AUTHORITY;
  });
}
