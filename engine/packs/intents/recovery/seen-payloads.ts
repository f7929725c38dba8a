// Learns how an order is ABI-encoded, from bytes that a deposit gives out for the other chain to read.
import type { Form, NamedForm } from "../../../contract/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { fieldsOf, isOpener, type Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { rehearse } from "../calls/rehearsal.js";
import { WORD_BYTES, wordOf } from "../interface/abi-payloads.js";
import type { ArgumentField, PayloadType } from "../interface/layout.js";
import { holderIn } from "../interface/payload-choices.js";
import type { Recovery } from "./recover.js";
import { chainsOn } from "../sources/chain-sources.js";
import type { BridgeFacts } from "../sources/value-source.js";
import { EXPOSED_CLASSES, type FieldRole, GUARDED_CLASSES } from "../taxonomy.js";

/** A value in each of two orders, by which a count is told from a constant. */
type Pair = readonly [first: bigint, second: bigint];

interface KnownValue {
  readonly role: FieldRole;
  readonly words: Pair;
  readonly isNumber: boolean;
}

const WORD: Form = { kind: "bytes", length: WORD_BYTES };
const NUMBER: Form = { kind: "integer", min: 0n, max: 2n ** 256n - 1n, isNarrow: false };
const FEWEST_WORDS = 3;
const MOST_WORDS = 64;
const CARRIED: readonly FieldRole[] = [...GUARDED_CLASSES, ...EXPOSED_CLASSES, "depositor"];

/** A word is named after its class, in a way that the rules read as that class. */
const nameFor = (role: FieldRole, place: number): string =>
  `word${place}_${role === "uniqueness" ? "nonce" : role.replace(" ", "_")}`;

function knownValues(
  deposit: Transition,
  calls: readonly [PerformedCall, PerformedCall],
  facts: BridgeFacts,
): KnownValue[] {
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

function wordsIn(bytes: unknown): bigint[] {
  const isWords =
    bytes instanceof Uint8Array && bytes.length % WORD_BYTES === 0 && bytes.length <= MOST_WORDS * WORD_BYTES;
  const digits = isWords ? Buffer.from(bytes).toString("hex") : "";
  return (digits.match(/.{64}/g) ?? []).map((word) => BigInt(`0x${word}`));
}

/** Undefined if a chain or a deadline is not found among the words, as its templates could then pass unseen. */
function typeOf(words: readonly Pair[], known: readonly KnownValue[], deposit: Transition): PayloadType | undefined {
  const constants = new Map<string, unknown>();
  const used: KnownValue[] = [];
  const fields = words.map(([first, second], place): NamedForm => {
    const matches = known.filter((it) => it.words[0] === first && it.words[1] === second);
    const match = matches.find((it) => !used.includes(it)) ?? matches[0];
    if (match) used.push(match);
    if (match) return { name: nameFor(match.role, place), form: match.isNumber ? NUMBER : WORD };
    if (first !== second) return { name: nameFor("uniqueness", place), form: first < 2n ** 64n ? NUMBER : WORD };
    constants.set(`word${place}`, first);
    return { name: `word${place}`, form: NUMBER };
  });
  const guarded = fieldsOf(deposit).filter(({ role }) => role === "destination chain" || role === "deadline");
  const isWholeOrder = used.length >= FEWEST_WORDS && guarded.every(({ role }) => used.some((it) => it.role === role));
  const record = { kind: "record", name: `what ${deposit.name} encodes`, fields } as const;
  return isWholeOrder ? { record, encoding: "flat abi", constants } : undefined;
}

function seenPayloadsOf(deposit: Transition, facts: BridgeFacts): PayloadType[] {
  const encoded = deposit.honest.outcome.outputs.filter(({ value }) => wordsIn(value).length >= FEWEST_WORDS);
  if (encoded.length === 0) return [];
  const [first, second] = rehearse(
    facts.bridge,
    [1, 2].map((order) => ({ transition: deposit, order })),
  ).map(({ call }) => call);
  if (!first || !second || second.outcome.error) return [];
  const known = knownValues(deposit, [first, second], facts);
  return encoded.flatMap(({ path }) => {
    const [one = [], other = []] = [first, second].map(({ outcome }) =>
      wordsIn(outcome.outputs.find((it) => it.path === path)?.value),
    );
    const pairs = one.map((word, at): Pair => [word, other[at] ?? word]);
    return typeOf(pairs, known, deposit) ?? [];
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
