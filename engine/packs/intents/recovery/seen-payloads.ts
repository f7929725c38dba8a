// Learns how an order is encoded, from bytes that a deposit gives out for the other chain to read.
import type { Form } from "../../../contract/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { fieldsOf, isOpener, type Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { rehearse } from "../calls/rehearsal.js";
import { WORD_BYTES, wordOf } from "../interface/abi-payloads.js";
import type { ArgumentField, PayloadType } from "../interface/layout.js";
import { holderIn } from "../interface/payload-choices.js";
import { byteLayoutOf, type KnownValue, type Pair } from "./byte-layout.js";
import type { Recovery } from "./recover.js";
import { chainsOn } from "../sources/chain-sources.js";
import type { BridgeFacts } from "../sources/value-source.js";
import { EXPOSED_CLASSES, type FieldRole, GUARDED_CLASSES } from "../taxonomy.js";

const NUMBER: Form = { kind: "integer", min: 0n, max: 2n ** 256n - 1n, isNarrow: false };
const FEWEST_VALUES = 3;
/** Bytes of a word or less are an id, and no order. */
const SHORTEST = WORD_BYTES + 1;
const LONGEST = 64 * WORD_BYTES;
const CARRIED: readonly FieldRole[] = [...GUARDED_CLASSES, ...EXPOSED_CLASSES, "depositor"];

function knownValues(deposit: Transition, calls: Pair<PerformedCall>, facts: BridgeFacts): KnownValue[] {
  const { addresses } = facts.bridge.port;
  const known = (role: FieldRole, valueIn: (call: PerformedCall) => unknown): KnownValue => ({
    role,
    words: [wordOf(valueIn(calls[0]), addresses), wordOf(valueIn(calls[1]), addresses)],
    isNumber: isWhole(valueIn(calls[0])),
  });
  const given = (field: ArgumentField): KnownValue => known(field.role, ({ values }) => values.get(field.path));
  const [own] = chainsOn("own", NUMBER, facts);
  return [
    ...fieldsOf(deposit)
      .filter(({ role }) => CARRIED.includes(role))
      .map(given),
    ...(calls[0].deadlines ? [known("deadline", ({ deadlines }) => deadlines?.fill.at ?? 0)] : []),
    known("origin chain", () => own),
    known("depositor", () => facts.bridge.parties.depositor),
  ];
}

const mayBeOrder = (value: unknown): value is Uint8Array =>
  value instanceof Uint8Array && value.length >= SHORTEST && value.length <= LONGEST;

/** Undefined if a chain or a deadline is not found among the bytes, as its templates could then pass unseen. */
function typeOf(encoded: Pair<Buffer>, known: readonly KnownValue[], deposit: Transition): PayloadType | undefined {
  const { fields, constants, found } = byteLayoutOf(encoded, known);
  const guarded = fieldsOf(deposit).filter(({ role }) => role === "destination chain" || role === "deadline");
  const isWholeOrder =
    found.length >= FEWEST_VALUES && guarded.every(({ role }) => found.some((it) => it.role === role));
  const record = { kind: "record", name: `what ${deposit.name} encodes`, fields } as const;
  return isWholeOrder ? { record, encoding: "packed", constants } : undefined;
}

function seenPayloadsOf(deposit: Transition, facts: BridgeFacts): PayloadType[] {
  const encoded = deposit.honest.outcome.outputs.filter(({ value }) => mayBeOrder(value));
  if (encoded.length === 0) return [];
  const [first, second] = rehearse(
    facts.bridge,
    [1, 2].map((order) => ({ transition: deposit, order })),
  ).map(({ call }) => call);
  if (!first || !second || second.outcome.error) return [];
  const known = knownValues(deposit, [first, second], facts);
  return encoded.flatMap(({ path }) => {
    const [one, other] = [first, second].map(({ outcome }) => outcome.outputs.find((it) => it.path === path)?.value);
    if (!mayBeOrder(one) || !mayBeOrder(other) || one.length !== other.length) return [];
    return typeOf([Buffer.from(one), Buffer.from(other)], known, deposit) ?? [];
  });
}

/** None unless some fill takes bytes whose layout is not known. */
export function payloadsToTry({ candidates, lifecycles, facts }: Recovery): PayloadType[] {
  const transitions = lifecycles.flatMap((lifecycle) => lifecycle.transitions);
  const isUnderstood = (name: string): boolean =>
    transitions.some(
      (it) => it.name === name && fieldsOf(it).some(({ role }) => role === "amount" || role === "deadline"),
    );
  const isWanted = candidates.some(
    ({ name, named, layouts, facts: source }) =>
      named === "fill" && !isUnderstood(name) && !source?.decodes.length && layouts.some((layout) => holderIn(layout)),
  );
  const deposit = transitions.find((it) => it.stage === "deposit" && isOpener(it));
  return isWanted && deposit ? seenPayloadsOf(deposit, facts) : [];
}
