// Keys and addresses derive from names, so that they are the same in every run and on every machine.
import { createPrivateKey, createPublicKey, sign } from "node:crypto";
import { type Network, sha256 } from "./network.js";
import { addon } from "./sandbox/addon.js";
import { XdrWriter } from "./sandbox/xdr.js";

const PKCS8_ED25519_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const ENVELOPE_TYPE_CONTRACT_ID = 8;
const ADDRESS_ACCOUNT = 0;
const ADDRESS_CONTRACT = 1;
const KEY_ED25519 = 0;

export interface AccountKey {
  readonly address: string;
  readonly publicKey: Buffer;
  readonly sign: (message: Uint8Array) => Buffer;
}

export const SECRET_KEYS = /S[A-D][A-Z2-7]{54}(?![A-Z2-7])(?<![A-Z2-7]{57})/;

type Role = "actor" | "issuer" | "set-up";

/** Of an Ed25519 key. */
export const seedOf = (role: Role, name: string): Buffer => sha256(`squall ${role} ${name}`);

export function deriveAccount(role: Role, name: string): AccountKey {
  const key = Buffer.concat([PKCS8_ED25519_PREFIX, seedOf(role, name)]);
  const privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
  const publicKey = createPublicKey(privateKey).export({ format: "der", type: "spki" }).subarray(-32);
  const xdr = new XdrWriter().u32(ADDRESS_ACCOUNT).u32(KEY_ED25519).raw(publicKey).finish();
  return { address: addon().addressToStrkey(xdr), publicKey, sign: (message) => sign(null, message, privateKey) };
}

export function contractAddress(network: Network, preimage: Uint8Array): string {
  const id = sha256(new XdrWriter().u32(ENVELOPE_TYPE_CONTRACT_ID).raw(network.id).raw(preimage).finish());
  return addon().addressToStrkey(new XdrWriter().u32(ADDRESS_CONTRACT).raw(id).finish());
}
