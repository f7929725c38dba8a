// A template is skipped where the order has no field for it. That is safe only if the field cannot be there unseen.
import { fit, isSame } from "../../../infer/values/index.js";
import { addressOf } from "../../../core/index.js";
import { type BridgeUnderTest, peopleOf } from "../bridge.js";
import { fieldsOf, isOpener, openerOf, type Transition } from "../calls/lifecycle.js";
import { paymentOf } from "../calls/payments.js";
import { takesEffect, tamperedPath } from "../calls/rehearsal.js";
import { BY_THE_SUITE } from "../interface/field-roles.js";
import type { ArgumentField } from "../interface/layout.js";
import { isChain } from "../taxonomy.js";
import { toThirdChain } from "./tamperings.js";

export interface MissingField {
  readonly missing: "identifier" | "deadline" | "origin chain" | "destination chain";
  /** Why the template is skipped, unless there is a doubt. */
  readonly exemption: string;
}

/** Places spread evenly through some bytes, at each of which one bit is changed. */
const MOST_CHANGES = 8;

function takesValue(transition: Transition, { path }: ArgumentField, value: unknown, bridge: BridgeUnderTest): boolean {
  const edits = new Map([[path, (): unknown => value]]);
  return takesEffect(bridge, tamperedPath(transition, { name: `another ${path}`, edits }));
}

function withOneBitChanged(bytes: Uint8Array): Uint8Array[] {
  const count = Math.min(bytes.length, MOST_CHANGES);
  const places = Array.from({ length: count }, (_, at) => Math.ceil(((at + 1) * bytes.length) / count) - 1);
  return places.map((place) => Buffer.from(bytes).map((byte, at) => (at === place ? byte ^ 1 : byte)));
}

/** Bytes that the contract reads, in a layout that Squall does not know. A memo may be empty, and a password cannot vary. An address is neither. */
function isPacked(field: ArgumentField, transition: Transition, bridge: BridgeUnderTest): boolean {
  const { form, role, why, path } = field;
  const honest = transition.honest.values.get(path);
  if (form.kind !== "bytes" || form.length !== undefined || !(honest instanceof Uint8Array)) return false;
  if (role !== "payload" && (role !== "other" || why === BY_THE_SUITE)) return false;
  const { addresses } = bridge.port;
  if ([...peopleOf(bridge), addressOf(bridge.contract)].some((it) => isSame(addresses.bytesOf(it), honest)))
    return false;
  // A later call may only have to repeat the deposit's bytes, which are judged there.
  const ofOpener = isOpener(transition) ? [] : [...openerOf(transition.lifecycle).honest.values.values()];
  if (ofOpener.some((value) => isSame(value, honest)) || transition.plan.sources.get(path)?.chosen.signer) return false;
  const takes = (value: Uint8Array): boolean => takesValue(transition, field, value, bridge);
  return !takes(Buffer.alloc(0)) && (role === "payload" || withOneBitChanged(honest).some(takes));
}

/** A chain that may be the side which must be this one, and for which the contract takes any value. */
function uncheckedChainOf(transition: Transition, bridge: BridgeUnderTest): ArgumentField | undefined {
  const chains = fieldsOf(transition).filter(({ role }) => isChain(role));
  // A deposit that names one chain says where it is going, and a release is right on any.
  const hasGuardedSide =
    transition.stage === "deposit"
      ? chains.length > 1
      : isOpener(transition) || paymentOf(transition.honest, bridge) === "delivers";
  const { values, now } = transition.honest;
  const isUnchecked = (field: ArgumentField): boolean => {
    const other = toThirdChain(transition, bridge)(field, values, { order: 1, now });
    return takesValue(transition, field, fit(other, field.form, bridge.port.addresses), bridge);
  };
  const unsided = hasGuardedSide ? chains.filter(({ role }) => role === "chain") : [];
  return unsided.every(isUnchecked) ? unsided[0] : undefined;
}

/** Why the field may be in the order after all. */
export function doubtAbout(
  { missing }: MissingField,
  transition: Transition,
  bridge: BridgeUnderTest,
): string | undefined {
  const unsided = missing.endsWith("chain") ? uncheckedChainOf(transition, bridge) : undefined;
  if (unsided)
    return `${unsided.path} does not say which side it is, and the contract takes any chain for it. Name its side in \`fields\`.`;
  for (const taker of new Set([transition, openerOf(transition.lifecycle)])) {
    const packed = fieldsOf(taker).find((field) => isPacked(field, taker, bridge));
    if (!packed) continue;
    const advice =
      'Check that with a handler of your own and `accept` this, or if there is none, name it "other" in `fields`.';
    return `the order's ${missing} may be in ${packed.path}, which ${taker.name} reads and Squall cannot. ${advice}`;
  }
  return undefined;
}
