// The likely types of a value whose type the contract does not declare, and a ranking of values for the solver.
import type { Form, NamedForm } from "../../../contract/interface.js";
import { likenessOf } from "../../words/likeness.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import { type Made, valueBuilder } from "../value-builder.js";
import { type FormPlace, type LeafForm, walk } from "../walk.js";
import { likelyCandidates } from "./candidates.js";
import type { RankingContext } from "./context.js";

export type UntypedForm = Extract<Form, { kind: "other" }>;

const DEEPEST = 4;

/** A type that a name points to gets so many of its values tried, and any other gets one. */
const VALUES_OF_A_SUGGESTED_TYPE = 3;

function suits(form: Form, name: string): boolean {
  switch (form.kind) {
    case "integer": {
      const meaning = meaningOf(name, "number");
      if (meaning === "amount" || meaning === "price") return !form.isNarrow;
      if (meaning === "time" || meaning === "duration") return !form.isNarrow && form.min === 0n;
      return meaning !== undefined;
    }
    case "address":
      return meaningOf(name, "address") !== undefined || says(name, "likely caller", "recipient");
    case "bytes":
      return says(name, "hash", "salt", "signature", "public key");
    case "text":
      return says(name, "symbol", "role");
    case "record":
    case "union":
    case "enum":
    case "tuple":
      return likenessOf(name, form.typeName ?? "") > 0;
    default:
      return false;
  }
}

/** Those of its types that its own name, or its alias's, points to. */
export function suggestedTypes(form: UntypedForm, name: string): NamedForm[] {
  const alias = form.typeName ?? "";
  return (form.types ?? []).filter((type) => suits(type.form, name) || suits(type.form, alias));
}

/**
 * Plain data, the likeliest first.
 * @param addresses What to put where an address goes, such as a plan's references.
 */
export function untypedCandidates(
  form: UntypedForm,
  place: FormPlace,
  context: RankingContext,
  addresses: readonly unknown[],
): unknown[] {
  function valueOfRank({ name, form: type }: NamedForm, rank: number): unknown[] {
    const leaf = (part: LeafForm, at: FormPlace): Made | undefined => {
      const candidates = part.kind === "address" ? addresses : likelyCandidates(part, at, context);
      return rank < candidates.length ? { value: candidates[rank] } : undefined;
    };
    const builder = valueBuilder({
      deepest: DEEPEST,
      leaf,
      isPresent: () => true,
      lengthOf: () => 1,
      caseOf: ([tag]) => tag,
    });
    const made = walk(type, { ...place, depth: 0 }, builder);
    return made ? [{ [name]: made.value }] : [];
  }

  const suggested = suggestedTypes(form, place.name);
  const others = (form.types ?? []).filter(({ name }) => !suggested.some((type) => type.name === name));
  const ofRank = (types: readonly NamedForm[], rank: number): unknown[] =>
    types.flatMap((type) => valueOfRank(type, rank));
  const later = Array.from({ length: VALUES_OF_A_SUGGESTED_TYPE - 1 }, (_, rank) => ofRank(suggested, rank + 1));
  return [...ofRank(suggested, 0), undefined, ...ofRank(others, 0), ...later.flat()];
}
