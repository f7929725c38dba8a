import type { Fields } from "./plain-data.js";

/** An arbitrary of arguments in which some parts follow from the rest and from the state, as a signature does. */
export interface Refittable {
  /** The same arguments, with those parts right for the present state. Only leaves may change. */
  refit(args: Fields): Fields;
}

export const isRefittable = (arbitrary: object): arbitrary is Refittable => "refit" in arbitrary;
