// A law in words, which are its invariant's name.
import type { Law, Quantity } from "../../contract/index.js";
import { quantityText } from "./paths.js";

/** @param nameOf Gives an address its name, and returns any other text as it is. */
export function lawText(law: Law<string>, nameOf: (text: string) => string): string {
  const text = (quantity: Quantity<string>): string => quantityText(quantity, nameOf);
  switch (law.kind) {
    case "sum":
    case "covers": {
      const parts = [law.of.map(text).join(" + "), ...(law.less ?? []).map(text)].join(" - ");
      return `${text(law.total)} ${law.kind === "sum" ? "is the sum of" : "covers"} ${parts}`;
    }
    case "rises":
      return `${text(law.value)} never falls`;
    case "deadline":
      return `${text(law.value)} is never brought forward`;
    case "worth":
      return `${text(law.assets)} per ${text(law.shares)} never falls`;
    case "product":
      return `${law.of.map(text).join(" times ")} never falls`;
    case "cap":
      return `${text(law.value)}${law.per ? ` per ${text(law.per)}` : ""} stays within ${text(law.cap)}`;
    case "listed":
      return `${nameOf(law.contract)}.${law.function} takes only a stored token as ${law.parameter}`;
  }
}
