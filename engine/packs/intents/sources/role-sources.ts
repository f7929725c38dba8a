// The values that a field may have by its role alone, the likeliest first.
import { addressOf } from "../../../core/index.js";
import { fit, likelyCandidates, rankingContext } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { WORD_BYTES, wordOf } from "../interface/abi-payloads.js";
import { SIGNATURE_LENGTH } from "../interface/field-roles.js";
import type { ArgumentField, ArgumentLayout } from "../interface/layout.js";
import { isChain } from "../taxonomy.js";
import { chainSources } from "./chain-sources.js";
import { AMOUNT, MOST_GUESSES, numbered, secretOf, WHOLE_COIN } from "./made-up.js";
import { party, partySources } from "./party-sources.js";
import { paymentSources } from "./payment-sources.js";
import { signerSources } from "./signature-sources.js";
import { type BridgeFacts, type CallPurpose, fixed, THE_SOLVER, type ValueSource } from "./value-source.js";

const A_WHILE = 1000n;

const computed = (label: string, value: ValueSource["value"], late?: ValueSource["late"]): ValueSource => ({
  label,
  value,
  late,
});

/** For a field that the templates know nothing about: a value that changes the least, and then the usual ones. */
function plainSources(field: ArgumentField, { port, shape }: BridgeUnderTest): ValueSource[] {
  const { form, name } = field;
  const likely = likelyCandidates(form, field, rankingContext(port.now));
  let neutral: unknown[] = [];
  let literals: string[] = [];
  if (form.kind === "flag" && says(name, "flag for a special path")) neutral = [false];
  else if (form.kind === "integer" && !says(name, "decimals")) neutral = [1, 0];
  else if (form.kind === "bytes" && form.length === undefined) neutral = [Buffer.alloc(0)];
  else if (form.kind === "text") literals = ["", ...shape.constants.texts.slice(0, 3 * MOST_GUESSES)];
  return [...neutral, ...likely, ...literals].map(fixed);
}

/** For bytes that may have to equal a hash that the contract works out. */
function digestSources(field: ArgumentField, { fields }: ArgumentLayout): ValueSource[] {
  const { form } = field;
  if (form.kind !== "bytes" || form.length === undefined) return [];
  // Each field has a placeholder of its own, by which its comparison is found.
  const offset = 256 * (1 + fields.indexOf(field));
  return [computed("what the contract compares it with", ({ order }) => numbered(offset + order, form), "compared")];
}

/** An order may have only the hash of some data that a later call gives. That call is tried with none. */
function emptyHashSources({ name, form }: ArgumentField, { port }: BridgeUnderTest): ValueSource[] {
  const [hash] = port.cryptography.hashes.values();
  return hash && form.kind === "bytes" && says(name, "hash of data") ? [fixed(hash(new Uint8Array()))] : [];
}

/** Where chains spell addresses in different ways, an order has them as text, the bridge's own among them. */
function withOwnAddress(
  sources: readonly ValueSource[],
  { form }: ArgumentField,
  { contract, port }: BridgeUnderTest,
): readonly ValueSource[] {
  const printed = port.addresses.checksummed?.(addressOf(contract)) ?? contract;
  return form.kind === "text" ? sources.toSpliced(1, 0, fixed(printed), party(contract)) : sources;
}

/** On a chain whose values are words, a contract may keep an address, a signature or an amount in any of them. */
function untypedSources(field: ArgumentField, layout: ArgumentLayout, bridge: BridgeUnderTest): ValueSource[] {
  const { port, tokens, parties, contract } = bridge;
  const { form } = field;
  if (!port.hasSender) return [];
  if (form.kind === "integer")
    return [...tokens.slice(0, 1).map((it) => wordOf(it, port.addresses)), AMOUNT].map(fixed);
  if (form.kind !== "bytes") return [];
  const addresses = [party(parties.recipient), THE_SOLVER, party(contract)];
  if (form.length !== undefined) return addresses;
  const inWord = computed("the solver in a word", ({ solver }) =>
    fit(solver, { kind: "bytes", length: WORD_BYTES }, port.addresses),
  );
  return [inWord, ...addresses, ...signerSources(field, layout, bridge)];
}

/** For a time that is no deadline. */
function momentSources({ name }: ArgumentField): ValueSource[] {
  const present = [computed("the time", ({ now }) => now.timestamp), computed("the ledger", ({ now }) => now.ledger)];
  // It lies before any deadline that has passed, or a check of their order would refuse a late call in that guard's place.
  if (says(name, "start of an order"))
    return [computed("a while ago", ({ now }) => now.timestamp - A_WHILE), ...present, fixed(0)];
  if (says(name, "exclusivity")) return [fixed(0), ...present];
  // These count seconds from the deposit. The public may withdraw later than the order's own solver.
  if (says(name, "withdrawal")) return [fixed(says(name, "public") ? 300 : 30), ...present, fixed(0)];
  return says(name, "finality") ? [fixed(10), ...present, fixed(0)] : [...present, fixed(0)];
}

export function roleSources(
  field: ArgumentField,
  layout: ArgumentLayout,
  purpose: CallPurpose,
  facts: BridgeFacts,
): ValueSource[] {
  const { role, form } = field;
  const { bridge } = facts;
  if (isChain(role)) return chainSources(field, purpose, facts);
  switch (role) {
    case "uniqueness":
      return [
        computed("the order's number", ({ order }) => numbered(order, form)),
        ...digestSources(field, layout),
        computed("a count from 0", ({ earlier }) => numbered(earlier, form)),
        computed("a count from 1", ({ earlier }) => numbered(earlier + 1, form)),
      ];
    case "deadline":
      return [computed("the deadline", (context) => context.deadlineOf(field))];
    case "moment":
      return momentSources(field);
    case "amount":
      return [
        AMOUNT,
        (AMOUNT * 99n) / 100n,
        AMOUNT / 100n,
        1000n,
        AMOUNT * 1000n,
        ...(bridge.port.coin ? [WHOLE_COIN] : []),
      ].map(fixed);
    case "payment":
      return paymentSources(layout, purpose);
    case "fee":
      return [0n, 1n, AMOUNT / 1000n, AMOUNT / 100n, AMOUNT / 10n].map(fixed);
    case "secret":
      return [computed("the secret", ({ order }) => secretOf(order, form))];
    case "hashlock":
      // Both chains of a swap must have the hash, and nearly all have SHA-256.
      return [...bridge.port.cryptography.hashes]
        .sort(([left], [right]) => Number(right === "SHA-256") - Number(left === "SHA-256"))
        .map(([name, hash]) =>
          computed(`the ${name} of the secret`, ({ order }) => hash(secretOf(order, form) as Buffer)),
        );
    case "signature": {
      if (bridge.port.cryptography.recoversSigners)
        return [...signerSources(field, layout, bridge), ...plainSources(field, bridge)];
      const length = form.kind === "bytes" ? (form.length ?? SIGNATURE_LENGTH) : 0;
      return [computed("a signature", () => Buffer.alloc(length), "signed"), ...plainSources(field, bridge)];
    }
    case "public key":
      return [bridge.parties.depositor, ...bridge.admins, bridge.parties.solver].map(party);
    case "payload":
      return [...plainSources(field, bridge), ...untypedSources(field, layout, bridge)];
    case "other":
      if (form.kind === "address") return partySources(field, layout, purpose.stage, bridge);
      // Two numbers in a row of a list are a token and its amount, where an address is a number.
      if (form.kind === "integer" && /\.0\.[01]$/.test(field.path))
        return [
          ...untypedSources(field, layout, bridge).slice(Number(field.path.at(-1))),
          ...plainSources(field, bridge),
        ];
      // A limit that a setting puts on orders must leave them room.
      if (purpose.stage === "step" && form.kind === "integer" && says(field.name, "ceiling"))
        return [fixed(WHOLE_COIN ** 2n), ...plainSources(field, bridge)];
      // The hash of a type is a constant that only the contract can show.
      if (says(field.name, "selects an action"))
        return [...digestSources(field, layout), ...plainSources(field, bridge)];
      if (says(field.name, "the contract itself")) return [party(bridge.contract), ...plainSources(field, bridge)];
      return [
        ...emptyHashSources(field, bridge),
        ...withOwnAddress(plainSources(field, bridge), field, bridge),
        ...digestSources(field, layout),
        ...untypedSources(field, layout, bridge),
      ];
    default:
      return [...partySources(field, layout, purpose.stage, bridge), ...plainSources(field, bridge)];
  }
}
