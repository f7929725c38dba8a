// What a signer of an OpenZeppelin smart account signs, and how signatures are wrapped. Each release has its own way.
import { sha256 } from "../network.js";
import { scval } from "../sandbox/scval.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import type { Type } from "../spec/entries.js";

/** The rule ids and the map of signers are XDR. */
export interface SignatureFormat {
  /** What an External signer signs, and the value that a Delegated one authorises. */
  challenge(account: string, payload: Buffer, ruleIds: Buffer): { readonly digest: Buffer; readonly value: Buffer };
  wrap(signers: Buffer, ruleIds: Buffer): Buffer;
}

const bare = (digest: Buffer): ReturnType<SignatureFormat["challenge"]> => ({ digest, value: scval.bytes(digest) });

const UP_TO_0_6: SignatureFormat = {
  challenge: (_, payload) => bare(payload),
  wrap: (signers) => scval.vec([signers]),
};

const FROM_0_7: SignatureFormat = {
  challenge: (_, payload, ruleIds) => bare(sha256(Buffer.concat([payload, ruleIds]))),
  wrap: (signers, ruleIds) => scval.struct({ context_rule_ids: ruleIds, signers }),
};

const FROM_0_8: SignatureFormat = {
  ...FROM_0_7,
  challenge(account, payload, ruleIds) {
    const value = scval.struct({
      account: scval.address(account),
      context_rule_ids: ruleIds,
      signature_payload: scval.bytes(payload),
    });
    return { digest: sha256(value), value };
  },
};

/** Undefined when the type that `__check_auth` takes is none of OpenZeppelin's. */
export function formatOf(spec: ContractSpec, signatureType: Type): SignatureFormat | undefined {
  const shape = spec.shapeOf(signatureType);
  const signer = spec.types.get("Signer");
  if (signer?.kind !== "union" || !signer.cases.has("Delegated") || !signer.cases.has("External")) return undefined;
  if (shape.kind === "tuple") return shape.items.length === 1 ? UP_TO_0_6 : undefined;
  if (shape.kind !== "struct" || !shape.fields.some(({ name }) => name === "context_rule_ids")) return undefined;
  const ruleType = spec.types.get("ContextRuleType");
  const hasExternalRefs = ruleType?.kind === "union" && ruleType.cases.has("CreateContractExternalRef");
  return hasExternalRefs || spec.types.has("AuthDigestPreimage") ? FROM_0_8 : FROM_0_7;
}
