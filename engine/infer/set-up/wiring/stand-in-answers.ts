// What a missing dependency might answer, likeliest first. A stand-in has no spec, so each value shows its own type.
import type { ContractInterface, IntegerForm } from "../../../contract/interface.js";
import { ANSWER_NOW as NOW, type Reference } from "../../../contract/set-up-plan.js";
import {
  type Builder,
  type FormPlace,
  type LeafForm,
  likelyAnswer,
  type Made,
  placeOfParameter,
  valueBuilder,
  walk,
} from "../../values/index.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { wordsOf } from "../../words/split.js";

const ONE = 10_000_000n;
const MOST_STRUCTS = 12;
/** SEP-40's, which a caller's spec may leave out. */
const PRICE_DATA = { price: ONE, timestamp: NOW };

function integerAnswer(form: IntegerForm, { name, depth }: FormPlace): unknown {
  const { typeName = "" } = form;
  // A stand-in can put the present time only in a struct's own field.
  if (typeName === "u64" && depth === 1 && meaningOf(name, "number") === "time") return NOW;
  const value = likelyAnswer(form, name);
  if (typeName === "u32") return Number(value);
  return typeName === "i128" ? value : { [typeName.toLowerCase()]: value };
}

function leafAnswer(form: LeafForm, place: FormPlace, address: Reference): unknown {
  switch (form.kind) {
    case "integer":
      return integerAnswer(form, place);
    case "address":
      return address;
    case "flag":
      return true;
    case "text":
      return form.pattern ? { symbol: "example" } : "example";
    case "bytes":
      return new Uint8Array(form.length ?? 0);
    case "enum":
      return form.values[0];
    case "other":
      return undefined;
  }
}

/** The least that has the form: collections are empty, and optional values absent. */
function answerBuilder(address: Reference): Builder<Made> {
  return {
    ...valueBuilder({
      deepest: 4,
      leaf: (form, place) => ({ value: leafAnswer(form, place, address) }),
      isPresent: () => false,
      lengthOf: () => 0,
      caseOf: ([first]) => first,
    }),
    map: () => ({ value: new Map() }),
    union([first]) {
      const values = first?.build();
      return values && { value: [{ symbol: first?.tag }, ...values.map(({ value }) => value)] };
    },
  };
}

/** @param caller It declares the structs that it expects of others too. */
export function likelyAnswers(name: string, caller: ContractInterface, address: Reference): unknown[] {
  const words = wordsOf(name);
  const closeness = (type: string): number =>
    words.filter((word) => type.toLowerCase().includes(word.replace(/^last/, ""))).length;
  const structs = caller.records
    .filter((record) => !/Key$|Event$/.test(record.name))
    .sort((left, right) => closeness(right.name) - closeness(left.name))
    .slice(0, MOST_STRUCTS)
    .flatMap((record) => walk(record, placeOfParameter(""), answerBuilder(address)) ?? [])
    .map(({ value }) => value);
  const likely = [
    ["question", [!says(name, "flag that blocks")]],
    ["decimals", [7]],
    ["prices", [[PRICE_DATA]]],
    ["price or rate", [PRICE_DATA, ONE]],
    ["clock", [NOW]],
  ] as const;
  const plain = [undefined, ONE, true, 1, address, { u128: ONE }, { u64: 1n }, [], [ONE, ONE]];
  return [
    ...likely.flatMap(([topic, answers]): readonly unknown[] => (says(name, topic) ? answers : [])),
    ...plain,
    ...structs,
  ];
}
