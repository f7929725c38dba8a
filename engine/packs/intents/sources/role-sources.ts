// The values that a field may have by its role alone, the likeliest first.
import { likelyCandidates, rankingContext } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { SIGNATURE_LENGTH } from "../interface/field-roles.js";
import type { ArgumentField, ArgumentLayout } from "../interface/layout.js";
import { isChain } from "../taxonomy.js";
import { chainSources } from "./chain-sources.js";
import { AMOUNT, MOST_GUESSES, numbered, secretOf } from "./made-up.js";
import { party, partySources } from "./party-sources.js";
import { type BridgeFacts, type CallPurpose, fixed, type ValueSource } from "./value-source.js";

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

/** For a time that is no deadline. */
function momentSources({ name }: ArgumentField): ValueSource[] {
  const present = [computed("the time", ({ now }) => now.timestamp), computed("the ledger", ({ now }) => now.ledger)];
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
      return [AMOUNT, (AMOUNT * 99n) / 100n, AMOUNT / 100n, 1000n, AMOUNT * 1000n].map(fixed);
    case "fee":
      return [0n, 1n, AMOUNT / 1000n, AMOUNT / 100n, AMOUNT / 10n].map(fixed);
    case "secret":
      return [computed("the secret", ({ order }) => secretOf(order, form))];
    case "hashlock":
      return [...bridge.port.cryptography.hashes].map(([name, hash]) =>
        computed(`the ${name} of the secret`, ({ order }) => hash(secretOf(order, form) as Buffer)),
      );
    case "signature": {
      const length = form.kind === "bytes" ? (form.length ?? SIGNATURE_LENGTH) : 0;
      return [computed("a signature", () => Buffer.alloc(length), "signed"), ...plainSources(field, bridge)];
    }
    case "public key":
      return [bridge.parties.depositor, ...bridge.admins, bridge.parties.solver].map(party);
    case "payload":
      return plainSources(field, bridge);
    case "other":
      if (form.kind === "address") return partySources(field, layout, purpose.stage, bridge);
      return [...plainSources(field, bridge), ...digestSources(field, layout)];
    default:
      return [...partySources(field, layout, purpose.stage, bridge), ...plainSources(field, bridge)];
  }
}
