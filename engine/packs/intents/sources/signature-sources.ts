// Signatures from which a contract recovers the signer.
import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { ArgumentField, ArgumentLayout } from "../interface/layout.js";
import type { ValueSource } from "./value-source.js";

const RECOVERABLE_LENGTH = 65;
const LOWER_PARITY = 27;

/** As `v`, `r` and `s` are. They have one source, which gives the whole signature. */
export const isSignaturePart = ({ role, name }: ArgumentField): boolean =>
  role === "signature" && says(name, "part of a signature");

/** What a field takes of a whole signature. Any other value is left as it is. */
export function partOf(field: ArgumentField, value: unknown): unknown {
  if (!isSignaturePart(field) || !(value instanceof Uint8Array) || value.length !== RECOVERABLE_LENGTH) return value;
  const letter = field.name.replace(/_+$/, "").at(-1)?.toLowerCase();
  if (letter === "v") return value.at(-1);
  return letter === "r" ? value.subarray(0, 32) : value.subarray(32, 64);
}

/** It is well formed, so that the contract goes on to show its digest, and is nobody's. */
export const forgedSignature = (mark: number): Buffer => Buffer.alloc(RECOVERABLE_LENGTH, mark).fill(LOWER_PARITY, 64);

/** The depositor comes first, so that an authority is chosen only if nobody else will do. */
export function signerSources(
  field: ArgumentField,
  { fields }: ArgumentLayout,
  { parties, admins }: BridgeUnderTest,
): ValueSource[] {
  // Each field has a placeholder of its own, by which its digest is found.
  const placeholder = forgedSignature(1 + (fields.findIndex(({ path }) => path === field.path) % 100));
  return [parties.depositor, parties.solver, ...admins, parties.recipient].map((signer) => ({
    label: `a signature by ${nameOf(signer)}`,
    value: () => placeholder,
    late: "signed",
    signer,
  }));
}
