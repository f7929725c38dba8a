// Ed25519 through Node, as the SDK's own takes several milliseconds for each signature.
import { createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from "node:crypto";
import { Address, mnemonicFromSeed, seedFromMnemonic, type Transaction } from "algosdk";

const SEED_BYTES = 32;
/** What PKCS #8 puts before an Ed25519 seed. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export class Key {
  readonly address: string;
  readonly #seed: Uint8Array;
  readonly #privateKey: KeyObject;

  constructor(seed: Uint8Array = randomBytes(SEED_BYTES)) {
    this.#seed = seed;
    this.#privateKey = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
    const { x = "" } = createPublicKey(this.#privateKey).export({ format: "jwk" });
    this.address = new Address(new Uint8Array(Buffer.from(x, "base64url"))).toString();
  }

  /** Takes 25 words, or 64 bytes in base64. It gives nothing for any other text, as an error could quote it. */
  static read(text: string): Key | undefined {
    const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
    const [, base64] = /^["'\s]*([\w+/-]{86})(?:==)?["'\s]*$/.exec(text) ?? [];
    if (base64 !== undefined) {
      const bytes = Buffer.from(base64, "base64");
      const key = new Key(bytes.subarray(0, SEED_BYTES));
      return key.secret === bytes.toString("base64") ? key : undefined;
    }
    try {
      return new Key(seedFromMnemonic(words.join(" ")));
    } catch {
      return undefined;
    }
  }

  /** The seed and then the public key, in base64. */
  get secret(): string {
    return Buffer.concat([this.#seed, Address.fromString(this.address).publicKey]).toString("base64");
  }

  get mnemonic(): string {
    return mnemonicFromSeed(this.#seed);
  }

  signatureOf(transaction: Transaction): Uint8Array {
    return new Uint8Array(sign(null, transaction.bytesToSign(), this.#privateKey));
  }

  /** Gives the signed transaction's bytes, which name this key if the sender is another account. */
  sign(transaction: Transaction): Uint8Array {
    return transaction.attachSignature(this.address, this.signatureOf(transaction));
  }
}

export function isSignedBy(signer: Address, transaction: Transaction, signature: Uint8Array): boolean {
  const key = { kty: "OKP", crv: "Ed25519", x: Buffer.from(signer.publicKey).toString("base64url") };
  return verify(null, transaction.bytesToSign(), { key, format: "jwk" }, signature);
}
