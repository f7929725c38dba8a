// A stand-in consents to all. If it was handed the value at issue, the contract that it stands for may hold the guard.
import type { BridgeUnderTest } from "../bridge.js";
import { fieldsOf } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { wordOf } from "../interface/abi-payloads.js";
import type { FieldRole, IntentViolation } from "../taxonomy.js";
import type { OrderSituation } from "./oracle.js";
import { guardedSide } from "./tamperings.js";

const valuesOf = ({ transition, values }: PerformedCall, wanted: FieldRole): unknown[] =>
  fieldsOf(transition)
    .filter(({ role, path }) => role === wanted && values.has(path))
    .map(({ path }) => values.get(path));

function atIssue(violation: IntentViolation, { orderHistory }: OrderSituation, call: PerformedCall): unknown[] {
  const ofOrder = (role: FieldRole): unknown[] => [call, ...orderHistory].flatMap((it) => valuesOf(it, role));
  if (violation.endsWith("wrong_chain")) return ofOrder(guardedSide(call.transition));
  if (violation.endsWith("expired") || violation === "early_refund") return ofOrder("deadline");
  // A bridge that keeps a record of the order has the guard to keep too.
  if (call.transition.honest.outcome.writtenEntries.length > 0) return [];
  const hashes = call.outcome.outputs.filter(({ value }) => value instanceof Uint8Array).map(({ value }) => value);
  return [...ofOrder("uniqueness"), ...hashes];
}

export function standInDoubt(
  violation: IntentViolation,
  situation: OrderSituation,
  call: PerformedCall,
  { port }: BridgeUnderTest,
): string | undefined {
  const { standInCalls } = call.outcome;
  if (standInCalls.length === 0) return undefined;
  const words = atIssue(violation, situation, call).map((value) => wordOf(value, port.addresses));
  const asked = standInCalls.find((it) => it.words.some((word) => word !== 0n && words.includes(word)));
  return (
    asked &&
    `the call was accepted, but the guard may be in ${asked.name}, which is a stand-in. Give that contract's file too.`
  );
}
