// A passkey: a P-256 key that signs as a WebAuthn authenticator does.
import { p256 } from "@noble/curves/nist.js";
import { sha256 } from "../network.js";
import { scval } from "../sandbox/scval.js";

const RELYING_PARTY = "localhost";
const USER_PRESENT_AND_VERIFIED = 0x05;
const AUTHENTICATOR_DATA = Buffer.concat([sha256(RELYING_PARTY), Buffer.of(USER_PRESENT_AND_VERIFIED, 0, 0, 0, 0)]);

export const passkeySecretOf = (name: string): Buffer => sha256(`squall passkey ${name}`);

export function passkeyOf(name: string): Buffer {
  return Buffer.from(p256.getPublicKey(passkeySecretOf(name), false));
}

/** The XDR of OpenZeppelin's `WebAuthnSigData`. */
export function assertionOf(name: string, challenge: Buffer): Buffer {
  const clientData = Buffer.from(
    JSON.stringify({
      type: "webauthn.get",
      challenge: challenge.toString("base64url"),
      origin: `https://${RELYING_PARTY}`,
    }),
  );
  // Not node:crypto, whose ECDSA signatures are random: a report must be the same each time.
  const signature = p256.sign(Buffer.concat([AUTHENTICATOR_DATA, sha256(clientData)]), passkeySecretOf(name));
  return scval.struct({
    authenticator_data: scval.bytes(AUTHENTICATOR_DATA),
    client_data: scval.bytes(clientData),
    signature: scval.bytes(signature),
  });
}
