// The ways in which a call is tampered with. Their names are in saved repros, and their order in saved corpora.
import type { Form } from "../../../contract/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { fit, isSame } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { CLOCKS, writeDeadline } from "../calls/clocks.js";
import { fieldsOf, isOpener, type Transition } from "../calls/lifecycle.js";
import type { CallTampering, EditContext } from "../calls/order-call.js";
import { tookEffect } from "../calls/payments.js";
import { type FarChain, isTiedToChain, SENT_FAR, worksOnFarChain } from "./far-chain.js";
import { lastOf, takesEffect, tamperedPath } from "../calls/rehearsal.js";
import type { ArgumentField } from "../interface/layout.js";
import { numbered, secretOf } from "../sources/made-up.js";
import { EXPOSED_CLASSES, type FieldRole, GUARDED_CLASSES, isAmong, isChain } from "../taxonomy.js";

type FieldEdit = (field: ArgumentField, honest: ReadonlyMap<string, unknown>, context: EditContext) => unknown;

/** A tampering that may turn out not to apply, as where the function has no such field. */
interface TamperingIdea extends Omit<CallTampering, "edits"> {
  readonly fields: readonly ArgumentField[];
  readonly edit: FieldEdit;
}

export const OTHER_DESTINATION = "another destination";
const ELSEWHERE = 424_242;

/** The second half of a swap names the first by its chain and its id there, and needs no destination. */
const answersAnother = (transition: Transition): boolean =>
  fieldsOf(transition).some(({ role, name }) => role === "uniqueness" && says(name, "id on the origin")) &&
  fieldsOf(transition).every(({ role }) => role !== "destination chain");

/** The side that must be this chain. */
export const guardedSide = (transition: Transition): "origin chain" | "destination chain" =>
  transition.stage === "deposit" && !answersAnother(transition) ? "origin chain" : "destination chain";

const fieldsWith = (transition: Transition, ...roles: readonly FieldRole[]): ArgumentField[] =>
  fieldsOf(transition).filter(({ role }) => roles.includes(role));

/** A value of the form that is none of these. */
function another(form: Form, taken: readonly unknown[], { port, parties, tokens, contract }: BridgeUnderTest): unknown {
  const madeUp = [0, 1, 2].map((at) => numbered(ELSEWHERE + at, form, at === 0 ? "elsewhere" : undefined));
  return [...madeUp, parties.rival, ...tokens, contract].find(
    (it) => fit(it, form, port.addresses) !== undefined && !taken.some((other) => isSame(it, other)),
  );
}

/** Names a chain that the honest call does not. */
export function toThirdChain(transition: Transition, bridge: BridgeUnderTest): FieldEdit {
  const paths = fieldsOf(transition).flatMap(({ role, path }) => (isChain(role) ? path : []));
  return ({ form }, honest) => {
    const named = paths.map((path) => honest.get(path));
    return another(form, named, bridge);
  };
}

function wrongChains(transition: Transition, bridge: BridgeUnderTest): TamperingIdea[] {
  if (transition.stage !== "deposit" && transition.stage !== "fill") return [];
  const fields = fieldsWith(transition, guardedSide(transition));
  const bothSides = fieldsWith(transition, "origin chain", "destination chain");
  const toOtherSide: FieldEdit = ({ role }, honest) => honest.get(bothSides.find((it) => it.role !== role)?.path ?? "");
  const word = transition.stage === "deposit" ? "origin" : "destination";
  const ideas: TamperingIdea[] = [
    { name: `another ${word}`, fields, edit: toThirdChain(transition, bridge), breaks: "chain" },
    // A list of known chains would refuse one that is made up.
    { name: `the far chain as ${word}`, fields, edit: toOtherSide, breaks: "chain" },
  ];
  // A hashed timelock is locked on both of its chains, so either may be this one.
  if (fields.length > 0 && fieldsWith(transition, "hashlock").length === 0)
    ideas.push({ name: "swapped chains", fields: bothSides, edit: toOtherSide, breaks: "chain" });
  return ideas;
}

/** The fields that are both outside a payload and inside it. */
function copiesOf(fields: readonly ArgumentField[]): [outer: ArgumentField, inner: ArgumentField][] {
  const inner = fields.filter(({ isEncoded }) => isEncoded);
  const outer = fields.filter(({ isEncoded }) => !isEncoded);
  const isOnlyOfItsRole = (field: ArgumentField, among: readonly ArgumentField[]): boolean =>
    among.filter(({ role }) => role === field.role).length === 1;
  return outer.flatMap((field): [ArgumentField, ArgumentField][] => {
    const isKnownByRole =
      isAmong([...GUARDED_CLASSES, ...EXPOSED_CLASSES], field.role) && isOnlyOfItsRole(field, outer);
    const alike = inner.filter((it) => it.role === field.role);
    // A payload may split one deadline among its parts. An envelope's deadline for opening has no copy.
    const isSplit = field.role === "deadline" && !says(field.name, "opening");
    const copy =
      alike.find((it) => it.name === field.name) ??
      (isSplit || (isKnownByRole && alike.length === 1) ? alike[0] : undefined);
    return copy ? [[field, copy]] : [];
  });
}

function singleCopies(transition: Transition, bridge: BridgeUnderTest): TamperingIdea[] {
  const clock = CLOCKS[transition.lifecycle.clock.chosen];
  const thirdChain = toThirdChain(transition, bridge);
  const edit: FieldEdit = (field, honest, context) => {
    const value = honest.get(field.path);
    if (field.role === "deadline" && !clock.isRelative) return writeDeadline(clock, -1, context.now);
    if (isChain(field.role)) return thirdChain(field, honest, context);
    return isWhole(value) ? BigInt(value) + 1n : another(field.form, [value], bridge);
  };
  const breaksOf = ({ role }: ArgumentField): CallTampering["breaks"] => {
    if (role === guardedSide(transition) && isAmong(["deposit", "fill"], transition.stage)) return "chain";
    return role === "deadline" && isOpener(transition) && !clock.isRelative ? "deadline" : undefined;
  };
  return copiesOf(fieldsOf(transition)).flatMap((copies) => {
    const [outer] = copies;
    const fieldName = outer.role === "other" ? outer.name : outer.role;
    return copies.map((field) => ({
      name: `${field.path} alone`,
      fields: [field],
      edit,
      breaks: breaksOf(field),
      copy: { fieldName, field },
    }));
  });
}

function wrongSecret(transition: Transition): TamperingIdea {
  const edit: FieldEdit = ({ form }, _, { order }) => secretOf(order, form, "decoy");
  return { name: "another secret", fields: fieldsWith(transition, "secret"), edit, breaks: "preimage" };
}

/** A contract may rightly accept these. They are tried for the guards that they reach. */
function explorations(transition: Transition, bridge: BridgeUnderTest): TamperingIdea[] {
  const ideas: TamperingIdea[] = [];
  const thirdChain = toThirdChain(transition, bridge);
  if (transition.stage === "deposit" || transition.stage === "message handler")
    ideas.push({ name: OTHER_DESTINATION, fields: fieldsWith(transition, "destination chain"), edit: thirdChain });
  if (transition.stage === "fill")
    ideas.push({ name: "another origin", fields: fieldsWith(transition, "origin chain"), edit: thirdChain });
  const amounts = fieldsWith(transition, "amount");
  const signedAmounts = amounts.filter(({ form }) => form.kind === "integer" && form.min < 0n);
  ideas.push({ name: "no amount", fields: amounts, edit: () => 0n });
  ideas.push({ name: "a negative amount", fields: signedAmounts, edit: () => -1n });
  if (!isOpener(transition)) {
    const edit: FieldEdit = ({ form, path }, honest) => another(form, [honest.get(path)], bridge);
    ideas.push({ name: "an unknown order", fields: fieldsWith(transition, "uniqueness"), edit });
  }
  return ideas;
}

/** Whether it has fields, and gives each a value that fits and is not the honest one. */
function changesEveryField(
  { fields, edit }: TamperingIdea,
  { honest }: Transition,
  { port }: BridgeUnderTest,
): boolean {
  const changes = (field: ArgumentField): boolean => {
    const value = fit(edit(field, honest.values, { order: 1, now: honest.now }), field.form, port.addresses);
    return value !== undefined && !isSame(value, honest.values.get(field.path));
  };
  return fields.length > 0 && fields.every(changes);
}

function tamperingOf({ fields, edit, ...rest }: TamperingIdea): CallTampering {
  return { ...rest, edits: new Map(fields.map((field) => [field.path, edit.bind(undefined, field)])) };
}

/** Adds whether the contract checks the copy that is changed. Only a call that is otherwise honest can show that. */
function withCopyTried(tampering: CallTampering, transition: Transition, bridge: BridgeUnderTest): CallTampering {
  const { copy } = tampering;
  const call = copy && lastOf(bridge, tamperedPath(transition, tampering));
  if (!copy || !call) return tampering;
  const keepsKeys = call.outcome.writtenEntries.every((id) => transition.honest.outcome.writtenEntries.includes(id));
  const { path, isEncoded } = copy.field;
  const givesOut = (value: unknown): boolean => call.outcome.outputs.some((it) => isSame(it.value, value));
  const isOverwritten =
    isEncoded && keepsKeys && !givesOut(call.values.get(path)) && givesOut(transition.honest.values.get(path));
  return {
    ...tampering,
    isOverwritten,
    copy: { ...copy, isChecked: !tookEffect(call), isHint: keepsKeys && !isEncoded },
  };
}

/**
 * For a call that is tied to this chain by its id. If that id stays the same whatever chain the call names, the contract
 * works it out from its own.
 */
function keepsIds(anotherChain: CallTampering | undefined, transition: Transition, bridge: BridgeUnderTest): boolean {
  const ids = fieldsWith(transition, "uniqueness").filter(
    ({ path }) => transition.plan.sources.get(path)?.chosen.late === "compared",
  );
  const call = anotherChain && ids.length > 0 ? lastOf(bridge, tamperedPath(transition, anotherChain)) : undefined;
  return (
    call !== undefined &&
    tookEffect(call) &&
    ids.every(({ path }) => isSame(call.values.get(path), transition.honest.values.get(path)))
  );
}

export function tamperingsOf(
  transition: Transition,
  far: FarChain | undefined,
  bridge: BridgeUnderTest,
): CallTampering[] {
  if (transition.stage === "step" || transition.lifecycle.isLocal) return [];
  const ideas = [
    ...wrongChains(transition, bridge),
    ...singleCopies(transition, bridge),
    wrongSecret(transition),
    ...explorations(transition, bridge),
  ];
  const changes = ideas
    .filter((idea) => changesEveryField(idea, transition, bridge))
    .map((idea) => withCopyTried(tamperingOf(idea), transition, bridge));
  if (!worksOnFarChain(transition, far, bridge)) return changes;
  const isRefusedFar = !takesEffect(bridge, tamperedPath(transition, SENT_FAR));
  const isOverwritten =
    isRefusedFar &&
    keepsIds(
      changes.find(({ breaks }) => breaks === "chain"),
      transition,
      bridge,
    );
  if (fieldsWith(transition, guardedSide(transition)).length > 0)
    return [...changes.map((it) => (isOverwritten && it.breaks === "chain" ? { ...it, isOverwritten } : it)), SENT_FAR];
  // A call that names no chain, and that nobody else signed, is its sender's to make on any.
  const isForOneChain = isRefusedFar
    ? isTiedToChain(transition, bridge)
    : transition.stage === "deposit" && transition.needsSignature;
  return isForOneChain ? [...changes, SENT_FAR] : changes;
}
