// What each field of an order probably is, going by its name and its form.
import type { Form } from "../../../contract/index.js";
import type { FormPlace } from "../../../infer/values/index.js";
import { says, wordsAbout } from "../../../infer/words/says.js";
import type { FieldRole } from "../taxonomy.js";
import type { ArgumentField } from "./layout.js";
import { FIELD_RULES } from "./rules.js";

export interface FieldMeaning {
  readonly role: FieldRole;
  /** The reason, for the report. */
  readonly why: string;
  /** Whether its name is too common to count towards an order. */
  readonly isWeak: boolean;
}

export interface NamingHints {
  /** Whether any function takes a secret. */
  readonly hasSecret: boolean;
  /** A suite's own word, by `function.path`, path or name. */
  readonly fields: ReadonlyMap<string, FieldRole>;
  /** The name of a number that is on trial as the deadline. */
  readonly onTrial?: string;
}

export const BY_THE_SUITE = "the suite";
export const SIGNATURE_LENGTH = 64;
const UNKNOWN: FieldMeaning = { role: "other", why: "", isWeak: false };

function meaningByRules(name: string, form: Form, hasSecret: boolean): FieldMeaning | undefined {
  for (const { role, topics, kinds, isWeak = false, needsSecret } of FIELD_RULES) {
    if (!kinds.includes(form.kind) || (needsSecret && !hasSecret)) continue;
    const words = topics.map((topic) => wordsAbout(name, topic)).find(Boolean);
    if (words) return { role, why: `named "${words}"`, isWeak };
  }
  return undefined;
}

function meaningByName({ name, parentName }: FormPlace, form: Form, hasSecret: boolean): FieldMeaning | undefined {
  const own = meaningByRules(name, form, hasSecret);
  // `source.chain` says more than `chain` alone.
  if (own && own.role !== "chain") return own;
  const withParent = meaningByRules(`${parentName}_${name}`, form, hasSecret);
  // Every field of an `order` would pass for a payload.
  return withParent?.role === "payload" ? own : (withParent ?? own);
}

export function meaningOfField(functionName: string, place: FormPlace, form: Form, hints: NamingHints): FieldMeaning {
  const { name, path } = place;
  const given = [`${functionName}.${path}`, path, name].map((key) => hints.fields.get(key)).find(Boolean);
  if (given) return { role: given, why: BY_THE_SUITE, isWeak: false };
  if (name === hints.onTrial && form.kind === "integer")
    return { role: "deadline", why: "an answer changes at that time", isWeak: false };
  const length = form.kind === "bytes" ? form.length : undefined;
  if (length === SIGNATURE_LENGTH) return { role: "signature", why: `${length} bytes`, isWeak: false };
  const meaning = meaningByName(place, form, hints.hasSecret) ?? UNKNOWN;
  // An encoded record has no fixed length.
  return meaning.role === "payload" && length !== undefined ? UNKNOWN : meaning;
}

/** Some names mean something else beside a function's other fields. */
export function roleAmongSiblings(
  { role, name, path, form, why }: ArgumentField,
  all: readonly ArgumentField[],
): FieldRole {
  if (why === BY_THE_SUITE) return role;
  // A time of withdrawal opens a window where a cancellation closes it, and is otherwise the end of one.
  const isWithdrawal = role === "moment" && says(name, "withdrawal") && !says(name, "start of a window");
  if (isWithdrawal && !all.some((it) => says(it.name, "cancellation"))) return "deadline";
  // A list of payments, each on a chain of its own, is an order's outputs.
  const item = /^.*\.0\.(?=[^.]+$)/.exec(path)?.[0];
  const isInItem = (wanted: FieldRole): boolean =>
    all.some((it) => it.role === wanted && it.path === `${item ?? ""}${it.name}`);
  if (role === "chain" && item !== undefined && isInItem("recipient") && isInItem("amount")) return "destination chain";
  // With no other recipient, a `destination` in text is an address on the far chain.
  const isDestinationText = role === "destination chain" && form.kind === "text" && name === "destination";
  return isDestinationText && !all.some((it) => it.role === "recipient") ? "recipient" : role;
}
