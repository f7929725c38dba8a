// Whether anyone can fill an order, or only an authority that the contract has stored.
import type { AuthorityGate, Form } from "../../../contract/index.js";
import { addressOf, nameOf } from "../../../core/index.js";
import { fit, isSame } from "../../../infer/values/index.js";
import { type BridgeUnderTest, operandsOf } from "../bridge.js";
import { fieldsOf, isOpener, type Transition } from "../calls/lifecycle.js";
import { honestPath, rehearse, type ScriptedCall, takesEffect, tamperedPath } from "../calls/rehearsal.js";
import { SIGNATURE_LENGTH } from "../interface/field-roles.js";

const KEY_FORM: Form = { kind: "bytes", length: 32 };

/** The keys by which the call's signatures are verified. */
function keysChecked(transition: Transition, bridge: BridgeUnderTest): Uint8Array[] {
  const signatures = fieldsOf(transition).filter(({ role }) => role === "signature");
  if (signatures.length === 0) return [];
  // A call with a blank signature is refused, so it can be watched in the state that it met, and shows the key all the same.
  const edits = new Map(signatures.map(({ path }) => [path, () => Buffer.alloc(SIGNATURE_LENGTH)]));
  let keys: Uint8Array[] = [];
  rehearse(bridge, tamperedPath(transition, { name: "no signature", edits }), ({ request, outcome }) => {
    if (request && outcome.error) keys = operandsOf(bridge, request).signatures.map(({ key }) => key);
  });
  return keys;
}

function bySignature(transition: Transition, bridge: BridgeUnderTest): AuthorityGate | undefined {
  const asKey = (who: unknown): unknown => fit(who, KEY_FORM, bridge.port.addresses);
  // A key that a party to the order holds is the order's own.
  const isParties = (key: Uint8Array): boolean => Object.values(bridge.parties).some((who) => isSame(asKey(who), key));
  const stored = keysChecked(transition, bridge).find((key) => !isParties(key));
  const holder = bridge.admins.find((who) => isSame(asKey(who), stored));
  return (
    stored && {
      kind: "signature",
      text: `it needs a signature by a stored key${holder ? `, that of ${nameOf(holder)}` : ""}`,
    }
  );
}

function byRecoveredSigner(
  { plan, needsSignature }: Transition,
  { admins }: BridgeUnderTest,
): AuthorityGate | undefined {
  const signers = needsSignature ? [...plan.sources.values()].map(({ chosen }) => chosen.signer) : [];
  const authority = admins.find((admin) => signers.includes(admin));
  return authority && { kind: "signature", text: `it needs a signature by a stored key, that of ${nameOf(authority)}` };
}

function byRole(transition: Transition, bridge: BridgeUnderTest): AuthorityGate | undefined {
  const script = honestPath(transition);
  const byRivalFrom = (first: number): ScriptedCall[] => script.map((it, at) => ({ ...it, byRival: at >= first }));
  // An order may name its own solver, which is no gate.
  if (takesEffect(bridge, byRivalFrom(0))) return undefined;
  if (!isOpener(transition) && takesEffect(bridge, byRivalFrom(1))) return undefined;
  const refusal = rehearse(bridge, byRivalFrom(0)).at(-1)?.call.outcome.error;
  const solver = nameOf(bridge.parties.solver);
  const rival = nameOf(bridge.parties.rival);
  return {
    kind: "role",
    text: `${solver} can make it only with a role that set-up gave, and ${rival} cannot: ${refusal?.message ?? "the call had no effect"}`,
  };
}

function gateSeenIn(transition: Transition, bridge: BridgeUnderTest): AuthorityGate | undefined {
  const parties = Object.values(bridge.parties).map(addressOf);
  const authorities = transition.honest.outcome.authorizers.filter((signer) => !parties.includes(signer));
  if (authorities.length > 0)
    return { kind: "address", text: `it needs the auth of a stored address, ${authorities.map(nameOf).join(" and ")}` };
  const signed = bridge.port.cryptography.recoversSigners ? byRecoveredSigner : bySignature;
  return signed(transition, bridge) ?? byRole(transition, bridge);
}

/** Calls decide whether there is one. The source says better what it is, as where an admin holds a role. */
export function gateOf(transition: Transition, bridge: BridgeUnderTest): AuthorityGate | undefined {
  const seen = gateSeenIn(transition, bridge);
  return seen && (bridge.source.get(transition.name)?.gate ?? seen);
}
