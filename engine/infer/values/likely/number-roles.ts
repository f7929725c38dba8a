// What a number does in a call, as far as its type and name tell. A wrong guess only changes the odds.
import type { Form, IntegerForm } from "../../../contract/interface.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";

/** So many values of a selector, from zero, are drawn evenly. */
export const SELECTOR_VALUES = 12;

/**
 * selector: says which action is meant.
 * floor, ceiling, deadline: a limit that the caller sets, and that only ever refuses the call.
 */
export type NumberRole = "amount" | "selector" | "id" | "floor" | "ceiling" | "deadline" | "moment" | "other";

/** A number of 32 bits or fewer is no amount of tokens, and counts time in ledgers. */
export const isShort = ({ max }: IntegerForm): boolean => max < 2n ** 32n;

/** Undefined for anything but an integer. */
export function roleOfNumber(form: Form, name: string): NumberRole | undefined {
  if (form.kind !== "integer") return undefined;
  const meaning = form.measures ?? meaningOf(name, "number");
  if ((meaning === undefined || meaning === "id") && says(name, "selector")) return "selector";
  switch (meaning) {
    case "time":
    case "ledger":
      return says(name, "deadline") ? "deadline" : "moment";
    case "id":
    case "floor":
      return meaning;
    case "ceiling":
    case "amount":
      return isShort(form) ? "other" : meaning;
    case undefined:
      if (isShort(form)) return "selector";
      return form.min < 0n || form.max >= 2n ** 64n ? "amount" : "other";
    default:
      return "other";
  }
}
