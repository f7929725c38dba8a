// The values of a leaf that a contract is likeliest to accept, in order.
import type { IntegerForm } from "../../../contract/interface.js";
import { says } from "../../words/says.js";
import type { FormPlace, LeafForm } from "../walk.js";
import { rankedBytes } from "./bytes.js";
import type { RankingContext } from "./context.js";
import { rankedNumbers } from "./numbers.js";
import { rankedTexts } from "./texts.js";

/** As the chain would give it back. */
export const integerAs = (form: IntegerForm, value: bigint): bigint | number => (form.isNarrow ? Number(value) : value);

/** None for an address. */
export function likelyCandidates(form: LeafForm, place: FormPlace, context: RankingContext): readonly unknown[] {
  switch (form.kind) {
    case "integer":
      return rankedNumbers(form, place, context).map((value) => integerAs(form, value));
    case "flag":
      return says(place.name, "flag that blocks") ? [false, true] : [true, false];
    case "text":
      return rankedTexts(place);
    case "bytes":
      return rankedBytes(form.length, place);
    case "enum":
      return form.values;
    case "other":
      return [form.sample];
    case "address":
      return [];
  }
}
