// Whether a contract is a bridge at all, which is known from its interface alone.
import type { ContractInterface } from "../../contract/interface.js";
import { noOrderNote, NO_ORDER } from "../../packs/intents/suite/no-order.js";
import { candidatesOf, NO_OVERRIDES } from "../../packs/intents/interface/candidates.js";
import { nameFunctions } from "../../packs/intents/interface/function-names.js";

export const orderFunctionsOf = (contract: ContractInterface): string[] =>
  candidatesOf(nameFunctions(contract), NO_OVERRIDES)
    .filter(({ takesOrder }) => takesOrder)
    .map(({ name }) => name);

/** The suite of a contract that has none: it says which functions came nearest, and is inconclusive. */
export const noOrderSource = (name: string, contract: ContractInterface): string =>
  `import { Inconclusive, suite } from "squall-fuzz";
suite(${JSON.stringify(name)}, ({ note, check }) => {
  note(...${JSON.stringify(noOrderNote(candidatesOf(nameFunctions(contract), NO_OVERRIDES)))});
  check("intents", { run() { throw new Inconclusive(${JSON.stringify(NO_ORDER)}); } });
});`;
