// An actor's keys on each curve that the host can verify.
import { p256 } from "@noble/curves/nist.js";
import { secp256k1 } from "@noble/curves/secp256k1.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import type { Curve, KeyKind } from "../../../contract/keys.js";
import { type AccountKey, deriveAccount } from "../keys.js";
import { sha256 } from "../network.js";
import { passkeyOf, passkeySecretOf } from "./passkey.js";

const ETHEREUM_ADDRESS_BYTES = 20;

// Deriving a key takes far longer than a call, and each draw of a signature asks for several.
const accounts = new Map<string, AccountKey>();
const publicKeys = new Map<string, Buffer>();

function accountOf(name: string): AccountKey {
  const account = accounts.get(name) ?? deriveAccount("actor", name);
  accounts.set(name, account);
  return account;
}

const secp256k1SecretOf = (name: string): Buffer => sha256(`squall secp256k1 ${name}`);

function derive(name: string, kind: KeyKind): Uint8Array {
  switch (kind) {
    case "public_key":
      return accountOf(name).publicKey;
    case "passkey":
      return passkeyOf(name);
    case "secp256k1_key":
    case "secp256k1_compressed":
      return secp256k1.getPublicKey(secp256k1SecretOf(name), kind === "secp256k1_compressed");
    case "ethereum_address":
      return keccak_256(publicKeyOf(name, "secp256k1_key").subarray(1)).subarray(-ETHEREUM_ADDRESS_BYTES);
  }
}

export function publicKeyOf(name: string, kind: KeyKind): Buffer {
  const id = `${kind} ${name}`;
  const key = publicKeys.get(id) ?? Buffer.from(derive(name, kind));
  publicKeys.set(id, key);
  return Buffer.from(key);
}

export function signAs(name: string, curve: Curve, message: Uint8Array): Buffer {
  if (curve === "ed25519") return accountOf(name).sign(message);
  if (curve === "secp256r1") return Buffer.from(p256.sign(message, passkeySecretOf(name), { prehash: false }));
  // This format has the recovery id first, and contracts take it last.
  const signature = secp256k1.sign(message, secp256k1SecretOf(name), { prehash: false, format: "recovered" });
  return Buffer.concat([signature.subarray(1), signature.subarray(0, 1)]);
}
