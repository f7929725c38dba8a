// The ways in which contracts take a signature's recovery id.
import type { Fields } from "../../core/values/plain-data.js";
import { RECOVERABLE_BYTES, SIGNATURE_BYTES } from "./roles.js";
import { NOBODY, type Signing } from "./signing.js";

/** Ethereum counts recovery ids from this. */
const ETHEREUM_FIRST_ID = 27;
const DIGEST_BYTES = 32;

export interface SignatureSpelling {
  /** For bytes that may have any length. */
  readonly length: number;
  readonly firstRecoveryId: number;
}

/** The likeliest first. */
export function spellingsFor(signing: Signing, args: Fields): SignatureSpelling[] {
  const { roles } = signing;
  const withIds = (length: number): SignatureSpelling[] =>
    [0, ETHEREUM_FIRST_ID].map((firstRecoveryId) => ({ length, firstRecoveryId }));
  if (roles.takesRecoveryIds) return withIds(SIGNATURE_BYTES);
  const signatures = signing.partsThat(roles.isSignature, args);
  const hasAnyLength = signatures.some(({ form }) => form.kind === "bytes" && form.length === undefined);
  return [{ length: SIGNATURE_BYTES, firstRecoveryId: 0 }, ...(hasAnyLength ? withIds(RECOVERABLE_BYTES) : [])];
}

/** @param signatures Over secp256k1, one for each of the places that the arguments have. */
export function spelled(
  signing: Signing,
  args: Fields,
  signatures: readonly Buffer[],
  { length, firstRecoveryId }: SignatureSpelling,
): Fields {
  const { roles } = signing;
  const ids = signing.partsThat(roles.isRecoveryId, args);
  const values = new Map<string, unknown>();
  for (const [at, { path, form }] of signing.partsThat(roles.isSignature, args).entries()) {
    const signature = Buffer.from(signatures[at] as Buffer);
    const id = signature.readUInt8(SIGNATURE_BYTES) + firstRecoveryId;
    signature.writeUInt8(id, SIGNATURE_BYTES);
    values.set(path, signature.subarray(0, (form.kind === "bytes" && form.length) || length));
    const idPath = ids[at]?.path;
    if (idPath !== undefined) values.set(idPath, id);
  }
  return signing.changed(args, values);
}

const blanks: Buffer[] = [];

/** A well-formed signature that no contract wants. Each differs, so a trace tells which one a contract read. */
export function blankSignature({ signers }: Signing, nth: number): Buffer {
  return (blanks[nth] ??= signers.keys.sign(NOBODY, "secp256k1", Buffer.alloc(DIGEST_BYTES, nth + 1)));
}
