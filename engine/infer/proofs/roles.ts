// Which parts of a function's arguments are signatures, keys and recovery ids. A probe of the contract confirms them.
import type { ContractInterface, Form, FunctionForm, NamedForm } from "../../contract/index.js";
import { KEY_FORMATS, KEY_KINDS, type KeyKind } from "../../contract/keys.js";
import { type Builder, placeOfParameter, walk } from "../values/walk.js";
import { says } from "../words/says.js";

export const SIGNATURE_BYTES = 64;
/** With a recovery id. An uncompressed key has this length too. */
export const RECOVERABLE_BYTES = 65;

const LEAVES: Builder<NamedForm[]> = {
  deepest: 6,
  leaf: (form, { name }) => [{ name, form }],
  optional: (item) => item() ?? [],
  list: (item) => item() ?? [],
  map: (entry) => entry()?.flat() ?? [],
  tuple: (items) => items.flat(),
  record: (fields) => fields.flatMap(([, leaves]) => leaves),
  union: (cases) => cases.flatMap(({ build }) => build()?.flat() ?? []),
};

/** All that a value of the form may have, each under the name of its nearest field. */
const leavesOf = ({ name, form }: NamedForm): NamedForm[] => walk(form, placeOfParameter(name), LEAVES) ?? [];

const hasLength = (form: Form, length: number): boolean => form.kind === "bytes" && form.length === length;

export const namesKey = (name: string): boolean => says(name, "signing key", "public key");

/** The kinds of key that bytes of this length can hold. */
export const kindsOfLength = (length: number | undefined): KeyKind[] =>
  KEY_KINDS.filter((kind) => (length ?? KEY_FORMATS[kind].length) === KEY_FORMATS[kind].length);

/** The roles of one function's leaves. */
export class Roles {
  readonly takesSignatures: boolean;
  /** Whether a signature of its has room for a recovery id, as one over secp256k1 needs. */
  readonly takesRecoveryIds: boolean;
  readonly takesKeys: boolean;
  private readonly hasShortSignatures: boolean;
  private readonly holders = new WeakMap<Form, boolean>();
  private readonly signatureNames: ReadonlySet<string>;

  constructor({ inputs, verifies, callsOthers }: FunctionForm) {
    const leaves = inputs.flatMap(leavesOf);
    this.hasShortSignatures = leaves.some(({ form }) => hasLength(form, SIGNATURE_BYTES));
    const signatures = verifies || callsOthers ? leaves.filter(this.isSignature) : [];
    this.signatureNames = new Set(signatures.map(({ name }) => name));
    this.takesSignatures = signatures.length > 0;
    this.takesRecoveryIds =
      this.takesSignatures &&
      (leaves.some(this.isRecoveryId) || signatures.some(({ form }) => hasLength(form, RECOVERABLE_BYTES)));
    this.takesKeys = leaves.some(this.isKey);
  }

  readonly isSignature = ({ name, form }: NamedForm): boolean => {
    if (form.kind !== "bytes") return false;
    if (form.length === undefined) return says(name, "signatures");
    if (form.length !== RECOVERABLE_BYTES) return form.length === SIGNATURE_BYTES;
    return !this.hasShortSignatures && (says(name, "signatures") || !namesKey(name));
  };

  readonly isKey = (leaf: NamedForm): boolean => {
    const { name, form } = leaf;
    if (form.kind !== "bytes" || this.isSignature(leaf) || kindsOfLength(form.length).length === 0) return false;
    if (says(name, "hash")) return false;
    return namesKey(name) || this.isBesideSignature(name) || form.length === RECOVERABLE_BYTES;
  };

  readonly isRecoveryId = ({ name, form }: NamedForm): boolean =>
    form.kind === "integer" && form.isNarrow && (says(name, "recovery id") || this.isBesideSignature(name));

  /** Whether a value of the form can have a signature in it. */
  readonly holdsSignature = (part: NamedForm): boolean => {
    const holds = this.holders.get(part.form) ?? leavesOf(part).some(this.isSignature);
    this.holders.set(part.form, holds);
    return holds;
  };

  /** A value that shares a tuple or a map with a signature has the same name. */
  isBesideSignature(name: string): boolean {
    return this.signatureNames.has(name);
  }
}

const known = new WeakMap<FunctionForm, Roles>();

export function rolesOf(called: FunctionForm): Roles {
  const roles = known.get(called) ?? new Roles(called);
  known.set(called, roles);
  return roles;
}

export const takesSignatures = (called: FunctionForm): boolean => rolesOf(called).takesSignatures;

export const checksSignatures = ({ functions }: ContractInterface): boolean =>
  functions.some((called) => called.verifies === true || takesSignatures(called));

/** The kinds of key that bytes probably hold, the likeliest first. */
export function likelyKinds(shape: ContractInterface, length: number | undefined, name: string): KeyKind[] {
  const recovers = shape.functions.some((called) => rolesOf(called).takesRecoveryIds) && !says(name, "passkey");
  const rank = (kind: KeyKind): number => {
    if (kind === "passkey" && says(name, "passkey")) return 0;
    return (KEY_FORMATS[kind].curve === "secp256k1") === recovers ? 1 : 2;
  };
  return kindsOfLength(length).sort((left, right) => rank(left) - rank(right));
}
