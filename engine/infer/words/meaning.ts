// What a parameter or a field probably is, going by its name. A wrong guess only makes a call less likely to succeed.
import { says, type Topic } from "./says.js";

export type Meaning =
  | "asset"
  | "contract"
  | "admin"
  | "floor"
  | "ceiling"
  | "ledger"
  | "time"
  | "duration"
  | "decimals"
  | "id"
  | "weight"
  | "rate"
  | "price"
  | "amount";

type Rules = readonly (readonly [Meaning, ...Topic[]])[];

/** The first that fits wins. */
const RULES: Readonly<Record<"address" | "number", Rules>> = {
  address: [
    ["admin", "admin", "owner"],
    ["asset", "token", "token by its part"],
    ["contract", "contract"],
  ],
  number: [
    ["decimals", "decimals"],
    ["duration", "duration"],
    ["ledger", "ledger"],
    ["time", "time"],
    ["rate", "rate"],
    ["floor", "floor"],
    ["ceiling", "ceiling"],
    ["id", "counter"],
    ["weight", "weight"],
    ["price", "price"],
    ["amount", "amount", "holding"],
    ["rate", "fee"],
  ],
};

// Detectors ask at every step.
const known = { address: new Map<string, Meaning | undefined>(), number: new Map<string, Meaning | undefined>() };

export function meaningOf(name: string, kind: "address" | "number"): Meaning | undefined {
  if (!known[kind].has(name)) known[kind].set(name, RULES[kind].find(([, ...topics]) => says(name, ...topics))?.[0]);
  return known[kind].get(name);
}

/** Of the whole contract, and not of one of its pools or markets. */
export const isInitializerName = (name: string): boolean => says(name, "initializer");
