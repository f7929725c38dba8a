// Who an address in a call may be, and who may send the call.
import { addressOf, nameOf, type Participant } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { ArgumentField, ArgumentLayout } from "../interface/layout.js";
import { type FieldRole, isAmong, type OrderStage } from "../taxonomy.js";
import { THE_SOLVER, type ValueSource } from "./value-source.js";

export const party = (who: Participant): ValueSource => ({ label: nameOf(who), value: () => who });

const usualCaller = (stage: OrderStage, { parties }: BridgeUnderTest): ValueSource =>
  stage === "deposit" || stage === "refund" ? party(parties.depositor) : THE_SOLVER;

/** Bytes of any length may hold an address as text. */
function asText(source: ValueSource): ValueSource {
  return {
    label: `${source.label} as text`,
    value: (context) => Buffer.from(addressOf(source.value(context) as Participant)),
  };
}

/** Where a function must name its caller and no field's name does, the first such address is taken for the caller. */
function likelyForUnnamed(
  field: ArgumentField,
  { fields }: ArgumentLayout,
  stage: OrderStage,
  bridge: BridgeUnderTest,
): ValueSource {
  const caller = usualCaller(stage, bridge);
  const callersRole = caller === THE_SOLVER ? "solver" : "depositor";
  const isCallerKnown = bridge.port.hasSender || fields.some(({ role }) => role === "caller" || role === callersRole);
  const isFirst = field === fields.find(({ role, form }) => role === "other" && form.kind === "address");
  if (isFirst && !isCallerKnown) return caller;
  return stage === "step" ? THE_SOLVER : party(bridge.parties.recipient);
}

/** The depositor comes first. */
function everyoneOf({ parties, admins, tokens, contract }: BridgeUnderTest): ValueSource[] {
  return [party(parties.depositor), THE_SOLVER, ...[parties.recipient, ...admins, ...tokens, contract].map(party)];
}

export function partySources(
  field: ArgumentField,
  layout: ArgumentLayout,
  stage: OrderStage,
  bridge: BridgeUnderTest,
): ValueSource[] {
  const depositor = party(bridge.parties.depositor);
  const recipient = party(bridge.parties.recipient);
  const admins = bridge.admins.map(party);
  const tokens = bridge.tokens.map(party);
  const byRole: Partial<Record<FieldRole, ValueSource[]>> = {
    // A depositor with a role could do what no user can.
    depositor: [stage === "step" && says(layout.entry.name, "role") ? THE_SOLVER : depositor],
    recipient: [recipient],
    solver: [THE_SOLVER],
    caller: [usualCaller(stage, bridge)],
    authority: admins,
    token: tokens,
    other: says(field.name, "wrapped coin") ? tokens.slice(-1) : [likelyForUnnamed(field, layout, stage, bridge)],
  };
  const isItself = field.role === "other" && says(field.name, "the contract itself");
  // An order may name a contract for the bridge to ask.
  const isAsked = isAmong(["other", "authority"], field.role) && says(field.name, "messenger", "contract");
  const standIns = bridge.admins.filter((it) => isAsked && bridge.port.isIdleAt?.(addressOf(it))).slice(-1);
  const likely = isItself ? [party(bridge.contract)] : [...standIns.map(party), ...(byRole[field.role] ?? [])];
  // The first stands for nobody too.
  const coins = bridge.port.coin?.spellings.map(party) ?? [];
  if (field.role === "token") return [...likely, ...coins, ...likely.map(asText), ...everyoneOf(bridge)];
  // With one party in both parts, nothing would show whose signature a call needs. A comparison can still ask for that.
  const others = everyoneOf(bridge).slice(Number(field.role === "recipient"));
  return [...likely, ...coins.slice(0, 1), ...likely.map(asText), ...others];
}

/** For a chain on which a call has one sender. An admin comes last, so one is chosen only if nobody else will do. */
export function senderSources(stage: OrderStage, { fields }: ArgumentLayout, bridge: BridgeUnderTest): ValueSource[] {
  const { depositor, recipient } = bridge.parties;
  const usual = usualCaller(stage, bridge);
  const other = usual === THE_SOLVER ? party(depositor) : THE_SOLVER;
  const admins = bridge.admins.map(party);
  // A secret is told by the one whom it pays.
  if (stage === "fill" && fields.some(({ role }) => role === "secret"))
    return [party(recipient), usual, other, ...admins];
  return [usual, other, party(recipient), ...admins];
}
