// A SorobanAuthorizationEntry, and the payload that its signer signs.
import * as z from "zod";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { validate } from "../../../core/validate.js";
import { addressToXdr, tryAddressToXdr } from "../address.js";
import { type Credentials, credentialsOption, type Network, sha256 } from "../network.js";
import { addon } from "../sandbox/addon.js";
import { XdrWriter } from "../sandbox/xdr.js";

/** One signer's consent to one tree of calls. It is plain data, so a ghost can keep it and a handler can alter it. */
export interface AuthEntry {
  readonly credentials: Credentials;
  readonly address: string;
  readonly nonce: bigint;
  /** The last ledger in which it is valid. */
  readonly expiration: number;
  /** The XDR of an ScVal. */
  readonly signature: Uint8Array;
  /** The XDR of a SorobanAuthorizedInvocation. */
  readonly invocation: Uint8Array;
}

const CREDENTIALS_TYPE: Record<Credentials, number> = { address: 1, address_v2: 2 };
const ENVELOPE_TYPE: Record<Credentials, number> = { address: 9, address_v2: 10 };

export const nonceOption = z
  .bigint("expected a bigint")
  .min(-(2n ** 63n))
  .max(2n ** 63n - 1n);
export const ledgerOption = z.int("expected a ledger's number").min(0).max(0xffff_ffff);
const bytes = z.instanceof(Uint8Array, { error: "expected bytes" });
const entryFields = z.strictObject({
  credentials: credentialsOption,
  address: z.string().refine(tryAddressToXdr, "expected a strkey"),
  nonce: nonceOption,
  expiration: ledgerOption,
  signature: bytes,
  invocation: bytes,
});

export function payloadOf(
  network: Network,
  { credentials, address, nonce, expiration, invocation }: Omit<AuthEntry, "signature">,
): Buffer {
  const out = new XdrWriter().u32(ENVELOPE_TYPE[credentials]).raw(network.id).integer(nonce, 2).u32(expiration);
  if (credentials === "address_v2") out.raw(addressToXdr(address));
  return sha256(out.raw(invocation).finish());
}

export function entryToXdr({ credentials, address, nonce, expiration, signature, invocation }: AuthEntry): Buffer {
  const out = new XdrWriter().u32(CREDENTIALS_TYPE[credentials]).raw(addressToXdr(address));
  return out.integer(nonce, 2).u32(expiration).raw(signature).raw(invocation).finish();
}

/** The XDR of an entry that a suite hands in. */
export function acceptEntry(entry: unknown, what: string): Buffer {
  let xdr: Buffer;
  if (typeof entry === "string") xdr = Buffer.from(entry, "base64");
  else xdr = entry instanceof Uint8Array ? Buffer.from(entry) : entryToXdr(validate(entryFields, entry, what));
  try {
    addon().checkAuthEntry(xdr);
  } catch (error) {
    throw new SuiteError(
      `${what} is not a SorobanAuthorizationEntry, so no transaction could hold it: ${messageOf(error)}`,
    );
  }
  return xdr;
}
