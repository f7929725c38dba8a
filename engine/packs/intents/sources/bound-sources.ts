// The values that a later call may take from the call that opened its order: what that was given, and what it gave out.
import type { Cryptography } from "../../../contract/index.js";
import { plainName } from "../../../infer/words/split.js";
import type { NamedValue } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import type { PerformedCall } from "../calls/order-call.js";
import type { ArgumentField } from "../interface/layout.js";
import { isAmong } from "../taxonomy.js";
import type { ValueSource } from "./value-source.js";

export interface BoundSources {
  /** These come before the values that the field's role suggests. */
  readonly likely: readonly ValueSource[];
  readonly possible: readonly ValueSource[];
}

const fromInput = ({ path }: ArgumentField): ValueSource => ({
  label: `the opening's ${path}`,
  value: ({ opening }) => opening?.values.get(path),
});

const fromOutput = ({ path }: NamedValue): ValueSource => ({
  label: `the opening's ${path}`,
  value: ({ opening }) => opening?.outcome.outputs.find((output) => output.path === path)?.value,
});

/** Solidity's parameters often differ from their fields by an underscore. */
const isSameName = (left: string, right: string): boolean => plainName(left) === plainName(right);

const lastTwoSteps = (path: string): string => path.split(".").slice(-2).join();

/** A later call may take only the hash of some bytes that the opening call took whole. */
function hashesOf(input: ArgumentField, { hashes }: Cryptography): ValueSource[] {
  if (input.form.kind !== "bytes" || input.form.length !== undefined) return [];
  return [...hashes].slice(0, 1).map(([name, hash]) => ({
    label: `the ${name} of the opening's ${input.path}`,
    value: ({ opening }) => hash((opening?.values.get(input.path) as Uint8Array | undefined) ?? new Uint8Array()),
  }));
}

export function boundSources(field: ArgumentField, opening: PerformedCall, cryptography: Cryptography): BoundSources {
  const { role, name, record, form } = field;
  const inputs = opening.transition.plan.layout.fields.filter(({ path }) => opening.values.has(path));
  const { outputs } = opening.outcome;

  const namesakes = inputs.filter((it) => isSameName(it.name, name));
  const ofSameRecord = namesakes.filter((it) => record !== undefined && it.record === record);
  // An order may hold one type twice, as its input and its output, and then the parent's name tells them apart.
  const ofSameParent = ofSameRecord.filter((it) => lastTwoSteps(it.path) === lastTwoSteps(field.path));
  const exact = [...ofSameParent, ...ofSameRecord].map(fromInput);

  const namedInputs = namesakes.map(fromInput);
  const namedOutputs = outputs.filter((it) => isSameName(it.name, name)).map(fromOutput);
  // A deadline may go in as a span of time, and come out as the time that later calls must repeat.
  const named = role === "deadline" ? [...namedOutputs, ...namedInputs] : [...namedInputs, ...namedOutputs];
  const ofSameRole = inputs.filter((it) => it.role === role && role !== "other").map(fromInput);
  // A deposit in coin may name no amount.
  const paid = role === "amount" ? inputs.filter((it) => it.role === "payment").map(fromInput) : [];
  const returned = outputs.filter(({ path }) => path === "return");
  const ids = [...returned, ...outputs.filter((it) => says(it.name, "identifier", "key"))].map(fromOutput);

  const isCaller = record === undefined && isAmong(["solver", "caller", "authority", "depositor"], role);
  if (isCaller) return { likely: exact, possible: named };
  // These belong to the later call itself, whatever the opening call had under their names.
  if (isAmong(["secret", "signature", "public key", "fee"], role)) return { likely: exact, possible: [] };
  if (role === "payment") return { likely: [], possible: [] };
  const hashed = inputs
    .filter((it) => plainName(`${it.name}_hash`) === plainName(name))
    .flatMap((it) => hashesOf(it, cryptography));
  const mayBeId = role === "uniqueness" || (role === "other" && record === undefined && form.kind !== "address");
  return {
    likely: [
      ...exact,
      ...named,
      ...hashed,
      ...(role === "uniqueness" ? ids : []),
      ...ofSameRole,
      ...(ofSameRole.length > 0 ? [] : paid),
    ],
    possible: mayBeId || role === "payload" ? [...ids, ...outputs.map(fromOutput), ...inputs.map(fromInput)] : [],
  };
}
