// The ways in which a function's bytes may hold an order, the likeliest first.
import type { FunctionFacts, RecordForm } from "../../../contract/index.js";
import { says } from "../../../infer/words/says.js";
import { plainName } from "../../../infer/words/split.js";
import { isAbiDeclaration, isPackedDeclaration, parseAbiDeclaration } from "./abi-payloads.js";
import type { NamingHints } from "./field-roles.js";
import { type ArgumentField, type ArgumentLayout, layOut, type Payload, type PayloadType } from "./layout.js";
import { stageByName } from "./rules.js";
import { scoreOf } from "./score.js";

export interface PayloadClues extends NamingHints {
  /** What the suite says, by `function.path`, path or name. */
  readonly payloads: ReadonlyMap<string, string>;
  readonly records: readonly RecordForm[];
  /** What the function's source decodes. */
  readonly decoded: FunctionFacts["decodes"] | undefined;
  readonly seen?: readonly PayloadType[];
}

type Layouts = [ArgumentLayout, ...ArgumentLayout[]];

const MOST_PAYLOAD_TYPES = 4;
const LEAST_WORTH = 2;

const isOpaque = ({ form, role }: ArgumentField): boolean =>
  form.kind === "bytes" && form.length === undefined && role === "other";

/** The bytes that are likeliest to hold an order. */
export const holderIn = ({ fields }: ArgumentLayout): ArgumentField | undefined =>
  fields.find(({ role }) => role === "payload") ?? fields.find(isOpaque);

function typesNamed(name: string, records: readonly RecordForm[]): PayloadType[] {
  if (!isAbiDeclaration(name))
    return records.filter((it) => it.name === name).map((record) => ({ record, encoding: "own" }));
  if (isPackedDeclaration(name)) return [{ record: parseAbiDeclaration(name), encoding: "packed" }];
  // The two differ only where a field has no fixed size.
  return (["flat abi", "abi"] as const).map((encoding) => ({ record: parseAbiDeclaration(name), encoding }));
}

/** The first has each argument's first decoding. A function may decode one in several ways, by a field that says which. */
function decodedSets(decoded: NonNullable<PayloadClues["decoded"]>): Payload[][] {
  const all = decoded.map(({ path, record, isFlat }): Payload => ({
    path,
    record,
    encoding: isFlat ? "flat abi" : "abi",
  }));
  const firsts = all.filter((payload) => all.find(({ path }) => path === payload.path) === payload);
  const others = all.filter((payload) => !firsts.includes(payload));
  return [firsts, ...others.map((other) => firsts.map((it) => (it.path === other.path ? other : it)))];
}

function worthOf({ fields }: ArgumentLayout): number {
  const inside = fields.filter(({ isEncoded }) => isEncoded);
  // What has a status is what the contract stores, and not what it is sent.
  const isStored = inside.some(({ name }) => says(name, "order's status"));
  return scoreOf(inside, false).total - (isStored ? 1.5 : 0);
}

const bestOf = (layouts: readonly ArgumentLayout[]): ArgumentLayout[] =>
  layouts.toSorted((left, right) => worthOf(right) - worthOf(left)).slice(0, MOST_PAYLOAD_TYPES);

/** @param plain With no payload. */
export function layoutsOf(plain: ArgumentLayout, clues: PayloadClues): Layouts {
  const { entry, fields } = plain;
  const { payloads, records, seen = [] } = clues;
  // A library takes a signature apart in the same way.
  const decoded = clues.decoded?.filter(
    ({ path }) => !fields.some((it) => it.path === path && it.role === "signature"),
  );
  const typeOf = ({ path, name }: ArgumentField): string | undefined =>
    [`${entry.name}.${path}`, path, name].map((key) => payloads.get(key)).find(Boolean);
  const holder = fields.find(typeOf) ?? holderIn(plain);
  const holding = (types: readonly PayloadType[]): ArgumentLayout[] =>
    holder ? types.map((type) => layOut(entry, clues, [{ ...type, path: holder.path }])) : [];

  const named = holder && typeOf(holder);
  if (named !== undefined) return [...holding(typesNamed(named, records)), plain] as ArgumentLayout[] as Layouts;
  if (decoded?.length)
    return [
      ...bestOf(decodedSets(decoded).map((set) => layOut(entry, clues, set))),
      plain,
    ] as ArgumentLayout[] as Layouts;
  // Where the source decodes nothing, only assembly could read a struct from the bytes.
  const taken = new Set(fields.map(({ record }) => record));
  const guesses = decoded ? [] : records.filter(({ name }) => !taken.has(name) && !says(name, "type that is no data"));
  // A struct that the bytes are named after is all that they could hold.
  const namesakes = guesses.filter(({ name }) => plainName(name) === plainName(holder?.name ?? ""));
  const guessed = holding(
    (namesakes.length > 0 ? namesakes : guesses).map((record) => ({ record, encoding: "own" })),
  ).filter((it) => worthOf(it) >= LEAST_WORTH);
  // Any bytes could hold what a deposit gave out, even a list of calls.
  const encoded = [...holding(stageByName(entry.name) ? seen : []), ...bestOf(guessed)];
  // Bytes that are not named like a payload are most likely none.
  return (holder && isOpaque(holder) ? [plain, ...encoded] : [...encoded, plain]) as Layouts;
}
