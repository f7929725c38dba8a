import ms from "ms";
import * as z from "zod";
import type { ContractInterface } from "../../contract/index.js";
import { type Duration, type Participant, suggest, SuiteError } from "../../core/index.js";
import { listOf, participant } from "../options.js";
import { type ClockName, CLOCKS } from "./calls/clocks.js";
import { isAbiDeclaration } from "./interface/abi-payloads.js";
import type { FunctionCandidate } from "./interface/candidates.js";
import type { ArgumentField } from "./interface/layout.js";
import { type FieldRole, type OrderStage, ROLES, STAGES } from "./taxonomy.js";

/** By function, and then by the path of an argument, such as `order.nonce`. */
export type IntentArguments = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

export interface IntentsOptions {
  readonly contract: Participant;
  /** A depositor, a solver, a recipient and a second solver, each of whom holds the tokens. Any more are not used. */
  readonly actors: readonly Participant[];
  /** Those whom set-up gave a part. */
  readonly admins?: readonly Participant[] | Participant;
  /** Orders are in the first, unless the contract refuses that. */
  readonly tokens: readonly Participant[] | Participant;
  readonly functions?: Readonly<Record<string, OrderStage | "ignore">>;
  /** By a field's name, its path, or `function.path`. */
  readonly fields?: Readonly<Record<string, FieldRole>>;
  /** What some bytes hold: a struct's name, or ABI-encoded fields as in `(uint256 nonce, uint32 to)`. They are named as for `fields`. */
  readonly payloads?: Readonly<Record<string, string>>;
  /** Values that stay as given. A function is given `{ args, order }`, and gives the value. */
  readonly arguments?: IntentArguments;
  /** Values to try first. One that does not fit its type is passed over. */
  readonly hints?: IntentArguments;
  /** What a deadline's number means. */
  readonly clock?: ClockName;
  /** How long an honest order lasts. */
  readonly term?: Duration;
  /** False adds nothing to set-up: no routes, roles, allowances or spare funds. */
  readonly prepare?: boolean;
  /** What `setUpBridge` did, for the report. */
  readonly deployment?: readonly string[];
  /** Why it could not set the contract up. Only its interface and its source are then read. */
  readonly obstacle?: string;
  /** Invariants whose findings are as intended. */
  readonly accept?: readonly string[];
}

const TERM = 'expected a duration from "1s" to "365d"';
const toSeconds = (text: string): number =>
  /[a-z]$/i.test(text) ? Math.round(ms(text as ms.StringValue) / 1000) : NaN;

const mapOf = <T>(item: z.ZodType<T>): z.ZodType<Map<string, T>> =>
  z
    .record(z.string(), item, "expected a record")
    .default({})
    .transform((it) => new Map(Object.entries(it)));

export const intentsOptions = z.strictObject({
  contract: participant("a contract"),
  actors: z
    .array(participant("an actor"), "expected a list of actors")
    .refine(
      (it) => new Set(it.slice(0, 4)).size === 4,
      "expected four actors: a depositor, a solver, a recipient and a second solver",
    ),
  admins: listOf(participant("an actor")).default([]),
  tokens: listOf(participant("a token")),
  functions: mapOf(z.enum([...STAGES, "ignore"])),
  fields: mapOf(z.enum(ROLES)),
  payloads: mapOf(z.string("expected the name of a struct")),
  arguments: mapOf(mapOf(z.unknown())),
  hints: mapOf(mapOf(z.unknown())),
  clock: z.enum(Object.keys(CLOCKS) as ClockName[]).optional(),
  term: z
    .string(TERM)
    .transform(toSeconds)
    .refine((it) => it >= 1 && it <= 365 * 86_400, TERM)
    .optional(),
  prepare: z.boolean().default(true),
  deployment: z.array(z.string()).default([]),
  obstacle: z.string().optional(),
  accept: z.array(z.string()).default([]),
});

export type CheckedOptions = z.output<typeof intentsOptions>;

export function requireKnown(option: string, noun: string, given: Iterable<string>, known: readonly string[]): void {
  for (const name of given)
    if (!known.includes(name))
      throw new SuiteError(`intents: ${option}: there is no ${noun} "${name}". ${suggest(name, [...new Set(known)])}`);
}

/** A misspelt override would otherwise change nothing, in silence. */
export function checkNames(
  options: CheckedOptions,
  shape: ContractInterface,
  candidates: readonly FunctionCandidate[],
): void {
  const writers = shape.functions.filter(({ isView }) => !isView).map(({ name }) => name);
  const allFieldsOf = ({ layouts }: FunctionCandidate): ArgumentField[] => layouts.flatMap(({ fields }) => fields);
  const fields = candidates.flatMap((it) =>
    allFieldsOf(it).flatMap(({ path, name }) => [name, path, `${it.name}.${path}`]),
  );
  requireKnown("functions", "function", options.functions.keys(), writers);
  requireKnown(
    "payloads",
    "struct",
    [...options.payloads.values()].filter((it) => !isAbiDeclaration(it)),
    shape.records.map(({ name }) => name),
  );
  requireKnown("payloads", "field", options.payloads.keys(), fields);
  requireKnown("fields", "field", options.fields.keys(), fields);
  requireKnown("arguments", "function", options.arguments.keys(), writers);
  for (const it of candidates)
    requireKnown(
      `arguments.${it.name}`,
      "argument",
      options.arguments.get(it.name)?.keys() ?? [],
      allFieldsOf(it).map(({ path }) => path),
    );
}
