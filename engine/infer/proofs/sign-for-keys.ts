// Ed25519 and secp256r1, where the contract says whose signature it wants.
import type { Curve } from "../../contract/keys.js";
import { SIGNATURE_BYTES } from "./roles.js";
import type { Signing } from "./signing.js";
import { type CallTrace, endDifferently } from "./trace.js";

interface KeyedCheck {
  readonly curve: Curve;
  readonly key: Buffer;
  readonly message: Buffer;
}

/** A signature that fails ends the call, so the one that is lacking is the last of its curve. */
export function lastKeyedChecks({ operands: { signatures, digests } }: CallTrace): KeyedCheck[] {
  const ed25519 = signatures.slice(-1).map((check) => ({ ...check, curve: "ed25519" as const }));
  const secp256r1 = digests.flatMap((it) => (it.curve === "secp256r1" ? [{ ...it, message: it.digest }] : []));
  return [...ed25519, ...secp256r1.slice(-1)];
}

/** Answers the contract's checks one by one. It does not say where it read a signature, so each free place is tried. */
export function signForKeys(signing: Signing, start: CallTrace): CallTrace {
  const { signers, roles } = signing;
  const free = signing
    .partsThat(roles.isSignature, start.args)
    .filter(({ value }) => value instanceof Uint8Array && value.length === SIGNATURE_BYTES);

  function answer(trace: CallTrace): CallTrace | undefined {
    for (const { curve, key, message } of lastKeyedChecks(trace)) {
      const holder = signers.ownerOf(key, curve)?.holder;
      if (holder === undefined) continue;
      const signature = signers.keys.sign(holder, curve, message);
      for (const [at, { path }] of free.entries()) {
        const signed = signing.trace(signing.changed(trace.args, [[path, signature]]));
        if (!endDifferently(signed, trace)) continue;
        free.splice(at, 1);
        return signed;
      }
    }
    return undefined;
  }

  let trace = start;
  while (trace.refusal !== undefined) {
    const next = answer(trace);
    if (!next) break;
    trace = next;
  }
  return trace;
}
